import math
import shutil
from contextlib import closing, contextmanager
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import sparse

from sidecut.library import backups, database, feedback, files, fits, playlists, smart_songs, tracks
from sidecut.library.database import Library
from sidecut.library.edits import editing
from sidecut.library.playlists import Entry
from sidecut.taste import matrices, packing
from sidecut.taste.suggest import stacker
from sidecut.work.recommend import fit_store, generations
from sidecut.work.recommend.recommender import Recommender


@pytest.fixture
def library(demo_library, tmp_path, monkeypatch):
    """With its fits kept."""
    monkeypatch.setattr(fit_store, "FEWEST_SONGS", 1)
    monkeypatch.setattr(generations, "_SPARE_ROOM", 0)
    with Library(shutil.copy(demo_library, tmp_path / "copy.db")) as copy:
        answers(copy)
        yield copy


def answers(library):
    """From a new start."""
    recommender = Recommender(library.path)
    found = (
        recommender.suggest(1, 10),
        recommender.best_playlists(3).chances.tolist(),
        recommender.similar(5, 10),
        recommender.mix([5], [], 10),
        recommender.rank("folk").scores.tolist(),
    )
    recommender.close()
    return found


def forget_fits(library, how="DELETE FROM fits"):
    with library.writing() as db:
        assert db.execute(how).rowcount


def test_a_second_start_fits_nothing_and_answers_the_same(library, monkeypatch):
    forget_fits(library)
    first = answers(library)
    for module, name in ((stacker, "train"), (matrices, "bag"), (tracks, "every")):
        monkeypatch.delattr(module, name)
    assert answers(library) == first


def add_song(edit):
    playlists.insert(edit, 1, [Entry(answers(edit.library)[0].songs[0].track_id)])


def dismiss(edit):
    feedback.dismiss(edit, 1, [answers(edit.library)[0].songs[0].track_id])


def retag(edit):
    with edit.library.writing("terms") as db:
        db.execute("UPDATE tracks SET terms = 'polka' WHERE id % 2")


def analyse_anew(edit):
    with edit.library.writing("sounds") as db:
        db.execute("UPDATE sounds SET descriptors = json_set(descriptors, '$.tempo', 60 + track_id % 7)")


def forget(edit):
    files.set_state(edit.library, [2, 3, 30], "forgotten")


@pytest.mark.parametrize("change", [add_song, dismiss, retag, analyse_anew, forget])
def test_after_a_change_the_answers_are_those_of_a_fresh_fit(library, change):
    before = answers(library)
    with editing(library, "Change") as edit:
        change(edit)
    after = answers(library)
    forget_fits(library)
    assert after == answers(library) != before


def test_what_is_computed_across_a_change_is_not_taken_for_current(library):
    forget_fits(library)
    recommender = Recommender(library.path)
    recommender.order(1)
    with editing(library, "Change") as edit:
        retag(edit)
    assert recommender.suggest(1, 3).songs
    recommender.close()
    after = answers(library)
    forget_fits(library)
    assert after == answers(library)


@pytest.fixture
def windows(library):
    """The window's recommender."""
    with closing(Recommender(library.path, allow_outdated=True)) as recommender:
        yield recommender


@pytest.fixture
def in_process(monkeypatch):
    """A real child would not see the limits that the tests have lowered."""

    @contextmanager
    def child(make, path):
        with closing(make(path)) as subject:
            yield SimpleNamespace(receive=lambda: None, call=lambda method: getattr(subject, method)())

    monkeypatch.setattr(generations, "Child", child)


def test_the_window_never_fits_changed_songs_itself(library, windows, in_process, monkeypatch):
    before = answers(library)[0]
    with editing(library, "Change") as edit:
        retag(edit)
    with monkeypatch.context() as without_fitting:
        without_fitting.delattr(matrices, "bag")
        assert [song[:2] for song in windows.suggest(1, 10).songs] == [song[:2] for song in before.songs]
        assert windows.drop_stale_songs() is None
    assert [generations.renew(library), generations.renew(library)] == [True, False]
    assert library.column("SELECT DISTINCT stamp FROM fits") == [generations.current(library)]
    with monkeypatch.context() as without_fitting:
        without_fitting.delattr(matrices, "bag")
        assert windows.drop_stale_songs() == 0
        renewed = windows.suggest(1, 10), windows.rank("folk").scores.tolist()
    forget_fits(library)
    assert renewed == answers(library)[::4]
    assert renewed[0] != before


