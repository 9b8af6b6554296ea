"""The `analyse` command beside bliss and Musly, on the same real tracks in one run.

    python -m benchmarks.analysis_speed SOURCE FOLDER [--tracks 120] [--learn 10000]

FOLDER is filled, once, with the tracks of 3 to 6 minutes under SOURCE, as MP3, FLAC, AAC and Ogg in turn.
This needs ffmpeg, and the peers: pip install ".[peers]". CPU time includes start-up and children.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import mutagen
import psutil

from benchmarks.timing import report

ENCODINGS = {
    "mp3": "libmp3lame -q:a 2",
    "flac": "flac -sample_fmt s16",
    "m4a": "aac -b:a 256k",
    "ogg": "libvorbis -q:a 6",
}
PEERS = {
    "bliss": "from bliss_audio import Song\nfor path in paths: Song(path)",
    "Musly": "from pymusly import MuslyJukebox\nbox = MuslyJukebox()\n"
    "for path in paths: box.track_from_audiofile(path, 30, -48)",
    "decoding Sidecut's excerpts alone": "from sidecut.sound.decoding import excerpts\n"
    "for path in paths: excerpts(path)",
}


def convert(source: Path, folder: Path, count: int) -> None:
    folder.mkdir(parents=True)
    found = (path for path in sorted(source.rglob("*")) if path.suffix in (".ogg", ".opus", ".mp3", ".flac"))
    songs = [path for path in found if 180 <= mutagen.File(path).info.length <= 360]
    # One song more than a multiple of the formats, so that a second round encodes each differently.
    songs = songs[: (len(songs) - 1) // len(ENCODINGS) * len(ENCODINGS) + 1]
    for number, (song, suffix) in enumerate(islice(zip(cycle(songs), cycle(ENCODINGS)), count)):
        options = ["-vn", "-ar", "44100", "-ac", "2", "-c:a", *ENCODINGS[suffix].split()]
        subprocess.run(
            ["ffmpeg", "-v", "error", "-i", song, *options, folder / f"{number:03}.{suffix}"], check=True
        )


def measure(*command: object, **environment: str) -> tuple[float, float, float]:
    """A command's CPU seconds, its seconds on the clock, and the peak MB of its largest process."""
    started = time.perf_counter()
    process = subprocess.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, env=os.environ | environment
    )
    _, process.returncode, usage = os.wait4(process.pid, 0)
    if process.returncode:
        raise SystemExit(f"{command[:6]} failed")
    return usage.ru_utime + usage.ru_stime, time.perf_counter() - started, usage.ru_maxrss / 1024


def sidecut(library: Path, *arguments: object, **environment: str) -> tuple[float, float, float]:
    return measure(sys.executable, "-m", "sidecut", "--library", library, *arguments, **environment)


def compare(paths: list[Path], scratch: Path) -> float:
    """Report the ratios, and return Sidecut's CPU seconds for one track."""
    scanned = scratch / "scanned.db"
    sidecut(scanned, "scan", paths[0].parent)
    for path in paths:  # so that no one pays for the first read from the disk
        path.read_bytes()
    cache = {"XDG_CACHE_HOME": str(scratch), "NUMBA_CACHE_DIR": str(scratch)}
    cold, *_ = sidecut(shutil.copy(scanned, scratch / "cold.db"), "analyse", **cache)
    read_before = psutil.Process().io_counters().read_chars
    ours, two, memory = sidecut(shutil.copy(scanned, scratch / "two.db"), "analyse", "--workers", 2, **cache)
    read = psutil.Process().io_counters().read_chars - read_before
    _, one, _ = sidecut(shutil.copy(scanned, scratch / "one.db"), "analyse", "--workers", 1, **cache)
    report("Sidecut, CPU a track", ours / len(paths), "ms")
    report("  on a machine's first run", cold / len(paths), "ms")
    for name, code in PEERS.items():
        theirs, *_ = measure(sys.executable, "-c", f"import sys; paths = sys.argv[1:]\n{code}", *paths)
        report(
            name,
            theirs / len(paths),
            "ms",
            f"{theirs / ours:.2f} × Sidecut, {theirs / cold:.2f} × its first run",
        )
    report("two workers against one", one / two, "×")
    report("the largest process", memory, "MB")
    report(
        "read a track",
        read / len(paths) / 1e6,
        "MB",
        f"of {sum(map(os.path.getsize, paths)) / len(paths) / 1e6:.1f}",
    )
    sidecut(scratch / "two.db", "learn")
    return ours / len(paths)


def learn(scratch: Path, count: int, analysis_seconds: float) -> None:
    """Learn on `count` tracks that repeat the real analyses."""
    from sidecut.library import files, sounds
    from sidecut.library.database import Library
    from sidecut.sound.analysis import VERSION

    with Library(scratch / "two.db") as real, Library(path := scratch / "many.db") as many:
        heard = sounds.analyses(real, sounds.analysed(real, VERSION)).values()
        files.add_root(many, b"/music")
        files.add(
            many,
            [files.row_for(files.File(b"/music/%d" % n, 1, 1, 1), files.Tags(), b"") for n in range(count)],
        )
        sounds.store(many, dict(zip(range(1, count + 1), cycle(heard))), VERSION)
    cpu, _, memory = sidecut(path, "learn", OMP_NUM_THREADS="1")
    report(
        f"learn on {count:,} tracks",
        cpu,
        note=f"{cpu / count / analysis_seconds:.2f} × their analysis, {memory:.0f} MB",
    )
    report("the database, a track", path.stat().st_size / count / 1000, "KB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("source", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tracks", type=int, default=120)
    parser.add_argument("--learn", type=int, default=10_000)
    options = parser.parse_args()
    if not options.folder.exists():
        convert(options.source, options.folder, options.tracks)
    with tempfile.TemporaryDirectory() as temporary:
        per_track = compare(sorted(options.folder.absolute().iterdir()), Path(temporary))
        learn(Path(temporary), options.learn, per_track)
