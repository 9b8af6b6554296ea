import os
import shutil
import sys

import pytest

from sidecut.library import files, playlist_files, playlists, problems, sounds, tracks
from sidecut.work import music_folders
from sidecut.work.ingest import scanning
from tests.music import SUFFIXES, make_playlist, retag, scan, song, states, stems


def test_an_unchanged_file_is_not_opened_again_even_if_unreadable(library, music, monkeypatch):
    (music / "broken.mp3").write_bytes(b"not audio")
    assert scan(library)["unreadable"] == 1
    monkeypatch.setattr(scanning.FilePool, "run", lambda _, items, **__: pytest.fail(f"opened {items}"))
    assert scan(library)["unreadable"] == 1
    assert "not audio" in problems.every(library)[str(music / "broken.mp3")]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_file_moved_and_retagged_at_once_is_the_same_track(library, tmp_path, suffix):
    old = song(tmp_path / "m" / f"old{suffix}", seconds=4, title="Old")
    song(tmp_path / "m" / f"gone{suffix}", seconds=4, title="Gone")
    scan(library, tmp_path / "m")
    before = tracks.id_at(library, str(old))
    (tmp_path / "m" / f"gone{suffix}").unlink()
    song(tmp_path / "m" / f"another{suffix}", seconds=4, title="Another")
    retag(new := old.rename(old.with_stem("new")), title="New", artist="Y", lyrics="la " * 15_000)
    counts = scan(library)
    assert (counts["moved"], counts["added"], counts["missing"]) == (1, 1, 1)
    assert tracks.id_at(library, str(new)) == before


def test_retagging_keeps_features_and_other_audio_drops_them(library, music):
    retag(music / "album/a.flac", title="Renamed", lyrics="la " * 9_000)
    song(music / "album/b.flac", sound="other")
    assert scan(library)["changed"] == 2
    assert stems(library, "P") == list("abc")
    assert sounds.analysed(library, 1) == [1, 3]


def test_tracks_follow_their_audio_when_files_swap_or_shift_names(library, music):
    a, b, c, d = (music / f"album/{name}.flac" for name in "abcd")
    for old, new in ((c, d), (b, c), (a, b)):
        old.rename(new)
    song(a, sound="new")
    scan(library)
    assert stems(library, "P") == list("bcd")
    assert (tracks.count(library), sounds.analysed(library, 1)) == (4, [1, 2, 3])


def test_a_song_ripped_again_keeps_its_playlists_but_not_its_features(library, music):
    (music / "album/a.flac").unlink()
    song(music / "new/01.mp3", title="a", artist="X")
    scan(library)
    assert (stems(library, "P"), sounds.analysed(library, 1)) == (["01", "b", "c"], [2, 3])


@pytest.mark.parametrize("mount_point_stays", [False, True])
def test_an_unmounted_drive_is_offline_and_returns_whole(library, music, mount_point_stays):
    away = music.rename(music.with_name("away"))
    if mount_point_stays:
        music.mkdir()
    scan(library)
    assert states(library) == ["offline"] * 3
    shutil.rmtree(music, ignore_errors=True)
    away.rename(music)
    scan(library)
    assert (states(library), sounds.analysed(library, 1)) == (["present"] * 3, [1, 2, 3])


def test_a_gone_linked_drive_is_offline_and_a_deleted_file_is_missing(library, music, tmp_path, symlink):
    song(tmp_path / "drive/d.flac")
    symlink(music / "link", tmp_path / "drive")
    scan(library)
    shutil.rmtree(tmp_path / "drive")
    (music / "album/a.flac").unlink()
    scan(library)
    assert states(library) == ["missing", "present", "present", "offline"]


@pytest.mark.parametrize("relink", [False, True])
def test_a_moved_root_is_found_in_one_step(library, music, relink):
    moved = music.rename(music.with_name("moved"))
    if relink:
        music_folders.relink(library, os.fsencode(music), moved)
    scan(library, moved)
    assert (states(library), sounds.analysed(library, 1)) == (["present"] * 3, [1, 2, 3])
    assert problems.every(library) == {}


def test_a_copy_does_not_take_the_place_of_a_song_on_an_unplugged_drive(library, music, tmp_path):
    song(tmp_path / "laptop/other.flac")
    scan(library, tmp_path / "laptop")
    shutil.copy(music / "album/a.flac", tmp_path / "laptop")
    away = music.rename(music.with_name("away"))
    assert scan(library)["moved"] == 0
    away.rename(music)
    scan(library)
    assert (states(library), tracks.id_at(library, str(music / "album/a.flac"))) == (["present"] * 5, 1)


