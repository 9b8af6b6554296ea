"""Pairwise naive Bayes with a greedy partition (Martinez and Studebaker, 4.3).

The paper's model remembered which songs went together. This one learns how far apart the features of
two songs in one playlist tend to be, so it carries over to songs that it has never seen.
"""

from collections.abc import Callable

import numpy as np

from sidecut.taste.songs import Doubles, Mask, Rows
from sidecut.taste.split.pairs import SIDE

BINS = 6
PARTITIONED = 200  # the songs of a longer list are scored against a partition of this many


def fit(features: Doubles, pairs: Rows) -> Callable[[Doubles], Doubles]:
    """Learn the odds that two songs share a playlist, and return a scorer of songs' features."""
    first, second = np.triu_indices(2 * SIDE, 1)
    distinct = pairs[:, first] != pairs[:, second]
    gaps = np.abs(features[pairs[:, first]] - features[pairs[:, second]])[distinct]
    together = np.broadcast_to(first // SIDE == second // SIDE, distinct.shape)[distinct]
    tables = [_histogram(column, together) for column in gaps.T]

    def score(points: Doubles) -> Doubles:
        sample = np.random.default_rng(0).permutation(len(points))[:PARTITIONED]
        log_odds = np.zeros((len(points), len(sample)))
        for column, (edges, log_ratios) in zip(points.T, tables, strict=True):
            log_odds += log_ratios[np.searchsorted(edges, np.abs(column[:, None] - column[sample]))]
        if not np.ptp(log_odds):
            return np.zeros(len(points))
        log_odds[sample, np.arange(len(sample))] = 0
        return log_odds @ _greedy_sides(log_odds[sample])

    return score


def _histogram(gaps: Doubles, together: Mask) -> tuple[Doubles, Doubles]:
    """The edges of a histogram of one feature's gaps, and each bin's log likelihood ratio for "together"."""
    edges = np.quantile(gaps, np.arange(1, BINS) / BINS)
    bins = np.searchsorted(edges, gaps)
    same, other = (np.bincount(bins[chosen], minlength=BINS) + 1 for chosen in (together, ~together))
    return edges, np.log(same / same.sum()) - np.log(other / other.sum())


def _greedy_sides(log_odds: Doubles) -> Doubles:
    """1 or -1 for each song. From the least likely pair on, the sides take turns to add their best song."""
    sides = np.zeros(len(log_odds))
    sides[log_odds.min(axis=1).argmin()] = 1
    for turn in range(1, len(sides)):
        side = (-1) ** turn
        sides[np.where(sides == 0, side * (log_odds @ sides), -np.inf).argmax()] = side
    return sides
