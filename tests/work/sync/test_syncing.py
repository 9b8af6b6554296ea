import errno
import os
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from sidecut.errors import SidecutError
from sidecut.library import destinations, playlists, tracks
from sidecut.library.database import Library
from sidecut.library.destinations import Options
from sidecut.library.edits import editing
from sidecut.work.process.scheduler import Interrupted
from sidecut.work.sync import devices, exports, syncing
from sidecut.work.sync.background import Syncer
from tests.music import add_destination, export, make_playlist, retag, scan, song, stems, sync
from tests.work.sync.acts import counts, everything_in, fill, lines, played, rename, songs_in, write


@pytest.fixture
def synced(library, music, phone):
    destination = add_destination(library, phone, preset="car", copy=True)
    assert counts(sync(library)) == (1, 3, 0)
    return destinations.get(library, destination.id)


def test_only_what_is_new_or_changed_is_copied_and_what_is_unneeded_goes(library, music, phone, synced):
    before = everything_in(phone)
    assert (counts(sync(library)), everything_in(phone)) == ((0, 0, 0), before)
    retag(music / "Band/b.flac", genre="Jazz")
    (music / "Band/c.flac").rename(music / "moved.flac")
    scan(library)
    fill(library, "bcd")
    assert counts(sync(library)) == (1, 2, 1)
    assert (played(phone / "P.m3u"), songs_in(phone)) == ("bcd", "bcd")
    assert (phone / "Music/Band/b.flac").read_bytes() == (music / "Band/b.flac").read_bytes()
    with editing(library, "Delete") as edit:
        playlists.delete(edit, 1)
    assert counts(sync(library)) == (0, 0, 4)
    assert [path.name for path in phone.rglob("*")] == ["Music", ".sidecut-copies"]


def test_times_on_the_device_mean_nothing(library, phone, synced):
    for path in phone.rglob("*"):
        os.utime(path, (1e9, 1e9))
    assert counts(sync(library)) == (0, 0, 0)


def test_a_file_follows_its_playlists_name_and_the_style(library, phone, synced):
    for name in ("p", "Q"):
        rename(library, name)
        sync(library)
        assert [path.name.lower() for path in phone.glob("*.m3u*")] == [f"{name.lower()}.m3u"]
    add_destination(library, phone, copy=True)
    assert counts(sync(library)) == (1, 0, 1)
    assert [(path.name, played(path)) for path in phone.glob("*.m3u*")] == [("Q.m3u8", "abc")]


def test_only_the_chosen_playlists_go_and_a_plain_export_there_stays_whole(library, music, phone):
    make_playlist(library, "Other", [4])
    exports.export(library, [2], phone, Options(copy=True))
    add_destination(library, phone, [1], copy=True)
    assert counts(sync(library)) == (1, 3, 0)
    add_destination(library, phone, [], copy=True)
    assert counts(sync(library)) == (0, 0, 4)
    assert played(phone / "Other.m3u8") == songs_in(phone) == "d"


def test_files_that_sidecut_did_not_write_are_never_touched(library, music, phone):
    song(phone / "Music/Band/a.flac", sound="another song")
    shutil.copy(music / "Band/b.flac", phone / "Music/Band")
    (phone / "Mine.m3u8").write_text("Music/Band/a.flac")
    make_playlist(library, "Mine", [])
    before = everything_in(phone)
    add_destination(library, phone, copy=True)
    report = sync(library)
    assert (counts(report), report.status.in_the_way) == ((1, 2, 0), ["Mine.m3u8"])
    assert played(phone / "P.m3u8") == "a (2)bc"
    add_destination(library, phone, [], copy=True)
    sync(library)
    assert everything_in(phone) == before


def test_a_file_in_the_way_is_replaced_on_the_users_word(library, music, phone):
    add_destination(library, phone)
    (phone / "P.m3u8").write_text("theirs.mp3")
    sync(library)
    syncing.replace_files_in_the_way(library, destinations.named(library, "phone"))
    assert (sync(library).status.state, played(phone / "P.m3u8")) == ("synced", "abc")


def test_a_copy_that_was_changed_there_is_neither_replaced_nor_removed(library, music, phone, synced):
    for name in "ab":
        content = (copy := phone / f"Music/Band/{name}.flac").read_bytes()
        copy.write_bytes(content.replace(b"Song", b"Mine"))
    retag(music / "Band/b.flac", genre="Jazz")
    scan(library)
    fill(library, "bc")
    sync(library)
    assert played(phone / "P.m3u") == "b (2)c"
    assert all(b"Mine" in (phone / f"Music/Band/{name}.flac").read_bytes() for name in "ab")


