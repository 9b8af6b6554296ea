"""What the four methods of Martinez and Studebaker share: their features, their training, and pins."""

from collections.abc import Callable, Sequence
from importlib import import_module

import numpy as np
from scipy.spatial.distance import cdist

from sidecut.taste.songs import Rows
from sidecut.taste.space import SongSpace
from sidecut.taste.split.axis import Axis, Pins, natural_gap, pinned
from sidecut.taste.split.features import paper_features
from sidecut.taste.split.pairs import Reals, training_pairs


def learn(module: str, space: SongSpace, playlists: Sequence[Rows]) -> Callable[[Rows], Axis]:
    """Train the method in `module`, which is imported only now because scikit-learn is slow to load."""
    pairs = training_pairs(playlists)
    features = paper_features(space.collection)
    score = import_module(f"{__package__}.{module}").fit(features, pairs)
    return lambda rows: _axis(features[rows], score(features[rows]))


def _axis(points: Reals, scores: Reals) -> Axis:
    """The paper has no pins. Here a pin pulls songs with like features along, by kernel regression."""
    if not np.ptp(points, axis=0).any():
        scores = np.zeros(len(points))
    cut, real = natural_gap(scores)
    scores = (scores - cut) / (scores.std() or 1)
    reach = points.var(axis=0).sum() or 1

    def place(pins: Pins) -> Reals:
        indices, sides = pinned(pins)
        near = np.exp(-cdist(points, points[indices], "sqeuclidean") / reach)
        pulls = np.linalg.solve(
            near[indices] + 0.5 * np.eye(len(indices)), sides - scores[indices].clip(-1, 1)
        )
        return np.asarray(scores + near @ pulls)

    return Axis(place, real)
