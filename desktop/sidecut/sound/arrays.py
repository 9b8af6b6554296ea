"""The array type of this package, and the operations on it that several modules need."""

from functools import cache
from typing import cast

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Rows = NDArray[np.intp]

#: Every feature is measured on this many consecutive parts of a song. The parts give the within-song variance
#: that `metric.whitening` needs.
PARTS = 4


def unit(rows: Floats) -> Floats:
    """`rows` scaled to length 1 along the last axis. A row of zeros stays as it is."""
    lengths: Floats = np.linalg.norm(rows, axis=-1, keepdims=True)
    scaled: Floats = rows / lengths.clip(min=1e-12)
    return scaled


@cache
def dct_basis(size: int, count: int) -> Floats:
    """The first `count` vectors of the orthonormal DCT-II, as the columns of a (size, count) matrix.

    SciPy has this, but an analysis worker does not load SciPy.
    """
    basis = np.cos(np.pi / size * np.outer(np.arange(count), np.arange(size) + 0.5))
    return unit(basis.astype(np.float32)).T


@cache
def log_bands(size: int, step: float, low: float, high: float, count: int) -> Floats:
    """A (size, count) matrix that averages bins, `step` apart, in triangles centred from `low` to `high`."""
    centres = np.log(np.geomspace(low, high, count))
    places = np.log(np.maximum(np.arange(size) * step, 1e-9))
    weights = np.maximum(0, 1 - np.abs(places[:, None] - centres) / (centres[1] - centres[0]))
    bands: Floats = (weights / np.maximum(weights.sum(axis=0), 1e-9)).astype(np.float32)
    return bands


@cache
def even_bands(size: int, count: int) -> Floats:
    """A (size, count) matrix that averages neighbouring bins in `count` equal groups."""
    return np.repeat(np.eye(count, dtype=np.float32) / (size // count), size // count, axis=0)


def logarithm(strengths: Floats, *, floor: float) -> Floats:
    """Log compression: `log(strengths + floor)`, so that values well below `floor` hardly differ."""
    logs: Floats = np.log(strengths + floor)
    return logs


def in_parts(rows: Rows) -> Rows:
    """`rows` as a (PARTS, n) table, in order. A few are dropped or repeated to fill it."""
    count = max(len(rows) // PARTS, 1) * PARTS
    return rows[np.arange(count) * len(rows) // count].reshape(PARTS, -1)


def joined(*features: NDArray[np.floating]) -> Floats:
    """Features of any shape (PARTS, ...) as one (PARTS, n) table."""
    return cast(Floats, np.concatenate([each.reshape(PARTS, -1) for each in features], axis=1))