def test_what_was_deleted_or_cut_off_there_is_written_again(library, phone, synced):
    (phone / "P.m3u").unlink()
    (phone / "Music/Band/a.flac").unlink()
    (phone / "Music/Band/b.flac").write_bytes(b"")
    os.truncate(phone / "Music/Band/c.flac", 5_000)
    assert counts(sync(library)) == (1, 3, 0)
    assert (played(phone / "P.m3u"), stems(library, "P")) == ("abc", ["a", "b", "c"])


def test_a_playlist_that_was_made_on_the_phone_keeps_its_songs(library, phone, synced):
    (phone / "Playlists").mkdir()
    write(phone / "Playlists/Theirs.m3u", "a", "/storage/emulated/0/Music/Band/{}.flac")
    write(phone / "Music/Inside.m3u", "b", "Band/{}.flac")
    fill(library, "")
    sync(library)
    assert songs_in(phone) == "ab"


@pytest.mark.parametrize("left", [None, [], ["Another stick.txt"]], ids=["gone", "mount point", "another"])
def test_a_device_that_is_away_is_left_alone(library, phone, synced, left):
    away = phone.rename(phone.with_name("away"))
    if left is not None:
        phone.mkdir()
        for name in left:
            (phone / name).touch()
    fill(library, "abd")
    assert sync(library).status.state == "absent"
    assert (os.listdir(phone) if phone.exists() else None) == left
    shutil.rmtree(phone, ignore_errors=True)
    away.rename(phone)
    assert (counts(sync(library)), played(phone / "P.m3u")) == ((1, 1, 1), "abd")


def test_a_mount_point_is_not_filled_before_the_first_sync_either(library, music, phone, monkeypatch):
    with monkeypatch.context() as mounted:
        mounted.setattr(os.path, "ismount", lambda path: path == phone.resolve())
        add_destination(library, phone)
    assert (sync(library).status.state, os.listdir(phone)) == ("absent", [])


def test_a_wiped_device_is_filled_on_the_users_word(library, phone, synced):
    shutil.rmtree(phone)
    devices.refill(library, synced)
    assert (counts(sync(library)), played(phone / "P.m3u")) == ((1, 3, 0), "abc")


def test_a_stick_under_a_new_path_is_still_known(library, phone, synced):
    moved = phone.rename(phone.with_name("F"))
    devices.save(library, synced, synced.name, moved, synced.options, None)
    fill(library, "ab")
    assert (counts(sync(library)), songs_in(moved)) == ((1, 0, 1), "ab")


def test_a_stick_pulled_in_mid_sync_plays_and_its_mount_point_stays_empty(library, phone, synced):
    def pull(done, total):
        if done == 1:
            phone.rename(phone.with_name("pulled"))
            phone.mkdir()

    fill(library, "def")
    assert (sync(library, progress=pull).status.state, os.listdir(phone)) == ("failed", [])
    assert played(phone.with_name("pulled") / "P.m3u") == "abc"
    phone.rmdir()
    phone.with_name("pulled").rename(phone)
    assert (counts(sync(library)), songs_in(phone)) == ((1, 2, 3), "def")


@pytest.mark.parametrize("is_noticed", [True, False])
def test_with_the_music_drive_unplugged_nothing_is_emptied_or_removed(
    library, music, phone, synced, is_noticed
):
    retag(music / "Band/a.flac", genre="Jazz")
    scan(library)
    before, away = everything_in(phone), music.rename(music.with_name("unplugged"))
    if is_noticed:
        scan(library)
    assert sync(library).status.state == "synced"
    fill(library, "d")
    for name in ("P", "Renamed"):
        rename(library, name)
        assert (sync(library).status.state, everything_in(phone)) == ("incomplete", before)
    away.rename(music)
    scan(library)
    assert (counts(sync(library)), played(phone / "Renamed.m3u")) == ((1, 1, 4), "d")


def test_the_copy_of_a_song_that_is_lost_stays(library, music, phone, synced):
    for name in "ab":
        (music / f"Band/{name}.flac").unlink()
    scan(library)
    fill(library, "ac")
    sync(library)
    assert (played(phone / "P.m3u"), songs_in(phone)) == ("ac", "abc")


