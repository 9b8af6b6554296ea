"""Many views of a song to one vector, whose dot product with another is their similarity by ear."""

import numpy as np

from sidecut.sound.arrays import Floats, unit

# Tuned on the Emotify clips and the Debian game soundtracks together. Each can be halved or doubled.
_SHRINKAGE = 0.1
_COMPANIONS = 5
_PULL = 0.25
_CROWD = 10
_HUB_SHARE = 0.6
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


def principal_axes(rows: Floats, *, most: int) -> Floats:
    """The (n, at most `most`) orthonormal directions that best keep the dot products of `rows`."""
    _, vectors = np.linalg.eigh(rows @ rows.T)
    return unit(vectors[:, ::-1][:, :most].T @ rows).T


def smoothed(rows: Floats, references: Floats) -> Floats:
    """Unit `rows`, each drawn towards its nearest references, which evens out the luck of the excerpts."""
    likeness = _likeness(rows, references)
    bar = _nearest(likeness, _COMPANIONS)[:, :1]
    return unit(rows + _PULL * np.where(likeness >= bar, likeness, 0) @ references)


def hubness(rows: Floats, references: Floats) -> Floats:
    """How alike each row is to its nearest references. A song that is near everything is marked down."""
    crowding: Floats = _nearest(_likeness(rows, references), _CROWD).mean(axis=1)
    return _HUB_SHARE * crowding


def _likeness(rows: Floats, references: Floats) -> Floats:
    likeness = rows @ references.T
    return np.where(likeness < _SAME, np.maximum(likeness, 0), 0)


def _nearest(likeness: Floats, count: int) -> Floats:
    """The `count` largest of each row, the least of them first."""
    first = max(likeness.shape[1] - count, 0)
    return np.partition(likeness, first, axis=1)[:, first:]
