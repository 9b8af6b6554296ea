"""The `analyse` command beside bliss and Musly, on the same real tracks in one run.

    python -m benchmarks.analysis_speed SOURCE FOLDER [--tracks 120] [--learn 10000]

FOLDER is filled, once, with the tracks of 3 to 6 minutes under SOURCE, as MP3, FLAC, AAC and Ogg in turn.
This needs ffmpeg, and the peers: pip install ".[peers]". CPU time includes start-up and children.
`--learn 0` leaves out learning and the size of the database.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from itertools import chain, cycle, islice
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


def tag_whole_tracks(paths: list[Path]) -> float:
    """The CPU seconds a track of running Sidecut's own musicnn over every patch, without start-up."""
    import av
    import numpy as np
    from threadpoolctl import threadpool_limits

    from sidecut.sound import checkpoint, musicnn, plan, tagger
    from sidecut.sound.decoding import Excerpt
    from sidecut.work.ingest import tagger_weights

    threadpool_limits(1)  # as in a worker
    network = musicnn.Network(checkpoint.read_arrays(*tagger_weights.read(tagger_weights.find())))
    bank = tagger.mel_bank()
    step = plan.PATCHES * 48_128  # samples in as many patches as `tagger.patches` gives at a time
    started = time.thread_time()
    for path in paths:
        resampler = av.AudioResampler("flt", "mono", 16_000, frame_size=step)
        with av.open(path) as file:
            for frame in chain(file.decode(audio=0), [None]):
                for piece in resampler.resample(frame):
                    network(tagger.patches([Excerpt(0.0, 16_000, np.ravel(piece.to_ndarray()))], bank))
    return (time.thread_time() - started) / len(paths)


def compare(paths: list[Path], scratch: Path) -> float:
    """Report the ratios, and return the CPU seconds of both passes for one track."""

    def analyse(name: str, *options: object) -> tuple[float, float, float]:
        cpu, clock, memory = sidecut(shutil.copy(scanned, scratch / name), "analyse", *options)
        return cpu / len(paths), clock, memory

    sidecut(scanned := scratch / "scanned.db", "scan", paths[0].parent)
    for path in paths:  # so that no one pays for the first read from the disk
        path.read_bytes()
    read_before = psutil.Process().io_counters().read_chars
    quick, two, memory = analyse("two.db", "--quick", "--workers", 2)
    read = psutil.Process().io_counters().read_chars - read_before
    _, one, _ = analyse("one.db", "--quick", "--workers", 1)
    both, _, tagger_memory = analyse("both.db", "--workers", 2)
    report("analyse --quick, CPU a track", quick, "ms")
    report("analyse, both passes", both, "ms")
    others = {"musicnn over whole tracks": tag_whole_tracks(paths[::5])}
    for name, code in PEERS.items():
        cpu, *_ = measure(sys.executable, "-c", f"import sys; paths = sys.argv[1:]\n{code}", *paths)
        others[name] = cpu / len(paths)
    for name, theirs in others.items():
        report(name, theirs, "ms", f"{theirs / quick:.2f} × --quick, {theirs / both:.2f} × both passes")
    report("--quick, two workers against one", one / two, "×")
    report("the largest process of --quick", memory, "MB")
    report("the largest process of both passes", tagger_memory, "MB")
    size = sum(map(os.path.getsize, paths)) / len(paths)
    report("read a track by --quick", read / len(paths) / 1e6, "MB", f"of {size / 1e6:.1f}")
    return both


def learn(scratch: Path, count: int, analysis_seconds: float) -> None:
    """Learn on `count` tracks that repeat the real analyses."""
    from sidecut.library import files, folders, sounds, taggings
    from sidecut.library.database import Library
    from sidecut.sound import analysis, tagger
    from sidecut.work.ingest import heard_words

    with Library(scratch / "both.db") as real, Library(path := scratch / "many.db") as many:
        analyses = sounds.analyses(real, sounds.analysed(real, analysis.VERSION)).values()
        tagged = map(taggings.Tagging, taggings.probabilities(real).rows, taggings.embeddings(real).rows)
        folders.add_root(many, b"/music")
        places = (files.File(b"/music/%d" % number, 1, 1, 1) for number in range(count))
        files.add(many, [files.row_for(place, files.Tags(), files.Snippet()) for place in places])
        sounds.store(many, dict(zip(range(1, count + 1), cycle(analyses))), analysis.VERSION)
        taggings.store(many, dict(zip(range(1, count + 1), cycle(tagged))), tagger.VERSION)
        heard_words.update(many)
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
        if options.learn:
            learn(Path(temporary), options.learn, per_track)
