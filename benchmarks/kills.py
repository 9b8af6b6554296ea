"""Kill Sidecut at random moments of scanning, analysing, editing, exporting and syncing.

    python -m benchmarks.kills [--kills 200] [--seed 0]

After each kill the database must be sound and hold every acknowledged edit, every export must be whole,
every playlist on the stick must play, the next sync must leave no stray file, and no worker may be
left running.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from itertools import count
from pathlib import Path

import numpy as np
import psutil
import soundfile

from sidecut.library import playlists, search, tracks
from sidecut.library.database import Library
from sidecut.library.destinations import Options
from sidecut.library.edits import editing
from sidecut.library.playlists import Entry
from sidecut.work import music_folders
from sidecut.work.ingest import analysing, scanning
from sidecut.work.sync import devices, exports, syncing

STAGES = ("scan", "analyse", "edit", "export", "sync")
SONGS = 40
LENGTH = 500  # entries of the playlist, at every moment


def prepare(folder: Path) -> None:
    (folder / "music").mkdir()
    noise = np.random.default_rng(0)
    for number in range(SONGS):
        soundfile.write(folder / f"music/{number}.flac", noise.uniform(-0.3, 0.3, 64_000), 16_000)
    with Library(folder / "library.db") as library:
        music_folders.add(library, [folder / "music"])
        scanning.scan(library)
        analysing.analyse(library, [1])
        with editing(library, "Start") as edit:
            playlists.create(edit, "Kept", [Entry(1)] * LENGTH)
            playlists.create(edit, "0")
        devices.save(library, None, "Stick", folder / "stick", Options(copy=True), None)


def work_until_killed(folder: Path, stage: str) -> None:
    """Repeat one stage for ever, and print the number of each edit once it is saved."""
    library = Library(folder / "library.db")
    ids = search.every(library).tolist()
    print("ready", flush=True)
    for number in count(int(playlists.get(library, 2).name) + 1):
        if stage == "scan":
            for path in list((folder / "music").iterdir()):
                path.rename(path.with_stem(f"{number}-{os.getpid()}-{path.stem.rpartition('-')[2]}"))
            scanning.scan(library)
        elif stage == "analyse":
            scanning.scan(library)
            with library.writing() as db:
                db.execute("DELETE FROM sounds")
            analysing.analyse(library, workers=2)
        with editing(library, "Shuffle") as edit:
            some = random.sample(ids, SONGS // 4)  # so that each sync has songs to copy and to remove
            playlists.fill(edit, 1, map(Entry, random.choices(some, k=LENGTH)))
            playlists.update(edit, playlists.Playlist(2, str(number)))
        print(number, flush=True)
        if stage == "export":
            scanning.scan(library)
            exports.export(library, [1], folder / "out", Options())
        elif stage == "sync":
            scanning.scan(library)
            syncing.push(library, 1)


def kill_once(folder: Path, stage: str, after: float) -> list[str]:
    """The faults that one kill left."""
    command = [sys.executable, "-m", "benchmarks.kills", "--victim", stage, str(folder)]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, cwd=Path(__file__).parents[1]
    ) as victim:
        victim.stdout.readline()
        time.sleep(after)
        if victim.poll() is not None:
            return ["it stopped by itself"]
        workers = psutil.Process(victim.pid).children(recursive=True)
        victim.kill()
        victim.wait()
        left = _still_running(workers)
        acknowledged = max(map(int, victim.stdout.read().split()), default=0)
    with Library(folder / "library.db") as library:
        export = folder / "out/Kept.m3u8"
        scanning.scan(library)
        faults = {
            "a worker is still running": left,
            "the database is damaged": library.value("PRAGMA integrity_check") != "ok",
            "a row points nowhere": library.read("PRAGMA foreign_key_check"),
            "an acknowledged edit is lost": int(playlists.get(library, 2).name) < acknowledged,
            "an edit is half made": len(playlists.entries(library, 1)) != LENGTH,
            "a track is lost or doubled": len(search.every(library)) != SONGS
            or tracks.in_state(library, "missing"),
            "an export is half written": export.exists() and export.read_text().count("\n") != 1 + 2 * LENGTH,
        }
        if stage == "sync":
            faults |= _faults_on_stick(library, folder)
    return [fault for fault, found in faults.items() if found]


def _faults_on_stick(library: Library, folder: Path) -> dict[str, bool]:
    def named() -> set[Path]:
        lines = (line for each in stick.glob("*.m3u8") for line in each.read_text().splitlines()[2::2])
        return {stick / line for line in lines}

    stick, songs = folder / "stick", {path.read_bytes() for path in (folder / "music").iterdir()}
    plays = all(path.is_file() and path.read_bytes() in songs for path in named())
    has_recovered = syncing.push(library, 1).status.state == "synced"
    expected = {"Kept.m3u8", f"{playlists.get(library, 2).name}.m3u8", "Music", ".sidecut-copies"}
    return {
        "a playlist on the stick does not play": not plays,
        "the next sync fails": not has_recovered,
        "a stray file stays on the stick": any(
            each.name not in expected for each in {*stick.rglob("*")} - named()
        ),
    }


def _still_running(workers: list[psutil.Process]) -> list[psutil.Process]:
    def runs(worker: psutil.Process) -> bool:
        try:
            return worker.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    deadline = time.monotonic() + 20
    while (left := list(filter(runs, workers))) and time.monotonic() < deadline:
        time.sleep(0.05)
    for worker in left:
        worker.kill()
    return left


def run(folder: Path, *, kills: int, seed: int) -> list[str]:
    prepare(folder)
    moments = random.Random(seed)
    stages = [STAGES[number % len(STAGES)] for number in range(kills)]
    return [
        f"{stage}: {fault}" for stage in stages for fault in kill_once(folder, stage, moments.uniform(0, 1))
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--victim", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.victim:
        work_until_killed(Path(options.victim[1]), options.victim[0])
    with tempfile.TemporaryDirectory() as scratch:
        found = run(Path(scratch), kills=options.kills, seed=options.seed)
    print(*found, f"{options.kills} kills, {len(found)} faults", sep="\n")
    sys.exit(bool(found))
