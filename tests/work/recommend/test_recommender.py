import os
import shutil

import pytest

from sidecut.library import feedback, files, playlists, tracks
from sidecut.library.database import Library
from sidecut.library.edits import editing
from sidecut.library.feedback import Exclusion
from sidecut.library.playlists import Entry, Reference
from sidecut.work.ingest import analysing, training
from sidecut.work.recommend.recommender import Recommender
from tests.music import make_playlist, scan


@pytest.fixture
def library(demo_library, tmp_path):
    with Library(shutil.copy(demo_library, tmp_path / "copy.db")) as copy:
        yield copy


def suggested(library, recommender, count=3):
    recommender.drop_stale_songs()
    ids = [
        song.track_id for song in recommender.suggest(playlists.named(library, "Campfire").id, count).songs
    ]
    return {track.name: track for track in tracks.by_id(library, ids).values()}


def test_what_is_dismissed_excluded_or_missing_is_not_suggested(library):
    recommender = Recommender(library.path)
    best = suggested(library, recommender)
    assert set(best) == {"Harvest", "Barn Door", "Homeward"}
    with editing(library, "Rule out") as edit:
        feedback.dismiss(edit, playlists.named(library, "Campfire").id, [best["Harvest"].id])
        folder = feedback.folder_exclusion(os.path.dirname(best["Barn Door"].path))
        feedback.set_excluded(edit, [folder, Exclusion("term", "techno")], excluded=True)
    files.set_state(library, [best["Homeward"].id], "missing")
    rest = suggested(library, recommender, 45)
    assert rest
    assert not any({"folk", "techno"} & set(track.terms) for track in rest.values())
    edit.undo()
    assert {"Harvest", "Barn Door"} <= set(suggested(library, recommender))


def test_a_playlist_that_is_not_learned_from_is_no_home_but_gets_suggestions(library):
    with editing(library, "Ignore") as edit:
        campfire = playlists.update(edit, playlists.named(library, "Campfire")._replace(learn=False))
    recommender = Recommender(library.path)
    assert campfire.id not in recommender.best_playlists(9).playlist_ids
    assert set(suggested(library, recommender)) == {"Harvest", "Barn Door", "Homeward"}


def test_only_one_of_two_files_with_the_same_audio_is_offered(library, tmp_path):
    harvest = next(track for track in tracks.every(library) if track.name == "Harvest")
    (tmp_path / "more").mkdir()
    shutil.copy(harvest.path, tmp_path / "more")
    scan(library, tmp_path / "more")
    analysing.analyse(library)
    training.learn(library)
    recommender = Recommender(library.path)
    songs = recommender.suggest(playlists.named(library, "Campfire").id, 45).songs
    assert len({song.track_id for song in songs} & {harvest.id, 46}) == 1
    assert 46 not in [song.track_id for song in recommender.similar(harvest.id, 45)]


def test_the_sides_of_a_split_face_the_way_they_did(library):
    recommender = Recommender(library.path)
    ids = playlists.track_ids(playlists.entries(library, playlists.named(library, "Overgrown").id))
    sides = recommender.split(ids)
    for side in (0, 1):
        pinned = sides.side(side)[0]
        again = recommender.split(ids, first_side=sides.side(side), pins={pinned: 0})
        assert again.side(0) == sides.side(side)


def test_ordering_keeps_every_entry_and_the_unmatched_in_place(library):
    playlist = make_playlist(library, "Mixed", [1, 20, Entry(None, Reference("lost")), 2, 21, 1, 40])
    positions = Recommender(library.path).order(playlist.id).positions
    assert (sorted(positions), positions[2]) == (list(range(7)), 2)
