"""Pairs of playlists, merged to be split again: what the paper's methods learn from and are judged on."""

from collections.abc import Callable, Sequence

import numpy as np

from sidecut.errors import SidecutError
from sidecut.taste.songs import Doubles, Rows

PAIRS = 40
SIDE = 10  # the paper's pairs hold 20 songs on average
SMALLEST_SIDE = 3
ASSIGNMENTS = 300


def merged_pairs(playlists: Sequence[Rows], *, count: int = PAIRS, side: int = SIDE) -> list[Rows]:
    """Up to `count` arrays of shape (2, at most `side`): songs that only one of two playlists holds.

    With few playlists, the same two come up again with another sample of their songs.
    """
    random = np.random.default_rng(0)
    usable = [rows for rows in playlists if len(rows) >= SMALLEST_SIDE]
    pairs: list[Rows] = []
    for _ in range(10 * count if len(usable) > 1 else 0):
        a, b = (usable[i] for i in random.choice(len(usable), 2, replace=False))
        own = np.setdiff1d(a, b), np.setdiff1d(b, a)
        if (size := min(side, *map(len, own))) >= SMALLEST_SIDE:
            pairs.append(np.array([random.choice(rows, size, replace=False) for rows in own]))
        if len(pairs) == count:
            break
    return pairs


def training_pairs(playlists: Sequence[Rows]) -> Rows:
    """Shape (pairs, 2 * SIDE), one playlist in each half. A short playlist repeats its songs."""
    if not (pairs := merged_pairs(playlists)):
        raise SidecutError(
            f"This method learns from your other playlists, and needs two with {SMALLEST_SIDE} songs "
            "of their own."
        )
    return np.array([pair[:, np.arange(SIDE) % pair.shape[1]].ravel() for pair in pairs])


def loss(scores: Doubles) -> Doubles:
    """The loss (Martinez and Studebaker, 2.2) of halving by score, along the last axis.

    The first half of that axis is one playlist, and the second half the other. Ties count as chance.
    """
    size = scores.shape[-1]
    tie_breaks = np.random.default_rng(0).random(scores.shape)
    lower_half = np.lexsort((tie_breaks, scores))[..., : size // 2]
    share = (lower_half < size // 2).mean(axis=-1)
    return np.asarray(np.minimum(share, 1 - share))


def best_assignment(pairs: Rows, fitted_scores: Callable[[Doubles], Doubles]) -> Doubles:
    """The labels, 1 or -1 for each of `pairs.ravel()`, that give a classifier the least loss (4.2).

    Neither playlist of a pair is the positive one by nature, so random choices are tried.
    """
    signs = np.random.default_rng(0).choice([-1.0, 1.0], (ASSIGNMENTS, len(pairs), 1))
    labels = (signs * np.repeat([-1.0, 1.0], SIDE)).reshape(ASSIGNMENTS, -1)
    losses = [loss(fitted_scores(tried).reshape(pairs.shape)).mean() for tried in labels]
    return np.asarray(labels[np.argmin(losses)])
