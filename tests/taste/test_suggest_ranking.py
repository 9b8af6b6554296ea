from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from sidecut.taste.songs import Song
from sidecut.taste.suggest import METHODS
from sidecut.taste.suggest.method import SHORTLIST
from sidecut.taste.suggest.misfits import misfits
from sidecut.taste.suggest.ranking import suggestions
from tests.taste.scenes import changed, only_tags, playlists_of, scenes

SPACE = scenes(4, 80, vectors=True)
SCENES = np.arange(len(SPACE)) // 80
PLAYLISTS = playlists_of(0, 1, 2, 3, size=80)


def suggest(space, playlists, *, method="default", allowed=None, count=10):
    allowed = np.ones(len(space), bool) if allowed is None else allowed
    fitted = METHODS[method].fit(
        space, playlists if isinstance(playlists, dict) else dict(enumerate(playlists))
    )
    return suggestions(space, fitted, 0, allowed=allowed, count=count)


def reasons(space, **options):
    found = [pick.why for pick in suggest(space, PLAYLISTS, **options)]
    assert len(found) == 10
    return found


def test_suggestions_are_allowed_new_and_of_the_playlists_kind():
    picks = suggest(SPACE, PLAYLISTS, allowed=np.arange(len(SPACE)) >= 20)
    rows = [pick.row for pick in picks]
    assert len(set(rows) - set(PLAYLISTS[0])) == 10
    assert min(rows) >= 20
    assert (SCENES[rows] == 0).all()
    assert picks == sorted(picks, key=lambda pick: -pick.score)


def test_nothing_is_offered_from_nothing_or_for_nothing():
    assert suggest(SPACE, PLAYLISTS, allowed=np.zeros(len(SPACE), bool)) == []
    assert suggest(SPACE, PLAYLISTS | {0: PLAYLISTS[0][:0]}) == []


def test_no_second_copy_is_offered():
    songs = [Song(title, (title,), duration=200.0, terms=("jazz",)) for title in "abcd"]
    songs += [replace(song, title=f"{song.title} (Remastered)") for song in songs]
    assert sorted(pick.row % 4 for pick in suggest(only_tags(songs), [np.array([0, 1])])) == [2, 3]


@pytest.mark.parametrize(
    ("members", "most"), [([0, *range(40, 49)], 3), (range(10), 10)], ids=["mixed", "one artist"]
)
def test_one_artist_floods_only_a_playlist_that_is_like_that(members, most):
    songs = [Song(f"hit {n}", ("Star",), terms=("jazz",)) for n in range(40)]
    songs += [Song(f"tune {n}", (f"band{n}",), terms=("jazz",)) for n in range(40)]
    allowed = (np.arange(80) < 40) | (np.arange(80) >= 73)
    picks = suggest(only_tags(songs), [np.array(members)], allowed=allowed)
    assert sum(pick.row < 40 for pick in picks) == most


def test_an_artist_who_fills_the_shortlist_does_not_shorten_the_list():
    songs = [Song(str(n), ("Bach" if n < SHORTLIST + 100 else f"pupil{n}",)) for n in range(SHORTLIST + 200)]
    space, playlists = (
        changed(scenes(1, len(songs), vectors=True), songs=songs),
        {0: np.array([len(songs) - 1])},
    )
    falling = np.linspace(0.9, 0.1, len(songs), dtype=np.float32)[:, None]
    fitted = replace(METHODS["centroid"].fit(space, playlists), predicted=falling)
    picks = suggestions(space, fitted, 0, allowed=np.ones(len(songs), bool), count=10)
    assert [pick.row for pick in picks] == [0, 1, 2, *range(SHORTLIST + 100, SHORTLIST + 107)]


