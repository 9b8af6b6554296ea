import shutil

import pytest

from sidecut.library import files, opinions, playlists, tracks
from sidecut.library.database import Library
from sidecut.library.edits import editing
from sidecut.library.opinions import Exclusion
from sidecut.library.playlists import Entry, Reference
from sidecut.work import analysing, learning
from sidecut.work.adviser import Adviser
from tests.music import make_playlist, scan


@pytest.fixture
def library(demo_library, tmp_path):
    with Library(shutil.copy(demo_library, tmp_path / "copy.db")) as copy:
        yield copy


def suggested(library, adviser, count=3):
    adviser.catch_up()
    ids = [song.track_id for song in adviser.suggest(playlists.named(library, "Campfire").id, count).songs]
    return {track.name: track for track in tracks.by_id(library, ids).values()}


def test_what_is_dismissed_excluded_or_missing_is_not_suggested(library):
    adviser = Adviser(library.path)
    best = suggested(library, adviser)
    assert set(best) == {"Harvest", "Barn Door", "Homeward"}
    with editing(library, "Rule out") as edit:
        opinions.dismiss(edit, playlists.named(library, "Campfire").id, [best["Harvest"].id])
        folder = opinions.folder_exclusion(best["Barn Door"].path.rpartition("/")[0])
        opinions.set_excluded(edit, [folder, Exclusion("term", "techno")], excluded=True)
    files.set_state(library, [best["Homeward"].id], "missing")
    rest = suggested(library, adviser, 45)
    assert rest
    assert not any({"folk", "techno"} & set(track.terms) for track in rest.values())
    edit.undo()
    assert {"Harvest", "Barn Door"} <= set(suggested(library, adviser))


def test_a_playlist_that_is_not_learned_from_is_no_home_but_gets_suggestions(library):
    with editing(library, "Ignore") as edit:
        campfire = playlists.update(edit, playlists.named(library, "Campfire")._replace(learn=False))
    adviser = Adviser(library.path)
    assert campfire.id not in adviser.homes(9).playlist_ids
    assert set(suggested(library, adviser)) == {"Harvest", "Barn Door", "Homeward"}


def test_only_one_of_two_files_with_the_same_audio_is_offered(library, tmp_path):
    harvest = next(track for track in tracks.every(library) if track.name == "Harvest")
    (tmp_path / "more").mkdir()
    shutil.copy(harvest.path, tmp_path / "more")
    scan(library, tmp_path / "more")
    analysing.analyse(library)
    learning.learn(library)
    adviser = Adviser(library.path)
    songs = adviser.suggest(playlists.named(library, "Campfire").id, 45).songs
    assert len({song.track_id for song in songs} & {harvest.id, 46}) == 1
    assert 46 not in [song.track_id for song in adviser.similar(harvest.id, 45)]


def test_the_sides_of_a_split_face_the_way_they_did(library):
    adviser = Adviser(library.path)
    ids = playlists.track_ids(playlists.entries(library, playlists.named(library, "Overgrown").id))
    sides = adviser.split(ids)
    for side in (0, 1):
        pinned = sides.side(side)[0]
        again = adviser.split(ids, first_side=sides.side(side), pins={pinned: 0})
        assert again.side(0) == sides.side(side)


def test_ordering_keeps_every_entry_and_the_unmatched_in_place(library):
    playlist = make_playlist(library, "Mixed", [1, 20, Entry(None, Reference("lost")), 2, 21, 1, 40])
    positions = Adviser(library.path).order(playlist.id).positions
    assert (sorted(positions), positions[2]) == (list(range(7)), 2)
