"""K-means with a weighted norm, learned by beam hill-climbing (Martinez and Studebaker, 4.1)."""

from collections.abc import Callable

import numpy as np

from sidecut.taste.songs import Doubles, Rows
from sidecut.taste.split.pairs import loss

BEAM = 3
STEP = 4.0  # a move multiplies or divides one weight by this
MOVES = 15
LLOYD_ROUNDS = 6


def fit(features: Doubles, pairs: Rows) -> Callable[[Doubles], Doubles]:
    """Learn the norm under which two means best recover `pairs`, and return a scorer of songs' features."""
    songs = features[pairs]
    unit = np.eye(features.shape[1], dtype=int)
    beam = [(0,) * len(unit)]
    tried: dict[tuple[int, ...], float] = {}

    def scale(powers: tuple[int, ...]) -> Doubles:
        return np.asarray(np.sqrt(STEP ** np.array(powers)))

    for _ in range(MOVES):
        nearby = [tuple(powers + move) for powers in beam for move in (*unit, *-unit)]
        for powers in beam + nearby:
            if powers not in tried:
                tried[powers] = float(loss(two_means(songs * scale(powers))).mean())
        previous, beam = beam, sorted(tried, key=tried.__getitem__)[:BEAM]
        if beam == previous:
            break
    return lambda points: two_means(points * scale(beam[0]))


def two_means(points: Doubles) -> Doubles:
    """How much nearer each of `points` (..., songs, features) is to one mean than to the other.

    The means start on either side of the first principal axis, so the result needs no restarts. Lloyd's
    algorithm is written out to run on all pairs at once, where scikit-learn's `KMeans` takes one a call.
    """
    points = points - points.mean(axis=-2, keepdims=True)
    across = points.swapaxes(-1, -2)
    scores = points @ np.linalg.eigh(across @ points)[1][..., -1:]
    for _ in range(LLOYD_ROUNDS):
        upper, lower = (
            across @ (side / side.sum(axis=-2, keepdims=True).clip(1)) for side in (scores > 0, scores <= 0)
        )
        scores = points @ (upper - lower) - (upper**2 - lower**2).sum(axis=-2, keepdims=True) / 2
    return np.asarray(scores[..., 0])