def test_no_page_of_a_long_list_is_flooded_by_an_album():
    songs = [Song(f"tune {n}", (f"band{n}",), f"mix{n // 20}", terms=("jazz",)) for n in range(300)]
    songs = [replace(song, album_artist="Various") for song in songs]
    picks = suggest(only_tags(songs), [np.arange(0, 240, 20)], count=30)
    assert len(picks) == 30
    for length in (10, 20, 30):
        assert max(Counter(pick.row // 20 for pick in picks[:length]).values()) <= length // 5


def test_a_compilation_without_an_album_artist_is_one_album_too():
    songs = [Song(f"tune {n}", (f"band{n}",), f"mix{n // 20}", year=2000 + n // 20) for n in range(300)]
    picks = suggest(only_tags(songs), [np.array([0, 1, *range(20, 280, 20)])])
    assert len(picks) == 10
    assert 1 <= sum(pick.row < 20 for pick in picks) <= 3


def test_a_playlist_that_shares_songs_with_this_one_vouches_for_its_others():
    space = only_tags([Song()] * 100)
    picks = suggest(space, [np.arange(20), np.arange(10, 30), np.arange(30, 100)])
    assert {pick.row for pick in picks} == set(range(20, 30))


def test_a_reason_names_what_the_song_shares_with_the_playlist():
    members = [SPACE.collection.songs[row] for row in PLAYLISTS[0]]
    for why in reasons(SPACE):
        *traits, like = why.split(" · ")
        assert set(traits) <= {"jazz", "1950s", "slow", "quiet", "dark"}
        assert len(traits) == 2
        assert like in {f"like “{song.title}” by {song.artists[0]}" for song in members}


def test_a_word_in_two_titles_is_no_reason():
    songs = [Song(f"Blue {word}", (word,)) for word in ("Train", "Monday", "Velvet", "Moon", "Bayou")]
    songs += [Song(f"Red{n}", (f"Band{n}",)) for n in range(20)]
    picks = suggest(only_tags(songs), [np.arange(4), np.arange(5, 20)])
    assert [pick.why for pick in picks if pick.row == 4] == ["little to go on"]


def test_a_reason_cites_nothing_that_the_method_ignores():
    assert all(why.startswith("like “") for why in reasons(SPACE, method="network-sound"))
    assert all(why.startswith("jazz · like “") for why in reasons(SPACE, method="centroid"))


def test_untagged_songs_have_reasons_too():
    assert all(why.startswith(("slow", "quiet", "dark")) for why in reasons(scenes(4, 80, tags=False)))


@pytest.mark.parametrize("method", ["default", "centroid"])
@pytest.mark.parametrize("most_pairs", [10**6, 0], ids=["small", "large"])
def test_a_misplaced_song_is_sent_home(method, most_pairs, monkeypatch):
    monkeypatch.setattr("sidecut.taste.suggest.misfits._MOST_PAIRS", most_pairs)
    stray = PLAYLISTS[2][0]
    playlists = {7: np.append(PLAYLISTS[0], stray), 5: PLAYLISTS[1], 9: PLAYLISTS[2][1:], 2: PLAYLISTS[3]}
    (misfit,) = misfits(SPACE, METHODS[method].fit(SPACE, playlists))
    assert (misfit.row, misfit.playlist_id, misfit.better) == (stray, 7, 9)
    assert misfit.score < 0.1 < 0.6 < misfit.better_score
    assert misfit.why.startswith(f"{SPACE.collection.songs[stray].terms[0]} among jazz · ")


def test_a_list_turns_weak_where_the_playlists_kind_runs_out():
    picks = suggest(SPACE, PLAYLISTS, allowed=np.arange(len(SPACE)) >= 60, count=20)
    assert {pick.is_weak for pick in picks} == {False, True}
    assert all(pick.is_weak == (SCENES[pick.row] != 0) for pick in picks)


@pytest.mark.parametrize("playlists", [{}, {0: np.arange(0)}, PLAYLISTS])
def test_tidy_playlists_have_no_misfits(playlists):
    assert misfits(SPACE, METHODS["default"].fit(SPACE, playlists)) == []
