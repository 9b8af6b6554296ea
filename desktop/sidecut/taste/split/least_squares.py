"""A linear classifier with one intercept for each training pair (Martinez and Studebaker, 4.2.1)."""

from collections.abc import Callable

import numpy as np

from sidecut.taste.songs import Doubles, Rows
from sidecut.taste.split.pairs import best_assignment


def fit(features: Doubles, pairs: Rows) -> Callable[[Doubles], Doubles]:
    """Learn the one direction that best orders every pair, and return a scorer of songs' features."""
    songs = features[pairs]
    # Centring each pair gives the same weights as fitting an intercept for it.
    design = (songs - songs.mean(axis=1, keepdims=True)).reshape(pairs.size, -1)
    solver = np.linalg.pinv(design)
    weights = solver @ best_assignment(pairs, lambda labels: design @ (solver @ labels))
    return lambda points: points @ weights
