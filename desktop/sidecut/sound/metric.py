"""Many views of a song to one vector, whose dot product with another is their similarity by ear."""

import numpy as np
from numpy.typing import NDArray

from sidecut.sound.arrays import Floats, unit

# Tuned on the Emotify clips and the Debian game soundtracks together.
_SHRINKAGE = 0.1
_NEIGHBOURS = 10
_DAMPING = 0.5
_PULL = 0.3
_HUB_SHARE = 0.5
# Rows as alike as this are the same song, met again among the references.
_SAME = 0.999


def whitening(parts: Floats) -> Floats:
    """For a view of (songs, parts, n), the (n, n) matrix that evens out its variation within a song.

    What changes between the verses of one song says little about whether two songs are alike. This is
    within-class covariance normalisation with each song as a class, so it needs no labels.
    """
    within = (parts - parts.mean(axis=1, keepdims=True)).reshape(-1, parts.shape[2])
    scale = within.std(axis=0) + 0.05 * parts.std(axis=(0, 1)) + 1e-4
    within = within / scale
    values, vectors = np.linalg.eigh(within.T @ within / len(within))
    matrix: Floats = vectors / np.sqrt(np.maximum(values, 0) + _SHRINKAGE) / scale[:, None]
    return matrix


def spread(rows: Floats) -> float:
    """The root mean square of the dot products of unit `rows`. Dividing by it gives views an equal say."""
    gram = rows.T @ rows if rows.shape[1] < len(rows) else rows @ rows.T
    return max(float(np.linalg.norm(gram)), 1.0) / len(rows)


def principal_axes(rows: Floats, *, count: int) -> Floats:
    """The `count` orthonormal directions, as columns, that best keep the dot products of `rows`."""
    values, vectors = np.linalg.eigh(rows @ rows.T)
    # Copies of one song span fewer directions than asked for. The rest are left as zeros.
    spanning = vectors[:, -count:] * (values[-count:] > 1e-4)
    return unit(spanning.T @ rows).T


def damping(rows: Floats) -> Floats:
    """The (n, n) matrix that plays down the directions in which unit `rows` differ from their neighbours.

    It is `whitening` again, across all views at once, with neighbours standing in for a class.
    """
    likeness = _likeness(rows, rows)
    songs, neighbours = np.nonzero(_nearest(likeness - hubness(rows, rows)) & (likeness > 0))
    differences = rows[songs] - rows[neighbours]
    values, vectors = np.linalg.eigh(differences.T @ differences)
    matrix: Floats = vectors / np.sqrt(1 + _DAMPING * values / (values.mean() + 1e-6))
    return matrix


def smoothed(rows: Floats, references: Floats, crowding: Floats) -> Floats:
    """Unit `rows`, each drawn towards its nearest references, which evens out the luck of the excerpts.

    `crowding` is the hubness of the references, so that hubs do not draw everything to themselves.
    """
    likeness = _likeness(rows, references)
    return unit(rows + (likeness * _nearest(likeness - crowding) * np.float32(_PULL)) @ references)


def hubness(rows: Floats, references: Floats) -> Floats:
    """How alike each row is to its nearest references. A song that is near everything is marked down."""
    likeness = _likeness(rows, references)
    crowding: Floats = likeness.mean(axis=1, where=_nearest(likeness))
    return _HUB_SHARE * crowding


def _likeness(rows: Floats, references: Floats) -> Floats:
    likeness = rows @ references.T
    return np.where(likeness < _SAME, np.maximum(likeness, 0), 0)


def _nearest(scores: Floats) -> NDArray[np.bool_]:
    """Marks the best of each row: `_NEIGHBOURS`, or fewer in a library too small to have that many alike."""
    count = min(_NEIGHBOURS, scores.shape[1] // 8 + 1)
    marks: NDArray[np.bool_] = scores >= np.partition(scores, -count, axis=1)[:, -count, None]
    return marks
