"""How soon suggestions come, and follow an edit, in a large made-up library.

python -m benchmarks.suggestion_speed [--songs N] [--playlists N] [--sorted SHARE]
"""

import argparse
import resource
import sys
from statistics import median
from time import perf_counter

import numpy as np

from sidecut.taste.space import SongSpace
from sidecut.taste.suggest import METHODS
from sidecut.taste.suggest.method import in_any
from sidecut.taste.suggest.picks import misfits, suggestions
from tests.taste.made_up import made_up

EDITS = 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--songs", type=int, default=100_000)
    parser.add_argument("--playlists", type=int, default=200)
    parser.add_argument("--sorted", type=float, default=0.3, help="the share of songs in a playlist")
    args = parser.parse_args()
    library = made_up(args.songs, scenes=args.playlists, dimensions=200)
    playlists = library.playlists(share=args.sorted)
    space, allowed, fitted = SongSpace(library.collection), np.ones(args.songs, bool), None
    seconds: dict[str, list[float]] = {}

    def timed(name, work, *arguments):
        start = perf_counter()
        result = work(*arguments)
        seconds.setdefault(name, []).append(perf_counter() - start)
        return result

    def answer(index):
        nonlocal fitted
        fitted = METHODS["default"].fit(space, playlists, previous=fitted)
        return suggestions(space, fitted, playlists, index, allowed=allowed, count=30)

    timed("first answer", answer, 0)
    for index in range(min(EDITS, args.playlists)):
        best = timed("another playlist", answer, index)[0]
        playlists[index] = np.append(playlists[index], best.row)
        timed("after an edit, roughly", answer, index)
        timed("after an edit, exactly", answer, index)
    timed("every unsorted song", fitted.probabilities, np.flatnonzero(~in_any(playlists, args.songs)))
    timed("misfits", misfits, space, fitted, playlists)
    for name, times in seconds.items():
        print(f"{name:24}{median(times):8.3f} s  (slowest of {len(times)}: {max(times):.3f})")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"{'peak memory':24}{peak / 1e9:8.3f} GB, with the library itself")


if __name__ == "__main__":
    main()
