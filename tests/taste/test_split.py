import pickle
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sidecut.errors import SidecutError
from sidecut.taste.songs import DESCRIPTORS
from sidecut.taste.split import ASPECTS, default, prepare
from sidecut.taste.split.ways import ways
from tests.taste.scenes import changed, rows_of, scenes, with_songs

SPACE = scenes()
BLANK = scenes(tags=False, sound=False)
MIXED = np.random.default_rng(1).permutation(rows_of(0, 1))


def split(space=SPACE, rows=MIXED, playlists=(), **options):
    return prepare(space, rows, playlists=playlists, **options)


def misplaced(sides, truth):
    return min((sides != truth).sum(), (sides == truth).sum())


@pytest.mark.parametrize(
    "space", [SPACE, scenes(tags=False), scenes(sound=False)], ids=["both", "sound", "tags"]
)
def test_two_scenes_come_apart(space):
    result = split(space).arrange()
    assert misplaced(result.sides, MIXED // 30) == 0
    assert result.real
    assert not result.doubtful.any()


@pytest.mark.parametrize("aspect", [aspect for aspect in ASPECTS if aspect != "second"])
def test_every_aspect_finds_a_divide_that_all_of_them_share(aspect):
    assert misplaced(split(aspect=aspect).arrange(even=True).sides, MIXED // 30) == 0


def test_sound_and_words_can_disagree():
    space = changed(SPACE, sound=SPACE.collection.sound[np.arange(120) % 2 * 30 + np.arange(120) // 2 % 30])
    assert misplaced(split(space, aspect="sound").arrange().sides, MIXED % 2) == 0
    assert misplaced(split(space, aspect="words").arrange().sides, MIXED // 30) == 0


def test_sides_are_named_for_what_sets_them_apart():
    result = split(scenes(sound=False)).arrange()
    jazz = result.sides[MIXED.argmin()]
    assert "jazz" in result.names[jazz].lower()
    assert "metal" in result.names[1 - jazz].lower()
    assert "jazz" in result.explanation


def test_the_aspect_leads_the_names():
    assert [name[:4] for name in split(aspect="tempo").arrange().names] == ["Slow", "Fast"]
    assert [name[:5] for name in split(aspect="era").arrange().names] == ["1950s", "1960s"]


def test_the_cut_falls_at_the_otsu_threshold():
    rows = np.arange(38)
    assert misplaced(split(rows=rows).arrange().sides, rows // 30) == 0


@pytest.mark.parametrize("space", [SPACE, BLANK], ids=["one scene", "nothing known"])
def test_no_real_divide_is_owned_up_to(space):
    result = split(space, rows_of(2)).arrange()
    assert not result.real
    assert "no real divide" in result.explanation


def test_having_terms_is_no_divide():
    def fields(row):
        terms = ("pop", "dance pop") * (row // 3 % 2)
        return {"terms": terms, "year": 1970 + 40 * (row // 30)}

    sides = split(with_songs(scenes(sound=False), fields)).arrange().sides
    assert misplaced(sides, MIXED // 30) == 0


def test_a_clear_divide_needs_no_other_way():
    assert not ways(lambda aspect: split(aspect=aspect).arrange())


def test_two_crossing_divides_are_both_offered():
    def fields(row):
        return {"terms": ("rock", "indie", "pop", ("punk", "folk")[row % 2]), "year": 1970 + 40 * (row // 30)}

    space = with_songs(scenes(tags=False, sound=False), fields)
    found = ways(lambda aspect: split(space, aspect=aspect).arrange()).values()
    assert len(found) == 2
    for truth in (MIXED % 2, MIXED // 30):
        assert min(misplaced(each.sides, truth) for each in found) == 0


def test_ties_do_not_fall_in_library_order():
    result = split(BLANK, np.arange(120)).arrange(even=True)
    assert misplaced(result.sides, np.arange(120) // 60) > 40
    assert result.doubtful.all()


def test_the_order_of_the_list_changes_nothing():
    shuffled, ordered = split().arrange(), split(rows=np.sort(MIXED)).arrange()
    np.testing.assert_allclose(shuffled.positions, ordered.positions[MIXED], atol=1e-4)


def test_other_playlists_divide_songs_that_nothing_else_does():
    playlists = [np.arange(0, 120, 2), np.arange(1, 120, 2)]
    assert misplaced(split(BLANK, playlists=playlists).arrange().sides, MIXED % 2) == 0


def test_a_playlist_that_holds_the_whole_list_is_ignored():
    np.testing.assert_allclose(
        split(playlists=[rows_of(0, 1, 2)]).arrange().positions, split().arrange().positions, atol=1e-4
    )


def test_unanalysed_songs_follow_their_tags():
    space = changed(SPACE, sound=SPACE.collection.sound * (np.arange(120) % 2)[:, None].astype(np.float32))
    assert misplaced(split(space).arrange().sides, MIXED // 30) == 0
    assert np.array_equal(split(space, aspect="sound").arrange().doubtful, MIXED % 2 == 0)


def test_a_list_longer_than_its_landmarks_splits_as_well(monkeypatch):
    monkeypatch.setattr(default, "LANDMARKS", 16)
    assert misplaced(split().arrange().sides, MIXED // 30) == 0


def test_one_drag_from_deep_inside_a_side_moves_at_most_its_album():
    splitter = split()
    before = splitter.arrange().sides
    after = splitter.arrange({0: 1 - before[0]}).sides
    assert set(MIXED[after != before] // 3) == {MIXED[0] // 3}


def test_a_few_drags_bring_most_of_a_scene_across():
    rows = np.r_[rows_of(0, 1), 60:72]
    splitter = split(rows=rows)
    before = splitter.arrange().sides
    after = splitter.arrange({index: 1 - before[index] for index in range(60, 72, 3)}).sides
    assert (after != before)[60:].sum() >= 10
    assert (after == before)[:60].all()


@pytest.mark.parametrize("scene", [0, 1])
def test_the_songs_that_were_on_the_first_side_stay_there(scene):
    first = scene == MIXED // 30
    assert np.array_equal(split().oriented(np.flatnonzero(first)).arrange().sides == 0, first)


def test_a_mistagged_year_is_not_a_side():
    space = with_songs(SPACE, lambda row: {"year": 1600} if row == 0 else {})
    assert 25 <= split(space, aspect="era").arrange().sides.sum() <= 35


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.data(), st.sampled_from([SPACE, BLANK]), st.integers(2, 13), st.booleans())
def test_every_arrangement_keeps_its_promises(data, space, size, even):
    pins = data.draw(st.dictionaries(st.integers(0, size - 1), st.integers(0, 1)))
    cut = data.draw(st.none() | st.floats(-1, 1))
    splitter = split(space, MIXED[:size])
    result = splitter.arrange(pins, even=even, cut=cut)
    most_pinned = max(list(pins.values()).count(side) for side in (0, 1))
    larger = np.bincount(result.sides).max()

    assert all(result.sides[index] == side and not result.doubtful[index] for index, side in pins.items())
    assert larger <= max((size + 1) // 2 if even else size - 1, most_pinned)
    assert np.abs(result.positions).max() <= 1
    assert np.array_equal(result.sides, result.positions >= result.cut)
    assert np.array_equal(result.sides, splitter.arrange(pins, cut=result.cut).sides)
    assert result.names[0] != result.names[1]


def test_a_split_can_pass_between_processes():
    result = split().arrange()
    assert pickle.loads(pickle.dumps(result)).names == result.names


def test_what_cannot_be_done_is_said_plainly():
    beatless = SPACE.collection.descriptors.copy()
    beatless[:, DESCRIPTORS.index("tempo")] = np.nan
    for reason, options in {
        "two songs": {"rows": MIXED[:1]},
        "tempo": {"space": changed(SPACE, descriptors=beatless), "aspect": "tempo"},
        "year": {"space": BLANK, "aspect": "era"},
        "analysed": {"space": BLANK, "aspect": "sound"},
        "other playlists": {"method": "svm", "playlists": [rows_of(2)]},
        "no split method": {"method": "magic"},
    }.items():
        with pytest.raises(SidecutError, match=reason):
            split(**options)


def test_the_table_of_methods_loads_without_scikit_learn():
    code = "import sys, sidecut.taste.split; sys.exit('sklearn' in sys.modules or 'torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