def test_playlists_follow_a_move_made_by_copying_and_deleting_later(library, music):
    shutil.copytree(music / "album", music / "copy")
    scan(library)
    shutil.rmtree(music / "album")
    scan(library)
    assert [track.path for track in tracks.every(library)] == sorted(map(str, music.glob("copy/*")))
    assert (playlists.track_ids(playlists.entries(library, 1)), sounds.analysed(library, 1)) == (
        [1, 2, 3],
    ) * 2


def test_relinking_to_a_copy_that_was_scanned_already_leaves_one_of_each(library, music, tmp_path):
    scan(library, shutil.copytree(music, tmp_path / "copy"))
    make_playlist(library, "Q", [4])
    shutil.rmtree(music)
    music_folders.relink(library, os.fsencode(music), tmp_path / "copy")
    scan(library)
    assert (states(library), sounds.analysed(library, 1)) == (["present"] * 3, [1, 2, 3])
    assert (stems(library, "P"), stems(library, "Q")) == (list("abc"), ["a"])


def test_links_and_overlapping_roots_give_each_file_once_and_litter_is_skipped(library, music, symlink):
    symlink(music / "album/up", "..")
    symlink(music / "a shortcut", music / "album")
    symlink(music / "a.flac", music / "album/a.flac")
    for litter in ("._a.flac", ".Trash-1000/x.flac", ".AppleDouble/y.flac"):
        song(music / litter)
    shutil.copy(music / "album/a.flac", music / "copy.flac")
    counts = scan(library, music / "album")
    assert (counts["tracks"], counts["moved"], states(library)) == (4, 0, ["present"] * 4)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems' names are always Unicode")
def test_a_name_that_is_not_utf8_is_read(library, music):
    path = song(music / os.fsdecode(b"caf\xe9.flac"))
    scan(library)
    assert tracks.by_id(library, [tracks.id_at(library, str(path))])[4].name == "caf\ufffd"


def test_a_forgotten_track_keeps_its_place_and_is_matched_when_it_returns(library, music):
    files.forget(library, [2])
    assert stems(library, "P") == ["a", None, "c"]
    scan(library)
    assert stems(library, "P") == list("abc")


def test_a_declined_playlist_file_is_not_offered_again(library, music):
    (music / "list.m3u").write_text("album/a.flac")
    scan(library)
    playlist_files.set_answered(library, offered := playlist_files.on_offer(library))
    scan(library)
    assert (len(offered), playlist_files.on_offer(library)) == (1, [])


def test_workers_read_the_same_in_the_same_order(library, tmp_path, monkeypatch):
    monkeypatch.setattr(scanning, "_BATCH", 5)
    for number in range(23):
        song(tmp_path / f"m/{number:02}.flac", seconds=0.1, title=str(number))
    scan(library, tmp_path / "m")
    assert [track.title for track in tracks.every(library)] == [str(number) for number in range(23)]


def test_a_song_keeps_its_track_when_lyrics_longer_than_its_audio_are_taken_out(library, tmp_path):
    path = song(tmp_path / "music/a.opus", seconds=1, title="First", artist="A")
    scan(library, path.parent)
    for number, words in enumerate((9_000, 0)):
        retag(path, title=f"Title {number}", lyrics="la " * words)
        scan(library)
    assert [(track.id, track.title) for track in tracks.every(library)] == [(1, "Title 1")]


def test_a_missing_song_is_found_elsewhere_while_its_drive_is_away(library, tmp_path):
    lost = song(tmp_path / "drive/a.mp3", seconds=1, title="A")
    song(tmp_path / "drive/b.mp3", seconds=4, title="B")
    song(tmp_path / "home/c.flac", title="C")
    scan(library, tmp_path / "drive", tmp_path / "home")
    track_id, audio = tracks.id_at(library, str(lost)), lost.read_bytes()
    lost.unlink()
    scan(library)
    (tmp_path / "drive").rename(tmp_path / "away")
    (tmp_path / "home/a.mp3").write_bytes(audio)
    os.utime(tmp_path / "home/a.mp3", (1, 1))
    scan(library)
    assert tracks.id_at(library, str(tmp_path / "home/a.mp3")) == track_id
