"""Exports, in real players."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import unquote

import pytest

from tests.music import export, make_playlist, scan, song, wait_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the players are started as on Linux")

NAMES = [
    "plain",
    "#1",
    "No #2 + Hit",
    "Why?",
    "100% Sun",
    "a%20b",
    "Tide [Live]",
    "Café",
    "Cafe\u0301 two",
    "a: b",
]


def needs(*programs):
    missing = [program for program in programs if not shutil.which(program)]
    return pytest.mark.skipif(bool(missing), reason=f"{' and '.join(missing)} is not installed")


@pytest.fixture
def home():
    """Not under `tmp_path`, which only its owner may enter: VLC does not run as root."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        yield Path(folder).resolve()


@pytest.fixture(params=["Lists", "Music", "Music/Stick"])
def exported(request, library, home):
    """A playlist file beside the music, in it, or with copies; and the files that it must play."""
    songs = [song(home / f"Music/{name}.flac", seconds=0.2) for name in NAMES]
    scan(library, home / "Music")
    ids = dict(library.read("SELECT path, id FROM tracks"))
    make_playlist(library, "P", [ids[os.fsencode(path)] for path in songs])
    (file,) = export(library, home / request.param, copy=request.param == "Music/Stick")
    return file.path, [
        Path(line.copy.target) if line.copy else path for line, path in zip(file.songs, songs, strict=True)
    ]


def run(*command, **options):
    environment = {"PATH": os.environ["PATH"], "HOME": "/nonexistent", "LANG": "C.UTF-8"}
    return subprocess.run(
        command, capture_output=True, encoding="utf-8", timeout=120, env=environment, check=True, **options
    )


@needs("vlc")
def test_vlc_plays_every_song(exported):
    playlist, songs = exported
    offline = ["--ignore-config", "--no-dbus", "--no-metadata-network-access", "--no-auto-preparse"]
    user = "nobody" if os.getuid() == 0 else None
    log = run(
        "vlc", "-vv", "-I", "dummy", "--aout", "dummy", "--play-and-exit", *offline, playlist, user=user
    ).stderr
    opened = re.findall(r"`file://(.*\.flac)' successfully opened", log)
    assert [Path(unquote(path)) for path in opened] == songs
    assert "unable to open" not in log


@needs("mpv")
def test_mpv_plays_every_song(exported):
    playlist, songs = exported
    log = run(
        "mpv", "--no-config", "--ao=null", "--ao-null-untimed", "--term-playing-msg=>${path}", playlist
    ).stdout
    paths = [
        unquote(line[8:]) if line.startswith(">file://") else line[1:]
        for line in log.splitlines()
        if line[:1] == ">"
    ]
    assert [Path(path).resolve() for path in paths] == songs


@needs("mpd", "mpc")
def test_mpd_plays_every_song(exported, home):
    def mpc(*command):
        return run("mpc", "--host", home / "socket", "--format", "%file%", *command).stdout

    playlist, songs = exported
    (home / "mpd.conf").write_text(
        f'''music_directory "{home}/Music"\ndb_file "{home}/mpd.db"\nbind_to_address "{home}/socket"
        zeroconf_enabled "no"\naudio_output {{\ntype "null"\nname "none"\n}}\n'''
    )
    with (
        (home / "log").open("w") as log,
        subprocess.Popen(["mpd", "--no-daemon", "--stderr", home / "mpd.conf"], stderr=log) as server,
    ):
        try:
            wait_until((home / "socket").exists)
            mpc("update", "--wait")
            mpc("load", playlist)
            mpc("play")
            wait_until(lambda: "[playing]" not in mpc("status"))
        finally:
            server.terminate()
    played = re.findall(r'played "(.*)"', (home / "log").read_text("utf-8"))
    assert [home / "Music" / path for path in played] == songs
