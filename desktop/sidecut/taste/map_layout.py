"""A two-dimensional map of the library, on which similar songs are neighbours."""

import numpy as np

from sidecut.taste.songs import Floats, Mask

LANDMARKS = 2000
_ENOUGH_DESCRIBED = 0.5
_NEIGHBOURS = 6
_BLOCK = 4096  # songs placed at a time, to bound memory


def layout(points: Floats, described: Mask | None = None) -> Floats:
    """A place within -1 to 1 for each song's embedding, of shape (songs, 2).

    t-SNE (van der Maaten and Hinton) lays out a sample, the landmarks. Every song is then interpolated
    between its nearest landmarks. They are drawn from the `described` songs if there are enough, so that
    a song without words lies among those that sound like it, not among those that lack words too.
    """
    if not len(points):
        return np.zeros((0, 2), np.float32)
    random = np.random.default_rng(0)
    pool = points[described] if described is not None and described.mean() >= _ENOUGH_DESCRIBED else points
    sample = np.unique(pool[random.permutation(len(pool))[: 3 * LANDMARKS]].round(4), axis=0)
    landmarks = random.permutation(sample)[:LANDMARKS]
    positions = _tsne(landmarks)
    blocks = (points[start : start + _BLOCK] for start in range(0, len(points), _BLOCK))
    places = np.vstack([_interpolate(block, landmarks, positions) for block in blocks])
    # The songs of an album can be one and the same point, and each must be clickable.
    places += random.normal(0, 0.3 / np.sqrt(len(landmarks)), places.shape)
    return _scaled_to_fit(places)


def _tsne(landmarks: Floats) -> Floats:
    if len(landmarks) < 4:
        return np.eye(3, 2, dtype=np.float32)[: len(landmarks)]
    from sklearn.manifold import TSNE

    perplexity = min(30, len(landmarks) / 4)
    tsne = TSNE(perplexity=perplexity, max_iter=500, angle=0.8, random_state=0)
    return _scaled_to_fit(tsne.fit_transform(landmarks))


def _interpolate(points: Floats, landmarks: Floats, positions: Floats) -> Floats:
    """The weighted mean of the positions of each point's nearest landmarks."""
    squares = (landmarks**2).sum(axis=1) - 2 * points @ landmarks.T
    near = squares.argpartition(min(_NEIGHBOURS, len(landmarks)) - 1, axis=1)[:, :_NEIGHBOURS]
    distances = np.take_along_axis(squares, near, axis=1) + (points**2).sum(axis=1, keepdims=True)
    weights = 1 / distances.clip(1e-4) ** 2
    # Similar landmarks can lie in different clusters of the map, and a song must not land in the gap between.
    nearest = positions[near[np.arange(len(points)), weights.argmax(axis=1)]]
    weights *= np.linalg.norm(positions[near] - nearest[:, None], axis=2) < 5 / np.sqrt(len(landmarks))
    return np.asarray((weights[..., None] * positions[near]).sum(axis=1) / weights.sum(axis=1, keepdims=True))


def _scaled_to_fit(places: Floats) -> Floats:
    centred = places - (places.max(axis=0) + places.min(axis=0)) / 2
    return np.asarray(centred / (np.abs(centred).max() or 1), dtype=np.float32)