@pytest.mark.parametrize("state", ["missing", "forgotten"])
def test_outdated_fits_offer_no_song_that_has_gone(library, windows, state):
    gone = windows.suggest(1, 1).songs[0].track_id
    files.set_state(library, [gone], state)
    assert windows.drop_stale_songs() is None
    assert gone not in [song.track_id for song in windows.suggest(1, 10).songs]
    assert gone not in windows.best_playlists(3).track_ids


def test_a_song_newer_than_the_fits_can_be_asked_about(library, windows):
    expected = answers(library)[2]
    files.set_state(library, [5], "forgotten")
    with closing(Recommender(library.path)) as earlier:
        earlier.prepare()
    with library.writing("tracks") as db:
        db.execute("UPDATE tracks SET state = 'present'")
    assert windows.likely_playlists([5]) == {}
    assert windows.similar(5, 10) == expected


def test_if_fits_cannot_be_renewed_the_window_fits_for_itself(library, windows, in_process, monkeypatch):
    before = windows.suggest(1, 10)
    with editing(library, "Change") as edit:
        retag(edit)
    monkeypatch.setattr(generations, "_SPARE_ROOM", math.inf)
    generations.renew(library)
    assert windows.drop_stale_songs() > 0
    assert windows.suggest(1, 10) == answers(library)[0] != before


def test_a_superseded_generation_is_never_published_again(library, windows, in_process, monkeypatch):
    windows.suggest(1, 10)
    monkeypatch.setattr(fits, "_delete_others", lambda _: None)  # as when a lock cuts that short
    with editing(library, "Change") as edit:
        retag(edit)
    generations.renew(library)
    newer = generations.latest(library)
    with editing(library, "Change") as edit:
        forget(edit)
    windows.drop_stale_songs()
    assert generations.latest(library) == newer


def test_a_playlist_of_songs_newer_than_the_fits_gets_suggestions(library, windows):
    new = playlists.members(library)[1]
    files.set_state(library, new, "forgotten")
    with closing(Recommender(library.path)) as earlier:
        earlier.prepare()
    with library.writing("tracks") as db:
        db.execute("UPDATE tracks SET state = 'present'")
    assert windows.suggest(1, 10) == answers(library)[0]


def test_a_smart_playlist_ranked_from_outdated_fits_is_ranked_again(library, windows):
    with editing(library, "Change") as edit:
        smart = playlists.create_like(edit, playlists.Playlist(0, "Polkas", rule="polka"))
        retag(edit)
    windows.refresh_smart_playlists()
    provisional = smart_songs.of(library, smart.id)
    with closing(Recommender(library.path)) as current:
        current.refresh_smart_playlists()
    windows.refresh_smart_playlists()
    final = smart_songs.of(library, smart.id)
    assert final != provisional
    assert all(track_id % 2 for track_id in final)


@pytest.mark.parametrize(
    "damage", ["data = x'00'", "layout = '['", """layout = '["record", "os", "system", ["json", {}]]'"""]
)
def test_a_damaged_fit_is_computed_again(library, damage):
    before = answers(library)
    forget_fits(library, f"UPDATE fits SET {damage}")
    assert answers(library) == before


def test_fits_are_in_no_backup_and_wait_little_for_a_lock(library, monkeypatch):
    monkeypatch.setattr(database, "_EXPENDABLE_MS", 50)
    with backups.opened(backups.take(library)) as backup:
        assert not backup.value("SELECT count(*) FROM fits")
    before = answers(library)
    forget_fits(library)
    with library.writing():
        assert answers(library) == before
    assert not library.value("SELECT count(*) FROM fits")


def test_packing_loses_nothing_and_stores_equal_rows_once():
    random = np.random.default_rng(0)
    rows = random.random((5, 50), np.float32)[random.integers(5, size=1000)]
    scores = np.maximum(random.random(20_000, np.float32) - 0.9, 0)
    bag = matrices.Bag(sparse.csr_array(rows[:3]), np.arange(3))
    layout, chunks = packing.pack({1: (rows, scores), "b": [bag, ["é", None], rows[:, :0]]})
    assert sum(map(len, chunks)) < (rows.nbytes + scores.nbytes) / 10
    found = packing.unpack(layout, b"".join(chunks))
    assert all(map(np.array_equal, found[1], (rows, scores)))
    assert np.array_equal(found["b"][0].matrix.toarray(), rows[:3])
    assert (found["b"][1], found["b"][2].shape) == (["é", None], (1000, 0))
    with pytest.raises(TypeError):
        packing.pack(np.array([print]))
