"""The recommender and every command, on a large library.

python -m benchmarks.recommender_speed FOLDER TRACKS
"""

import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.large_library import from_arguments
from benchmarks.timing import report, seconds
from sidecut.library import playlists, search, tracks
from sidecut.library.database import Library
from sidecut.library.edits import editing
from sidecut.library.playlists import Entry
from sidecut.work import services
from sidecut.work.process.children import Child


def as_the_window_asks(library: Library) -> None:
    """Through a child process with one thread, so each time includes the way there and back."""
    ids = search.every(library).tolist()
    with Child(services.recommender, library.path, background=False) as recommender:

        def timed(name: str, method: str, *args: object, **options: object) -> None:
            report(name, seconds(lambda: recommender.call(method, *args, **options)), "ms")

        report(
            "first suggestions",
            seconds(lambda: (recommender.receive(), recommender.call("suggest", 1, 25))),
            "ms",
        )
        timed("suggestions for another playlist", "suggest", 2, 25)
        for track_id in ids[:2]:
            with editing(library, "Add") as edit:
                playlists.insert(edit, 2, [Entry(track_id)])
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
    report(
        "the recommender's peak memory", resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024, "MB"
    )


def commands(library: Library) -> None:
    song, out = tracks.by_id(library, [1])[1].path, library.path.parent / "out"
    for arguments in (
        *(["playlists"], ["tracks", "--json"], ["scan"], ["analyse"], ["learn"]),
        *(
            ["export", "List 1", "--to", out],
            ["export", "--all", "--to", out],
            ["import", out / "List 1.m3u8"],
        ),
        *(["suggest", "List 1"], ["sort", "--json"], ["split", "List 1"], ["similar", song], ["propose"]),
    ):
        command = [sys.executable, "-m", "sidecut", "--library", library.path, *arguments]
        taken = seconds(lambda command=command: subprocess.run(command, capture_output=True, check=True))
        report(f"sidecut {' '.join(str(each) for each in arguments[:2] if '/' not in str(each))}", taken)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(shutil.copy(from_arguments(__doc__)[0], scratch))
        with Library(copy) as opened:
            as_the_window_asks(opened)
            commands(opened)
