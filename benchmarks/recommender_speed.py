"""The recommender and every command, on a large library.

    python -m benchmarks.recommender_speed FOLDER TRACKS [--limits]

The library is copied, and its fits are dropped, so "the very first time" is that. `--limits` measures only
the starts and the commands that ask the recommender, each beside its limit at 100,000 tracks, and then the
first suggestions of a new library of 7,400 tracks.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from benchmarks.large_library import from_arguments, write_music
from benchmarks.timing import report, seconds
from sidecut.library import files, fits, playlists, search, tracks
from sidecut.library.database import Library
from sidecut.library.edits import editing
from sidecut.library.playlists import Entry
from sidecut.work import music_folders, services
from sidecut.work.ingest import scanning
from sidecut.work.process.children import Child
from sidecut.work.recommend import generations

NEW_LIBRARY = 7_400


def add_song(library: Library, playlist_id: int, track_id: int) -> None:
    with editing(library, "Add") as edit:
        playlists.insert(edit, playlist_id, [Entry(track_id)])


def peak_memory() -> float:
    """Of the largest running child process, in MB. Linux only."""
    statuses = (Path(f"/proc/{child.pid}/status").read_text() for child in psutil.Process().children())
    return max(int(text.split("VmHWM:")[1].split()[0]) for text in statuses) / 1024


def starts(library: Library) -> None:
    def start(name: str, limit: float) -> None:
        started = time.perf_counter()
        with Child(services.recommender, library.path, allow_outdated=True, background=False) as recommender:
            recommender.receive()
            recommender.call("suggest", 1, 25)
            taken = time.perf_counter() - started
            recommender.call("keep")
            report(
                f"first suggestions, {name}", taken, note=f"limit {limit}; {peak_memory():.0f} MB, limit 800"
            )

    fits.drop(library)
    start("the very first time", 8)
    report("the fits in the library", library.value("SELECT total(length(data)) FROM fits") / 1e6, "MB")
    start("at the next start", 1.5)
    files.set_state(library, [tracks.ids(library)[-1]], "forgotten")
    start("after the songs have changed", 1.5)
    report("  and renewing the fits meanwhile", seconds(lambda: generations.renew(library)))


def as_the_window_asks(library: Library) -> None:
    """Through a child process with one thread, so each time includes the way there and back."""
    ids = search.every(library).tolist()
    with Child(services.recommender, library.path, background=False) as recommender:

        def timed(name: str, method: str, *args: object, **options: object) -> None:
            report(name, seconds(lambda: recommender.call(method, *args, **options)), "ms")

        recommender.receive()
        recommender.call("suggest", 1, 25)
        timed("suggestions for another playlist", "suggest", 2, 25)
        for track_id in ids[:2]:
            add_song(library, 2, track_id)
            timed("suggestions after an edit", "suggest", 2, 25)
            timed("  and exactly", "suggest", 2, 25)
        timed("best playlists for the unsorted", "best_playlists", 3)
        timed("misfits", "misfits")
        timed("split of 50 songs, the first", "split", ids[:50])
        for size in (1_000, 20_000):
            if size <= len(ids):
                timed(f"split of {size:,} songs", "split", ids[-size:])
                timed("  rearranged around a pin", "split", ids[-size:], pins={ids[-1]: 0, ids[-2]: 1})
        timed("similar songs", "similar", ids[0], 25)
        timed("mix", "mix", ids[:2], [], 25)
        timed("path", "path", ids[0], ids[-1], 25)
        timed("order", "order", 1)
        timed("proposals", "propose", 12)
        timed("map", "map_layout")
        report("the recommender's peak memory", peak_memory(), "MB")


def command(library: Library, *arguments: object, note: str = "") -> None:
    line = [sys.executable, "-m", "sidecut", "--library", library.path, *map(str, arguments)]
    started = time.perf_counter()
    _, failed, usage = os.wait4(subprocess.Popen(line, stdout=subprocess.DEVNULL).pid, 0)
    taken = time.perf_counter() - started
    if failed:
        raise SystemExit(f"{arguments[0]} failed")
    name = " ".join(str(each) for each in arguments[:2] if "/" not in str(each))
    cost = f"{usage.ru_utime + usage.ru_stime:.1f} s of CPU, {usage.ru_maxrss / 1024:.0f} MB"
    report(f"sidecut {name}", taken, note=f"{cost}; {note}" if note else cost)


def questions(library: Library) -> None:
    """Each command twice, since the first may compute views that no command before it needed."""
    first, second = (
        track.path for track in tracks.by_id(library, [1, 5_000 % tracks.count(library)]).values()
    )
    fits.drop(library)
    for arguments in (
        *(["suggest", "List 1"], ["misfits"], ["split", "List 1"], ["similar", first], ["mix", first]),
        *(["path", first, second], ["order", "List 1"], ["propose"], ["find", "mellow rock"]),
    ):
        command(library, *arguments, note="the first time, limit 8")
        command(library, *arguments, note="again, limit 2")
    add_song(library, 2, int(search.unsorted(library)[0]))
    command(library, "suggest", "List 1", note="after an edit, limit 2")


def other_commands(library: Library) -> None:
    out = library.path.parent / "out"
    for arguments in (
        *(["playlists"], ["tracks", "--json"], ["scan"], ["analyse"], ["learn"], ["sort", "--json"]),
        *(
            ["export", "List 1", "--to", out],
            ["export", "--all", "--to", out],
            ["import", out / "List 1.m3u8"],
        ),
    ):
        command(library, *arguments)


def new_library(folder: Path) -> None:
    """Just scanned, with nothing learned, and with most of its songs in 60 playlists."""
    write_music(folder / "music", NEW_LIBRARY)
    with Library(folder / "new.db") as library:
        music_folders.add(library, [folder / "music"])
        scanning.scan(library)
        ids = [track.id for track in sorted(tracks.every(library), key=lambda track: track.genres)]
        with editing(library, "Fill") as edit:
            for number in range(60):
                songs = ids[120 * number : 120 * number + 100]
                playlists.create(edit, f"List {number}", map(Entry, songs))
        command(library, "suggest", "List 1", note=f"a new library of {NEW_LIBRARY:,}, limit 2")


if __name__ == "__main__":
    if only_limits := "--limits" in sys.argv:
        sys.argv.remove("--limits")
    with tempfile.TemporaryDirectory() as scratch:
        with Library(Path(shutil.copy(from_arguments(__doc__)[0], scratch))) as opened:
            os.sync()  # or the first fits would wait for the copy to reach the disk
            starts(opened)
            questions(opened)
            if not only_limits:
                as_the_window_asks(opened)
                other_commands(opened)
        new_library(Path(scratch))
