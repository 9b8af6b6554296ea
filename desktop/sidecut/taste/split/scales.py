"""Splits along one plain scale: energy, tempo or era."""

import numpy as np

from sidecut.errors import SidecutError
from sidecut.taste.songs import DESCRIPTORS, Doubles, Rows
from sidecut.taste.space import SongSpace
from sidecut.taste.split.axis import Axis, otsu_threshold

_ENERGY = ("loudness", "brightness", "pulse")


def axis(space: SongSpace, rows: Rows, aspect: str) -> Axis:
    """Low values go to side 0, and unknown ones to the cut. A pin moves no other song."""
    values, traits = _measure(space, rows, aspect)
    known = np.isfinite(values)
    if not known.any():
        reason = "has a year" if aspect == "era" else f"has a known {aspect} yet"
        raise SidecutError(f"None of these songs {reason}.")
    # One mistagged year must not become a side of its own.
    bounded = values[known].clip(*np.quantile(values[known], [0.03, 0.97], method="nearest"))
    cut, real = otsu_threshold(bounded)
    scores = np.zeros(len(rows))
    scores[known] = bounded - cut
    return Axis(lambda _pins: scores, real, traits)


def _measure(space: SongSpace, rows: Rows, aspect: str) -> tuple[Doubles, tuple[str, ...]]:
    descriptors = space.collection.descriptors[rows].astype(float)
    if aspect == "era":
        return space.years[rows].astype(float), ("year",)
    if aspect == "tempo":
        return descriptors[:, DESCRIPTORS.index("tempo")], ("tempo",)
    columns = [DESCRIPTORS.index(name) for name in _ENERGY]
    energy = space.descriptor_scores[rows][:, columns].mean(axis=1, dtype=float)
    return np.where(np.isfinite(descriptors[:, columns[0]]), energy, np.nan), _ENERGY
