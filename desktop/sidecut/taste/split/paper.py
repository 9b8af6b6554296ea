"""What the four methods of Martinez and Studebaker share: their features, their training, and pins."""

from collections.abc import Callable, Sequence
from importlib import import_module

import numpy as np
from scipy.spatial.distance import cdist

from sidecut.taste.songs import Floats, Rows
from sidecut.taste.space import SongSpace
from sidecut.taste.split.axis import Axis, following_pins, natural_gap
from sidecut.taste.split.features import paper_features
from sidecut.taste.split.pairs import Reals, training_pairs


def learn(module: str, space: SongSpace, playlists: Sequence[Rows]) -> Callable[[Rows], Axis]:
    """Train the method in `module`, which is imported only now because scikit-learn is slow to load."""
    pairs = training_pairs(playlists)
    features = paper_features(space.collection)
    score = import_module(f"{__package__}.{module}").fit(features, pairs)
    return lambda rows: _axis(features[rows], score(features[rows]))


def _axis(points: Reals, scores: Reals) -> Axis:
    """The paper has no pins. Here a pin pulls songs with like features along."""
    if not np.ptp(points, axis=0).any():
        scores = np.zeros(len(points))
    cut, real = natural_gap(scores)
    reach = points.var(axis=0).sum() or 1

    def alike(columns: Rows) -> Floats:
        return np.asarray(np.exp(-cdist(points, points[columns], "sqeuclidean") / reach), dtype=np.float32)

    return Axis(following_pins(scores - cut, alike), real)
