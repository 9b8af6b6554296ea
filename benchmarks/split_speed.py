"""How long splitting and arranging take in a made-up library with 200 playlists.

Each task runs twice, since the first run also builds the views of the library that it needs.
"""

import argparse
import time
from collections.abc import Callable

import numpy as np

from sidecut.taste import atlas, mix, order, propose
from sidecut.taste.split import evaluation, prepare
from tests.taste.scenes import scenes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--songs", type=int, default=100_000)
    songs = parser.parse_args().songs
    space = scenes(200, songs // 200, dimensions=224)
    random = np.random.default_rng(0)
    playlists = [random.permutation(scene)[:100] for scene in np.arange(len(space)).reshape(200, -1)]
    rows, allowed = random.permutation(len(space)), np.ones(len(space), bool)

    def report(name: str, task: Callable[[], object]) -> None:
        seconds = []
        for _ in range(2):
            start = time.perf_counter()
            task()
            seconds.append(time.perf_counter() - start)
        print(f"{name:24} first {seconds[0]:7.3f} s   again {seconds[1]:7.3f} s", flush=True)

    report("split 1,000", lambda: prepare(space, rows[:1000], playlists=playlists).arrange())
    splitter = prepare(space, rows[:1000], playlists=playlists)
    report("rearrange, 20 pins", lambda: splitter.arrange({index: index % 2 for index in range(20)}))
    report("split 20,000", lambda: prepare(space, rows[:20_000], playlists=playlists).arrange())
    report("propose 12", lambda: propose.propose(space, allowed=allowed, count=12))
    report("mix of 50", lambda: mix.mix(space, rows[:3], disliked=rows[3:5], allowed=allowed, length=50))
    report("path of 30", lambda: mix.path(space, rows[0], rows[1], allowed=allowed, length=30))
    report("order 3,000", lambda: order.order(space, rows[:3000]))
    report("map", lambda: atlas.layout(space))
    report("evaluate", lambda: evaluation.evaluate(space, playlists, progress=lambda *_: None))


if __name__ == "__main__":
    main()
