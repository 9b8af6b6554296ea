"""A Gaussian-kernel SVM with one intercept for each training pair (Martinez and Studebaker, 4.2.2)."""

from collections.abc import Callable

import numpy as np

from sidecut.taste.songs import Doubles, Rows
from sidecut.taste.split.pairs import best_assignment


def fit(features: Doubles, pairs: Rows) -> Callable[[Doubles], Doubles]:
    """Learn the one non-linear score that best orders every pair, and return a scorer of songs' features."""
    from sklearn.metrics.pairwise import rbf_kernel  # slow to load, so only when this method is chosen
    from sklearn.svm import SVC

    songs = features[pairs.ravel()]
    gamma = 1 / max(songs.var(axis=0).sum(), 1.0)
    gaussian = rbf_kernel(songs, gamma=gamma)
    pair = np.repeat(np.arange(len(pairs)), pairs.shape[1])
    with_intercepts = gaussian + (pair[:, None] == pair)

    def weights_for(labels: Doubles) -> Doubles:
        machine = SVC(kernel="precomputed").fit(with_intercepts, labels)
        weights = np.zeros(len(songs))
        weights[machine.support_] = machine.dual_coef_[0]
        return weights

    weights = weights_for(best_assignment(pairs, lambda labels: gaussian @ weights_for(labels)))
    return lambda points: rbf_kernel(points, songs, gamma=gamma) @ weights
