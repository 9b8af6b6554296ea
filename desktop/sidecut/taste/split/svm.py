"""A Gaussian-kernel SVM with one intercept for each training pair (Martinez and Studebaker, 4.2.2)."""

from collections.abc import Callable

import numpy as np
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from sidecut.taste.songs import Rows
from sidecut.taste.split.pairs import Reals, best_assignment


def fit(features: Reals, pairs: Rows) -> Callable[[Reals], Reals]:
    """Learn the one curved score that best orders every pair, and return a scorer of songs' features."""
    songs = features[pairs.ravel()]
    gamma = 1 / max(songs.var(axis=0).sum(), 1.0)
    gaussian = rbf_kernel(songs, gamma=gamma)
    pair = np.repeat(np.arange(len(pairs)), pairs.shape[1])
    with_intercepts = gaussian + (pair[:, None] == pair)

    def weights_for(labels: Reals) -> Reals:
        machine = SVC(kernel="precomputed").fit(with_intercepts, labels)
        weights = np.zeros(len(songs))
        weights[machine.support_] = machine.dual_coef_[0]
        return weights

    weights = weights_for(best_assignment(pairs, lambda labels: gaussian @ weights_for(labels)))
    return lambda points: rbf_kernel(points, songs, gamma=gamma) @ weights
