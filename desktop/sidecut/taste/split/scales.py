"""Splits along one plain scale: energy, tempo or era."""

import numpy as np

from sidecut.errors import SidecutError
from sidecut.taste.songs import DESCRIPTORS, Rows
from sidecut.taste.space import SongSpace
from sidecut.taste.split.axis import Axis, natural_gap
from sidecut.taste.split.pairs import Reals

_ENERGY = ("loudness", "brightness", "pulse")


def axis(space: SongSpace, rows: Rows, aspect: str) -> Axis:
    """Low values go to side 0, and unknown ones to the cut. A pin moves no other song: a year is a year."""
    values, traits = _measure(space, rows, aspect)
    known = np.isfinite(values)
    if not known.any():
        reason = "has a year" if aspect == "era" else f"has a known {aspect} yet"
        raise SidecutError(f"None of these songs {reason}.")
    # One mistagged year must not become a side of its own.
    bounded = values[known].clip(*np.quantile(values[known], [0.03, 0.97], method="nearest"))
    cut, real = natural_gap(bounded)
    scores = np.zeros(len(rows))
    scores[known] = bounded - cut
    return Axis(lambda _pins: scores, real, traits)


def _measure(space: SongSpace, rows: Rows, aspect: str) -> tuple[Reals, tuple[str, ...]]:
    descriptors = space.collection.descriptors[rows].astype(float)
    if aspect == "era":
        return space.year_numbers[rows].astype(float), ("year",)
    if aspect == "tempo":
        return descriptors[:, DESCRIPTORS.index("tempo")], ("tempo",)
    columns = [DESCRIPTORS.index(name) for name in _ENERGY]
    energy = space.descriptor_scores[rows][:, columns].mean(axis=1, dtype=float)
    return np.where(np.isfinite(descriptors[:, columns[0]]), energy, np.nan), _ENERGY
