"""Time a sync with nothing to do, and conversions against one ffmpeg process for each core.

    python -m benchmarks.sync_speed [--playlists 200] [--copies 20000] [--conversions 16] [--seconds 240]

The second part needs ffmpeg.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import soundfile

from benchmarks.timing import report, seconds, typical
from sidecut.library import files, folders, playlists, search
from sidecut.library.database import Library
from sidecut.library.destinations import Options
from sidecut.library.edits import editing
from sidecut.library.playlists import Entry
from sidecut.work import music_folders
from sidecut.work.ingest import scanning
from sidecut.work.sync import devices, exports, syncing


def unchanged_sync(home: Path, lists: int, copies: int) -> None:
    """The songs are a few bytes each: such a sync opens none of them."""
    rows = []
    for number in range(copies):
        path = home / f"music/Artist {number // 40}/Album {number // 10}/{number:05} Song.mp3"
        path.parent.mkdir(parents=True, exist_ok=True)
        tags = files.Tags(duration=240, title=f"Song {number}", artist=f"Artist {number // 40}")
        file = files.File(os.fsencode(path), path.write_text(str(number)), 1)
        rows.append(files.row_for(file, tags, files.Snippet()))
    with Library(home / "large.db") as library:
        folders.add_root(library, os.fsencode(home / "music"))
        files.add(library, rows)
        with editing(library, "Fill") as edit:
            for number in range(lists):
                playlists.create(edit, f"List {number}", map(Entry, range(1 + number, 1 + copies, lists)))
        phone = devices.save(library, None, "Phone", home / "phone", Options("car", copy=True), None)
        assert syncing.push(library, phone.id).copied == copies

        def sync() -> None:
            assert not syncing.edited_files(library)
            done = syncing.push(library, phone.id)
            assert (done.status.state, done.written, done.copied, done.removed) == ("synced", 0, 0, 0)

        report(f"Unchanged sync, {lists} playlists and {copies:,} copies", typical(sync, 5))
    command = [sys.executable, "-m", "sidecut", "--library", home / "large.db", "sync"]
    report(
        "The same as a command", typical(lambda: subprocess.run(command, check=True, capture_output=True), 5)
    )


def conversions(home: Path, count: int, length: int) -> None:
    noise, time = np.random.default_rng(0), np.arange(44_100 * length)[:, None] / 44_100
    songs = [home / f"albums/{number}.flac" for number in range(count)]
    songs[0].parent.mkdir()
    for path in songs:
        tones = 0.2 * np.sin(2 * np.pi * noise.uniform(100, 900, 2) * time)
        soundfile.write(path, tones + noise.normal(0, 0.02, tones.shape), 44_100)
    with Library(home / "small.db") as library:
        music_folders.add(library, [home / "albums"])
        scanning.scan(library)
        with editing(library, "Fill") as edit:
            playlists.create(edit, "All", map(Entry, search.every(library).tolist()))
        for kind, kbits in (("mp3", 256), ("opus", 128)):
            _compare(library, songs, home / kind, Options(convert=kind, quality=kbits))


def _compare(library: Library, songs: list[Path], folder: Path, options: Options) -> None:
    def ffmpeg(song: Path) -> None:
        target = folder / f"{song.stem}.{options.convert}"
        subprocess.run(
            ["ffmpeg", "-nostdin", "-v", "error", "-i", song, "-b:a", f"{options.quality}k", target],
            check=True,
        )

    ours = seconds(lambda: exports.export(library, [1], folder, options))
    assert len(list(folder.glob(f"Music/*.{options.convert}"))) == len(songs)
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        theirs = seconds(lambda: list(threads.map(ffmpeg, songs)))
    report(
        f"Converting {len(songs)} songs to {options.convert}",
        ours,
        note=f"ffmpeg on each core: {theirs:.2f} s",
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name, default in {"playlists": 200, "copies": 20_000, "conversions": 16, "seconds": 240}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if asked.copies:
            unchanged_sync(Path(scratch), asked.playlists, asked.copies)
        if asked.conversions:
            conversions(Path(scratch), asked.conversions, asked.seconds)
