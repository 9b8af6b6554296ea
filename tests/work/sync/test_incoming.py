import os

import pytest

from sidecut.exchange import incoming
from sidecut.library import backups, playlists
from sidecut.library.database import Library
from sidecut.library.edits import editing
from sidecut.work.sync import syncing
from tests.music import add_destination, export, import_files, merge_edits, scan, song, stems, sync
from tests.work.sync.acts import counts, fill, lines, played, rename, songs_in, write


def letters(library, name="P"):
    return "".join(stem or "?" for stem in stems(library, name))


@pytest.fixture
def file(library, music, phone):
    add_destination(library, phone, copy=True)
    sync(library)
    return phone / "P.m3u8"


def test_edits_on_both_sides_are_merged_and_one_undo_takes_theirs_out(library, phone, file):
    write(file, "ca")
    fill(library, "abcd")
    edit, merged, conflicts = merge_edits(library)
    assert (merged, conflicts, letters(library)) == (["P"], [], "cad")
    edit.undo()
    sync(library)
    assert letters(library) == played(file) == "abcd"
    edit.redo()
    sync(library)
    assert (played(file), songs_in(phone)) == ("cad", "acd")


@pytest.mark.parametrize(
    "spelling",
    [
        "/storage/emulated/0/Sync/Music/{}.mp3",
        "primary:Music/{}.mp3",
        "E:\\MUSIC\\{}.MP3",
        "file:///sdcard/Music%2F{}.mp3",
    ],
)
def test_a_phones_own_spelling_of_converted_copies_is_understood(library, phone, tmp_path, spelling):
    for folder in "xy":  # so that the copy of y's song is "01 (2).mp3"
        song(tmp_path / folder / "01.flac", seconds=0.2, sound=folder)
        scan(library, tmp_path / folder)
    with editing(library, "New") as edit:
        playlists.create(edit, "P", map(playlists.Entry, [1, 2]))
    add_destination(library, phone, convert="mp3")
    sync(library)
    write(phone / "P.m3u8", ["01", "01 (2)"], spelling)
    assert merge_edits(library)[1:] == ([], [])
    write(phone / "P.m3u8", ["01 (2)", "01", "01 (2)"], spelling)
    assert counts(sync(library)) == (1, 0, 0)
    assert playlists.track_ids(playlists.entries(library, 1)) == [2, 1, 2]


def test_an_edit_on_a_server_is_merged(library, music, phone):
    add_destination(library, phone, preset="server", root="/srv/music")
    sync(library)
    write(phone / "P.m3u8", "acf", "/srv/music/Band/{}.flac")
    sync(library)
    assert letters(library) == "acf"


def test_an_edit_of_the_same_size_and_time_is_seen(library, file):
    status = file.stat()
    file.write_bytes(file.read_bytes().replace(b"a.flac", b"c.flac"))
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    sync(library)
    assert letters(library) == "cbc"


def test_a_song_that_only_the_phone_has_keeps_its_line_and_one_left_out_its_entry(library, music, file):
    (music / "Band/d.flac").unlink()
    scan(library)
    fill(library, "abcd")
    sync(library)
    write(file, ["a", "bought", "c"])
    sync(library)
    assert letters(library) == "a?cd"
    assert lines(file) == [f"Music/Band/{name}.flac" for name in ("a", "bought", "c")]
    write(file, "ac")
    sync(library)
    assert letters(library) == "acd"


def test_an_edit_follows_a_playlist_that_was_renamed_here(library, phone, file):
    write(file, "ab")
    rename(library, "Q")
    syncing.push(library, 1)
    sync(library)
    assert (played(phone / "Q.m3u8"), file.exists()) == ("ab", False)


def test_an_edited_file_of_a_playlist_that_was_deleted_here_stays_and_plays(library, file):
    write(file, "ba")
    with editing(library, "Delete") as edit:
        playlists.delete(edit, 1)
    sync(library)
    assert (played(file), playlists.every(library)) == ("ba", [])


def test_moves_in_different_passages_are_no_conflict(library, file):
    fill(library, "abcdef")
    sync(library)
    fill(library, "bacdef")
    write(file, "abcfde")
    sync(library)
    assert letters(library) == played(file) == "bacfde"


@pytest.mark.parametrize(("keep", "expected"), [("ours", "bacd"), ("theirs", "acbd")])
def test_two_orders_are_a_conflict_that_changes_nothing_until_it_is_settled(library, file, keep, expected):
    fill(library, "bacd")
    write(file, "acb")
    assert len(merge_edits(library)[2]) == 1
    assert (sync(library).status.state, letters(library), played(file)) == ("incomplete", "bacd", "acb")
    assert (sync(library, keep).status.state, letters(library), played(file)) == (
        "synced",
        expected,
        expected,
    )


@pytest.mark.parametrize("content", [b"content://media/external/audio/media/17\n", bytes(range(256)) * 4])
def test_a_file_that_is_beyond_recognition_empties_nothing(library, phone, file, content):
    file.write_bytes(content)
    assert len(merge_edits(library)[2]) == 1
    sync(library)
    assert (letters(library), songs_in(phone), file.read_bytes()) == ("abc", "abc", content)
    sync(library, "ours")
    assert letters(library) == played(file) == "abc"


@pytest.mark.parametrize("content", [b"", b"#EXTM3U\n"])
def test_a_file_that_has_become_empty_is_written_again(library, file, content):
    file.write_bytes(content)
    sync(library)
    assert letters(library) == played(file) == "abc"


def test_what_a_slower_sync_has_read_is_not_merged_again(library, file):
    write(file, "ab")
    slower = incoming.prepare(library, syncing.edited_files(library))
    fill(library, "abcd")
    sync(library)
    with editing(library, "Merge") as edit:
        incoming.store(edit, slower)
    assert letters(library) == "abd"


def test_the_device_does_not_take_back_a_restore(library, file):
    backup = backups.take(library)
    fill(library, "a")
    sync(library)
    library.close()
    backups.restore_all(library.path, backup)
    with Library(library.path) as restored:
        assert (sync(restored).status.in_the_way, letters(restored)) == (["P.m3u8"], "abc")


def test_an_imported_file_is_followed_but_never_written(library, music):
    write(source := music / "Old.m3u", "abc", "Band/{}.flac")
    import_files(library, source)
    assert syncing.edited_files(library) == []
    fill(library, "bc", playlist_id=2)
    write(source, "abcf", "Band/{}.flac")
    edit, merged, _ = merge_edits(library)
    assert (merged, letters(library, "Old"), played(source)) == (["Old"], "bcf", "abcf")
    edit.undo()
    assert (merge_edits(library)[1], letters(library, "Old")) == ([], "bc")
    write(source, "de", "Band/{}.flac")
    assert len(merge_edits(library)[2]) == 1
    source.unlink()
    assert (merge_edits(library)[1:], letters(library, "Old")) == (([], []), "bc")


def test_a_plain_export_is_not_followed(library, music, phone):
    export(library, phone)
    write(phone / "P.m3u8", "a", "../music/Band/{}.flac")
    assert (merge_edits(library)[1], letters(library)) == ([], "abc")
