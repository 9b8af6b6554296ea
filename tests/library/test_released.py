"""Libraries that released versions wrote. Each archive holds one, its backups, and its music folder."""

import hashlib
import json
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from sidecut.library import backups, feedback, folders, playlists, problems, settings, sounds, terms, tracks
from sidecut.library.database import Library, backup_folder
from tests.music import import_files, restore, scan, song, stems, sync

ARCHIVES = sorted(Path(__file__).with_name("released").glob("*.zip"))


@pytest.fixture(params=ARCHIVES, ids=lambda archive: archive.stem)
def path(request, tmp_path):
    shutil.unpack_archive(request.param, tmp_path)
    return tmp_path / "library.db"


def assert_whole(library):
    assert library.read("PRAGMA integrity_check") == [("ok",)]
    assert library.read("PRAGMA foreign_key_check") == []
    assert {each.name: stems(library, each.name) for each in playlists.every(library)} == {
        "Imported": ["one", None, None],
        "Mine": ["four", "three", "four"],
        "Rated": ["three"],
    }
    mine = playlists.named(library, "Mine")
    assert (mine.folder, mine.learn, feedback.dismissed(library)) == ("Moods/Calm", False, {mine.id: [1]})
    known = {track.name: track for track in tracks.every(library)}
    assert (known["One"].plays, known["Three"].rating, known["Two"].terms[-1]) == (1, 4, "road trip")
    assert [kind for kind, _ in feedback.exclusions(library)] == ["folder", "term", "track"]
    assert feedback.exclusions(library)[1:] == [("term", "polka"), ("track", str(known["Two"].id))]
    assert (terms.namesakes(library), settings.load(library).workers) == ({"band a": ""}, 1)


def test_the_library_opens_whole(path):
    with Library(path) as library:
        assert_whole(library)
        assert list(sounds.analyses(library, range(7))) == [1]
        assert list(problems.unanalysable(library).values()) == ["The decoder crashed on this file"]
        assert settings.load(library).lastfm_key == "0123456789abcdef"
    (before,) = backup_folder(path).glob("before-*")
    assert b"0123456789abcdef" not in before.read_bytes()


def test_its_backup_is_restored_whole_and_stays_unchanged(path):
    (backup,) = backups.listed(path)
    content = backup.read_bytes()
    backups.restore_all(path, backup)
    with Library(path) as library:
        assert_whole(library)
        assert stems(library, restore(library, backup, "Mine").name) == ["four", "three", "four"]
    assert backup.read_bytes() == content


@pytest.mark.skipif(os.name == "nt", reason="the archives' paths are those of Linux")
def test_its_tracks_and_merge_bases_go_on_after_a_move(path, tmp_path):
    music = tmp_path / "music"
    song(music / "new.flac")
    with Library(path) as library:
        folders.relink(library, b"/music", os.fsencode(music))
        scan(library)
        import_files(library, music / "Imported.m3u")
        assert stems(library, "Imported") == ["one", "five", None]
        assert list(sounds.analyses(library, range(7))) == [1]
        assert tracks.by_id(library, [2])[2].rating == 4
        assert tracks.id_at(library, str(music / "new.flac")) > 6  # no forgotten track's id is used again


def test_its_mirror_folder_becomes_a_destination_that_owns_its_exports(path, tmp_path):
    (folder := tmp_path / "mirror").mkdir()
    with closing(sqlite3.connect(path)) as old, old:
        chosen = {"mirror_folder": str(folder), "export_preset": "car"}
        old.execute(
            "UPDATE settings SET value = json_patch(value, ?) WHERE key = 'settings'", [json.dumps(chosen)]
        )
        for name in ("Renamed.m3u", "Another style.m3u8"):
            (folder / name).write_bytes(b"#EXTM3U\n")
            digest = hashlib.sha256(b"#EXTM3U\n").hexdigest()
            old.execute("INSERT INTO exports VALUES (?, ?, 1)", [os.fsencode(folder / name), digest])
    with Library(path) as library:
        sync(library)
    assert sorted(os.listdir(folder)) == ["Another style.m3u8", "Imported.m3u", "Mine.m3u", "Rated.m3u"]
