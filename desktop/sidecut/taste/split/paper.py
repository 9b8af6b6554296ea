"""What the four methods of Martinez and Studebaker share: their features, their training, and pins."""

from collections.abc import Callable, Sequence

import numpy as np

from sidecut.taste.songs import Doubles, Floats, Rows
from sidecut.taste.space import SongSpace
from sidecut.taste.split.axis import Axis, otsu_threshold, with_pins
from sidecut.taste.split.features import paper_features
from sidecut.taste.split.pairs import training_pairs

#: From all songs' features and `training_pairs`, to a function that scores songs by their features.
Fit = Callable[[Doubles, Rows], Callable[[Doubles], Doubles]]


def learn(fit: Fit, space: SongSpace, playlists: Sequence[Rows]) -> Callable[[Rows], Axis]:
    pairs = training_pairs(playlists)
    features = paper_features(space.collection)
    score = fit(features, pairs)
    return lambda rows: _axis(features[rows], score(features[rows]))


def _axis(points: Doubles, scores: Doubles) -> Axis:
    """The paper has no pins. Here a pin pulls songs with similar features along."""
    if not np.ptp(points, axis=0).any():
        scores = np.zeros(len(points))
    cut, real = otsu_threshold(scores)
    reach = points.var(axis=0).sum() or 1

    def similar_to(columns: Rows) -> Floats:
        from scipy.spatial.distance import cdist  # slow to import

        return np.asarray(np.exp(-cdist(points, points[columns], "sqeuclidean") / reach), dtype=np.float32)

    return Axis(with_pins(scores - cut, similar_to), real)
