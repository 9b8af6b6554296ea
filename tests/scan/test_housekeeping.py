"""What people do to their folders over the years. `test_histories.py` plays such steps at random."""

import errno
import os
import shutil
import threading

import pytest

from sidecut.library import feedback, playlist_files, playlists, problems, terms, tracks
from sidecut.library.edits import editing
from sidecut.library.tracks import History
from sidecut.scan import drives
from sidecut.work import music_folders
from tests.music import import_files, make_playlist, retag, scan, song, states, stems


@pytest.mark.parametrize("deleted", ["01.flac", "01.wav"])
def test_renumbering_after_deleting_a_song_puts_no_other_song_in_a_playlist(library, tmp_path, deleted):
    first, second, third = (song(tmp_path / "m" / name) for name in (deleted, "02.flac", "03.flac"))
    scan(library, tmp_path / "m")
    make_playlist(library, "P", [1, 3])
    first.unlink()
    second.replace(second.with_stem("01"))
    third.replace(second)
    scan(library)
    assert playlists.track_ids(playlists.entries(library, 1)) == [1, 3]
    assert (states(library), tracks.id_at(library, str(second))) == (["missing", "present", "present"], 3)


def test_a_forgotten_song_is_not_replaced_by_another_of_its_name(library, tmp_path):
    allegro = song(tmp_path / "m/Trio/01 Allegro.flac", title="Allegro", artist="Haydn")
    song(tmp_path / "m/other.flac")
    scan(library, tmp_path / "m")
    make_playlist(library, "P", [track_id := tracks.id_at(library, str(allegro))])
    away = allegro.rename(tmp_path / "away.flac")
    scan(library)
    music_folders.forget(library, [track_id])
    song(tmp_path / "m/Quartet/01 Allegro.flac", sound="quartet", seconds=10, title="Allegro", artist="Haydn")
    scan(library)
    assert stems(library, "P") == [None]
    away.rename(tmp_path / "m/back.flac")
    scan(library)
    assert stems(library, "P") == ["back"]


def test_a_spare_copy_takes_nothing_from_an_original_that_stayed(library, music):
    original = music / "album/a.flac"
    shutil.copy2(original, music / "0 spare.flac")
    retag(original, title="Retagged")
    scan(library)
    assert stems(library, "P") == list("abc")


def test_all_that_the_user_owns_follows_a_copy_when_the_original_is_deleted_later(library, music):
    (music / "album/List.m3u").write_text("a.flac\nb.flac\n")
    import_files(library, music / "album/List.m3u")
    with editing(library, "Mine") as edit:
        feedback.merge_histories(edit, {1: History(plays=7, rating=4)})
        terms.correct(edit, 1, "mine", keep=True)
        feedback.dismiss(edit, 2, [3])
        playlists.remove(edit, 2, [1])
    shutil.copytree(music / "album", music / "moved")
    scan(library)
    shutil.rmtree(music / "album")
    scan(library)
    import_files(library, music / "moved/List.m3u")

    track = tracks.by_id(library, [1])[1]
    assert (track.path, track.plays, track.rating) == (str(music / "moved/a.flac"), 7, 4)
    assert (track.terms, feedback.dismissed(library)) == (["mine"], {2: [3]})
    assert (len(playlists.every(library)), stems(library, "List")) == (2, ["a"])


def test_a_renamed_folder_stays_excluded(library, music):
    with editing(library, "Keep Out") as edit:
        feedback.set_excluded(edit, [feedback.folder_exclusion(str(music / "album"))], excluded=True)
    (music / "album").rename(music / "renamed")
    scan(library)
    assert list(feedback.excluded_folders(library)) == [os.fsencode(music / "renamed")]


@pytest.mark.parametrize("relink", [False, True])
def test_a_moved_root_does_not_offer_its_playlists_again(library, music, relink):
    (music / "List.m3u").write_text("album/a.flac\n")
    scan(library)
    import_files(library, music / "List.m3u")
    moved = music.rename(music.with_name("moved"))
    if relink:
        music_folders.relink(library, os.fsencode(music), moved)
    scan(library, moved)
    assert playlist_files.on_offer(library) == []
    import_files(library, moved / "List.m3u")
    assert [playlist.name for playlist in playlists.every(library)] == ["P", "List"]


def test_forgetting_an_outer_music_folder_spares_an_inner_one(library, music):
    song(music / "outer.flac")
    scan(library, music / "album")
    music_folders.forget_folder(library, os.fsencode(music))
    scan(library)
    assert (tracks.count(library), stems(library, "P")) == (3, list("abc"))


def test_a_link_to_a_song_on_an_unplugged_drive_is_offline(library, music, tmp_path, symlink):
    symlink(music / "d.flac", song(tmp_path / "drive/d.flac"))
    scan(library)
    shutil.rmtree(tmp_path / "drive")
    scan(library)
    assert (states(library)[3], problems.every(library)) == ("offline", {})


def test_songs_in_a_folder_that_cannot_be_entered_are_offline(library, music, monkeypatch):
    def scandir(folder, listed=os.scandir):
        if os.path.basename(folder) == b"album":
            raise PermissionError(errno.EACCES, "Permission denied")
        return listed(folder)

    song(music / "other.flac")
    monkeypatch.setattr(os, "scandir", scandir)
    scan(library)
    assert states(library) == ["offline"] * 3 + ["present"]
    assert problems.every(library) == {str(music / "album"): "Permission denied"}


def test_a_stalled_share_goes_offline_while_the_other_folders_go_on(library, music, tmp_path, monkeypatch):
    def scandir(folder, listed=os.scandir):
        if folder == os.fsencode(music):
            answers.wait()
        return listed(folder)

    answers = threading.Event()
    song(tmp_path / "local/new.flac")
    monkeypatch.setattr(drives, "STALL_SECONDS", 2)
    monkeypatch.setattr(os, "scandir", scandir)
    counts = scan(library, tmp_path / "local")
    answers.set()
    assert (counts["not_answering"], states(library)) == (1, ["offline"] * 3 + ["present"])
    scan(library)
    assert (states(library), problems.every(library)) == (["present"] * 4, {})