def test_room_is_made_first_if_that_is_enough_and_otherwise_nothing_changes(
    library, phone, synced, monkeypatch
):
    def used():
        return sum(path.stat().st_size for path in phone.rglob("*.flac"))

    capacity, usage = 1.2 * used(), shutil.disk_usage(phone)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=capacity - used()))
    before = everything_in(phone)
    fill(library, "abcd")
    status = sync(library).status
    assert (status.state, "no room" in status.notes[0], everything_in(phone)) == ("failed", True, before)
    fill(library, "aef")
    assert (counts(sync(library)), played(phone / "P.m3u"), songs_in(phone)) == ((1, 2, 2), "aef", "aef")


def test_a_disk_that_fills_is_named_and_leaves_the_playlist_whole(library, phone, synced, monkeypatch, capfd):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = everything_in(phone)
    add_destination(library, phone, preset="car", convert="mp3")
    monkeypatch.setattr(os, "fsync", full)
    assert sync(library).status.notes[0].startswith("No space left on device")
    assert (everything_in(phone), capfd.readouterr().err) == (before, "")


def test_an_edit_made_there_during_a_sync_is_not_overwritten(library, phone, synced):
    fill(library, "abcd")
    sync(library, progress=lambda *_: write(phone / "P.m3u", "ac"))
    assert played(phone / "P.m3u") == "ac"
    sync(library)
    assert played(phone / "P.m3u") == "acd"


def test_a_second_sync_waits_for_the_first(library, music, phone):
    add_destination(library, phone, copy=True)
    is_copying, is_waiting = threading.Event(), threading.Event()

    def push(progress):
        with Library(library.path) as own:
            return counts(syncing.push(own, 1, progress=progress))

    with ThreadPoolExecutor() as threads:
        first = threads.submit(push, lambda *_: is_copying.set() or is_waiting.wait(60))
        is_copying.wait(60)
        second = threads.submit(push, lambda *_: is_waiting.set())
    assert (first.result(), second.result(), played(phone / "P.m3u8")) == ((1, 3, 0), (0, 0, 0), "abc")


def test_names_that_fat_or_vlc_would_confuse_are_made_distinct(library, phone, tmp_path):
    for path in ("one/Song #1.flac", "two/SONG #1.flac", "three/song _1.flac"):
        song(tmp_path / path, seconds=0.2)
        scan(library, (tmp_path / path).parent)
    make_playlist(library, "P", [1, 2, 3])
    export(library, phone, copy=True)
    assert lines(phone / "P.m3u8") == [
        "Music/Song _1.flac",
        "Music/SONG _1 (2).flac",
        "Music/song _1 (3).flac",
    ]


def test_copies_inside_a_music_folder_do_not_come_back_as_songs(library, music):
    add_destination(library, music / "Phone", convert="mp3")
    assert sync(library).copied == 3
    scan(library)
    assert tracks.count(library) == 6


@pytest.mark.parametrize("root", ["home", "home/Music", "home/Music/Band"])
def test_copies_never_go_into_the_users_own_music_folder(library, tmp_path, root):
    song(tmp_path / "home/Music/Band/a.flac")
    scan(library, tmp_path / root)
    make_playlist(library, "P", [1])
    before = everything_in(tmp_path / "home/Music")
    add_destination(library, tmp_path / "home", convert="mp3")
    sync(library)
    assert lines(tmp_path / "home/P.m3u8")[0].startswith("Sidecut copies/")
    assert everything_in(tmp_path / "home/Music") == before


def test_two_destinations_cannot_share_a_folder(library, phone, synced):
    with pytest.raises(SidecutError, match="folder of “phone”"):
        devices.save(library, None, "Car", phone, Options(), None)


def test_a_playlist_whose_songs_are_all_missing_is_not_emptied(library, music, phone):
    add_destination(library, phone, preset="server", root="/srv")
    sync(library)
    for name in "abc":
        (music / f"Band/{name}.flac").unlink()
    scan(library)
    assert (sync(library).status.state, len(lines(phone / "P.m3u8"))) == ("incomplete", 3)


def test_a_sync_that_is_stopped_keeps_its_copies_and_waits_to_be_started(library, phone, synced):
    def progress_for(destination, should_stop):
        def progress(done, total):
            if done == 1:
                destinations.set_paused(library, destination.id, True)
            if should_stop():
                raise Interrupted

        return progress

    fill(library, "def")
    syncer = Syncer(progress_for, make_due=pytest.fail)
    with pytest.raises(Interrupted):
        syncer.sync(library)
    syncer.sync(library)
    assert (played(phone / "P.m3u"), songs_in(phone)) == ("abc", "abcd")
    destinations.set_paused(library, synced.id, False)
    assert counts(sync(library)) == (1, 2, 3)
