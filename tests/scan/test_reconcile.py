import os
import shutil

import pytest

from sidecut.library import files, playlist_files, playlists, sounds, tracks
from sidecut.library.sounds import StoredAnalysis
from sidecut.scan import rows
from sidecut.work.ingest import scanning
from tests.music import SUFFIXES, make_playlist, retag, scan, song, stems


@pytest.fixture
def music(library, tmp_path):
    """Songs a, b and c, analysed and in the playlist P."""
    for name in "abc":
        song(tmp_path / "music/album" / f"{name}.flac", title=name, artist="X")
    scan(library, tmp_path / "music")
    make_playlist(library, "P", [1, 2, 3])
    sounds.store(library, dict.fromkeys([1, 2, 3], StoredAnalysis({"tempo": 1}, b"", b"")), 1)
    return tmp_path / "music"


def states(library):
    return [track.state for track in tracks.every(library)]


def test_an_unchanged_file_is_not_opened_again_even_if_unreadable(library, music, monkeypatch):
    (music / "broken.mp3").write_bytes(b"not audio")
    assert scan(library)["unreadable"] == 1
    monkeypatch.setattr(rows, "read", lambda batch: pytest.fail(f"opened {batch}"))
    assert scan(library)["unreadable"] == 1
    assert "not audio" in files.problems(library)[str(music / "broken.mp3")]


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
    away.replace(music)
    scan(library)
    assert (states(library), sounds.analysed(library, 1)) == (["present"] * 3, [1, 2, 3])


def test_a_linked_drive_that_is_gone_is_offline_and_a_deleted_file_is_missing(library, music, tmp_path):
    song(tmp_path / "drive/d.flac")
    (music / "link").symlink_to(tmp_path / "drive")
    scan(library)
    shutil.rmtree(tmp_path / "drive")
    (music / "album/a.flac").unlink()
    scan(library)
    assert states(library) == ["missing", "present", "present", "offline"]


@pytest.mark.parametrize("relink", [False, True])
def test_a_moved_root_is_found_in_one_step(library, music, relink):
    moved = music.rename(music.with_name("moved"))
    if relink:
        files.relink_root(library, 1, os.fsencode(moved))
    scan(library, moved)
    assert (states(library), sounds.analysed(library, 1)) == (["present"] * 3, [1, 2, 3])
    assert files.problems(library) == {}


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
    assert playlists.track_ids(playlists.entries(library, 1)) == [4, 5, 6]


def test_relinking_to_a_copy_that_was_scanned_already_leaves_one_of_each(library, music, tmp_path):
    scan(library, shutil.copytree(music, tmp_path / "copy"))
    make_playlist(library, "Q", [4])
    shutil.rmtree(music)
    files.relink_root(library, 1, os.fsencode(tmp_path / "copy"))
    scan(library)
    assert (states(library), sounds.analysed(library, 1)) == (["present"] * 3, [1, 2, 3])
    assert (stems(library, "P"), stems(library, "Q")) == (list("abc"), ["a"])


def test_links_and_overlapping_roots_give_each_file_once_and_litter_is_skipped(library, music):
    (music / "album/up").symlink_to("..")
    (music / "a shortcut").symlink_to(music / "album")
    (music / "a.flac").symlink_to(music / "album/a.flac")
    for litter in ("._a.flac", ".Trash-1000/x.flac", ".AppleDouble/y.flac"):
        song(music / litter)
    shutil.copy(music / "album/a.flac", music / "copy.flac")
    counts = scan(library, music / "album")
    assert (counts["tracks"], counts["moved"], states(library)) == (4, 0, ["present"] * 4)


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
    monkeypatch.setattr(scanning, "_WORTH_A_POOL", 1)
    monkeypatch.setattr(scanning, "_BATCH", 5)
    for number in range(23):
        song(tmp_path / f"m/{number:02}.flac", seconds=0.1, title=str(number))
    scan(library, tmp_path / "m")
    assert [track.title for track in tracks.every(library)] == [str(number) for number in range(23)]
