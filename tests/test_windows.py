"""What Windows does differently. The tests that need no Windows run everywhere."""

import os
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest

from sidecut import paths
from sidecut.errors import SidecutError
from sidecut.exchange.styles import Style
from sidecut.library import playlists, problems, tracks
from sidecut.library.edits import editing
from sidecut.work.ingest import analysing
from tests.music import add_destination, export, make_playlist, scan, shelve, song, states, stems, sync

only_windows = pytest.mark.skipif(os.name != "nt", reason="only Windows has drive letters and such locks")


@contextmanager
def held_alone(path):
    import _winapi

    handle = _winapi.CreateFile(str(path), _winapi.GENERIC_READ, 0, 0, _winapi.OPEN_EXISTING, 0, 0)
    yield
    _winapi.CloseHandle(handle)


def test_a_song_with_a_long_path_is_scanned_and_analysed(library, tmp_path):
    path = tmp_path.joinpath("m", *["Concerto for Two Violins in D minor " * 2 + "I"] * 4, "a.flac")
    song(Path(os.fsdecode(paths.for_disk(path))), seconds=4)
    scan(library, tmp_path / "m")
    assert [track.path for track in tracks.every(library)] == [str(path)]
    assert analysing.analyse(library)["analysed"] == 1


def test_a_song_renamed_in_case_alone_stays_in_its_playlist(library, tmp_path):
    path = song(tmp_path / "m/song.flac")
    scan(library, tmp_path / "m")
    make_playlist(library, "P", [1])
    path.rename(path.with_stem("between")).rename(path.with_stem("Song"))
    scan(library)
    assert (stems(library, "P"), states(library)) == (["Song"], ["present"])


def test_a_playlist_renamed_in_case_alone_still_owns_its_export(library, tmp_path):
    playlist = make_playlist(library, "rock", [])
    add_destination(library, tmp_path / "out")
    sync(library)
    with editing(library, "Rename") as edit:
        playlists.update(edit, playlist._replace(name="Rock"))
    add_destination(library, tmp_path / "out", crlf=True)
    assert sync(library).status.state == "synced"
    assert [path.read_bytes() for path in (tmp_path / "out").iterdir()] == [b"#EXTM3U\r\n"]


def test_names_outside_the_code_page_go_into_a_pipe_whole(library):
    shelve(library, {"a.mp3": {"title": "Песня 中"}})
    command = [sys.executable, "-m", "sidecut", "--library", library.path, "tracks"]
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "Песня 中" in printed.decode()


@only_windows
@pytest.mark.parametrize(
    ("music", "folder", "line"),
    [
        ("D:/Music/a.mp3", "C:/Lists", "D:\\Music\\a.mp3"),
        ("M:/Music/a.mp3", "m:/Lists", "../Music/a.mp3"),
        ("//nas/share/a.mp3", "M:/Lists", "\\\\nas\\share\\a.mp3"),
    ],
)
def test_paths_across_drives_and_on_a_mapped_one(monkeypatch, music, folder, line):
    monkeypatch.setattr(os.path, "realpath", lambda _: "\\\\nas\\share\\Lists")  # as for a mapped drive
    assert Style().speller(str(Path(folder)), [])(str(Path(music))) == line


@only_windows
def test_a_song_that_another_program_holds_is_read_once_it_is_free(library, tmp_path):
    path = song(tmp_path / "m/a.flac", seconds=4)
    with held_alone(path):
        assert scan(library, tmp_path / "m")["unreadable"] == 1
    assert scan(library)["added"] == 1
    with held_alone(path):
        assert analysing.analyse(library)["failed"] == 0
    scan(library)
    assert (analysing.analyse(library)["analysed"], problems.every(library)) == (1, {})


@only_windows
def test_an_export_waits_a_moment_for_a_file_that_is_open_and_then_says_so(library, tmp_path):
    make_playlist(library, "P", [])
    (sheet,) = export(library, tmp_path / "out")
    with sheet.path.open() as reader:
        with pytest.raises(SidecutError, match="open in another program"):
            export(library, tmp_path / "out", crlf=True)
        assert list(sheet.path.parent.iterdir()) == [sheet.path]
        threading.Timer(0.2, reader.close).start()
        export(library, tmp_path / "out", crlf=True)
    assert sheet.path.read_bytes() == b"#EXTM3U\r\n"
