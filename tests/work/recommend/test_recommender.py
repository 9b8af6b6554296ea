import os
import shutil

import pytest

from sidecut.library import feedback, files, playlists, settings, tracks
from sidecut.library.database import Library
from sidecut.library.edits import editing
from sidecut.library.feedback import Exclusion
from sidecut.library.playlists import Entry, Playlist, Reference
from sidecut.work.ingest import analysing, training
from sidecut.work.recommend import split_drafts
from sidecut.work.recommend.recommender import Recommender
from sidecut.work.recommend.split_drafts import SplitDraft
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


def offered_anywhere(library, recommender):
    """Suggestions for Campfire, songs sorted into it, and whatever grows from its first two songs."""
    campfire = playlists.named(library, "Campfire").id
    first, second, *_ = playlists.track_ids(playlists.entries(library, campfire))
    best = recommender.best_playlists(1)
    return {
        *(song.track_id for song in recommender.suggest(campfire, 45).songs),
        *best.track_ids[(best.playlist_ids[:, 0] == campfire) & (best.chances[:, 0] > 0)],
        *(song.track_id for song in recommender.similar(first, 45)),
        *recommender.mix([first], [], 45),
        *recommender.path(first, second, 45),
        *(track_id for draft in recommender.propose(9) for track_id in draft.track_ids),
    }


def test_a_playlist_kept_apart_stays_out_of_the_rest(library):
    recommender = Recommender(library.path)
    ids = [track.id for track in suggested(library, recommender).values()]
    with editing(library, "Keep apart") as edit:
        playlists.create_like(edit, Playlist(0, "Lullabies", apart=True), map(Entry, ids))
    assert offered_anywhere(library, recommender).isdisjoint(ids)
    assert set(ids) <= set(recommender.mix(ids[:1], [], 45))
    edit.undo()
    assert set(ids) <= offered_anywhere(library, recommender)


def test_holiday_music_goes_only_where_it_is_wanted(library):
    carol = suggested(library, Recommender(library.path))["Harvest"].id
    with library.writing("tracks") as db:
        db.execute("UPDATE tracks SET title = 'Santa Baby' WHERE id = ?", [carol])
    recommender = Recommender(library.path)
    assert carol not in offered_anywhere(library, recommender)
    campfire = playlists.named(library, "Campfire")
    with editing(library, "Rename") as edit:
        playlists.update(edit, campfire._replace(name="Campfire at Christmas"))
    assert carol in [song.track_id for song in recommender.suggest(campfire.id, 5).songs]
    edit.undo()
    settings.save(library, settings.Settings(holiday_everywhere=True))
    assert carol in offered_anywhere(library, recommender)


def test_a_removed_song_is_not_offered_straight_back(library, monkeypatch):
    campfire, recommender = playlists.named(library, "Campfire").id, Recommender(library.path)
    song = playlists.entries(library, campfire)[0].track_id

    def offers():
        best = recommender.best_playlists(1)
        songs = [each.track_id for each in recommender.suggest(campfire, 45).songs]
        return song in songs, campfire in best.playlist_ids[best.track_ids == song]

    with editing(library, "Remove") as edit:
        for playlist in playlists.holding(library, [song]):
            at = playlists.track_ids(playlists.entries(library, playlist.id)).index(song)
            playlists.remove(edit, playlist.id, [at])
    assert offers() == (False, False)
    edit.undo()
    assert not playlists.lately_removed(library)
    edit.redo()
    monkeypatch.setattr(playlists, "_REMOVAL_SECONDS", -1)
    recommender = Recommender(library.path)
    assert offers() == (True, True)


def test_a_parent_and_its_halves_do_not_compete(library):
    recommender, parent = Recommender(library.path), playlists.named(library, "Overgrown").id
    sides = recommender.split(playlists.track_ids(playlists.entries(library, parent)))
    with editing(library, "Split") as edit:
        first, second = (each.id for each in split_drafts.save(edit, SplitDraft("", parent), sides))
    assert playlists.parents(library) == {first: parent, second: parent}
    assert {each.track_id for each in recommender.suggest(first, 45).songs}.isdisjoint(sides.side(1))

    best = recommender.best_playlists(9)
    for ids, chances in zip(best.playlist_ids, best.chances, strict=True):
        offered = set(ids[chances > 0].tolist())
        assert parent not in offered or offered.isdisjoint({first, second})
    song, half = next(
        (int(i), int(ids[0])) for i, ids, *_ in zip(*best, strict=True) if ids[0] in (first, second)
    )
    assert song in [each.track_id for each in recommender.suggest(parent, 45).songs]
    with editing(library, "File") as edit:
        playlists.insert(edit, half, [Entry(song)])
    assert song not in [each.track_id for each in recommender.suggest(parent, 45).songs]

    with editing(library, "Delete") as edit:
        playlists.delete(edit, parent)
    assert not playlists.parents(library)
    edit.undo()
    assert playlists.parents(library) == {first: parent, second: parent}
