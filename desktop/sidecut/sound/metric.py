"""Unsupervised metric learning: the steps that make the dot product of two songs their similarity."""

import numpy as np
from numpy.typing import NDArray

from sidecut.sound.arrays import Floats, unit

# Tuned on the Emotify clips and the Debian game soundtracks together.
_SHRINKAGE = 0.1
_NEIGHBOURS = 10
_NEIGHBOUR_WHITENING = 0.5
_SMOOTHING = 0.3
_HUB_SHARE = 0.5
# Rows as alike as this are the song itself, among the references.
_SAME = 0.999


def whitening(parts: Floats) -> Floats:
    """For a feature of shape (songs, parts, n), the (n, n) matrix that whitens its variation within a song.

    What changes between the verses of one song says little about whether two songs are alike. This is
    within-class covariance normalisation with each song as a class, so it needs no labels.
    """
    within = (parts - parts.mean(axis=1, keepdims=True)).reshape(-1, parts.shape[2])
    scale = within.std(axis=0) + 0.05 * parts.std(axis=(0, 1)) + 1e-4
    within = within / scale
    values, vectors = np.linalg.eigh(within.T @ within / len(within))
    matrix: Floats = vectors / np.sqrt(np.maximum(values, 0) + _SHRINKAGE) / scale[:, None]
    return matrix


def rms_similarity(rows: Floats) -> float:
    """The root mean square of the dot products of unit `rows`. Dividing by it weighs features equally."""
    gram = rows.T @ rows if rows.shape[1] < len(rows) else rows @ rows.T
    return max(float(np.linalg.norm(gram)), 1.0) / len(rows)


def principal_axes(rows: Floats, *, count: int) -> Floats:
    """Uncentred PCA: the `count` orthonormal directions, as columns, that best keep the dot products."""
    values, vectors = np.linalg.eigh(rows @ rows.T)
    # Copies of one song span fewer directions than asked for. The rest are left as zeros.
    spanning = vectors[:, -count:] * (values[-count:] > 1e-4)
    return unit(spanning.T @ rows).T


def neighbour_whitening(rows: Floats) -> Floats:
    """The (n, n) matrix that shrinks the directions in which unit `rows` differ from their neighbours.

    It is `whitening` again, across all features at once, with neighbours standing in for a class.
    """
    similarity = _similarity(rows, rows)
    songs, neighbours = np.nonzero(_nearest(similarity - hubness(rows, rows)) & (similarity > 0))
    differences = rows[songs] - rows[neighbours]
    values, vectors = np.linalg.eigh(differences.T @ differences)
    matrix: Floats = vectors / np.sqrt(1 + _NEIGHBOUR_WHITENING * values / (values.mean() + 1e-6))
    return matrix


def smoothed(rows: Floats, references: Floats, reference_hubness: Floats) -> Floats:
    """Unit `rows`, each moved towards its nearest references, which lessens the noise of sampling excerpts.

    `reference_hubness` is subtracted when neighbours are chosen, so that hubs do not attract every song.
    """
    similarity = _similarity(rows, references)
    return unit(
        rows + (similarity * _nearest(similarity - reference_hubness) * np.float32(_SMOOTHING)) @ references
    )


def hubness(rows: Floats, references: Floats) -> Floats:
    """A share of each row's mean similarity to its nearest references: high for a song near everything."""
    similarity = _similarity(rows, references)
    mean: Floats = similarity.mean(axis=1, where=_nearest(similarity))
    return _HUB_SHARE * mean


def _similarity(rows: Floats, references: Floats) -> Floats:
    similarity = rows @ references.T
    return np.where(similarity < _SAME, np.maximum(similarity, 0), 0)


def _nearest(scores: Floats) -> NDArray[np.bool_]:
    """Marks the best of each row: `_NEIGHBOURS`, or fewer in a library too small to have that many alike."""
    count = min(_NEIGHBOURS, scores.shape[1] // 8 + 1)
    marks: NDArray[np.bool_] = scores >= np.partition(scores, -count, axis=1)[:, -count, None]
    return marks
