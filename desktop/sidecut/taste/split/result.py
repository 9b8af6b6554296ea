"""A proposed split, as plain data that can pass between processes."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sidecut.taste.songs import Floats, Mask


@dataclass(frozen=True, slots=True)
class Split:
    """Two sides of a list of songs. Every array has one entry for each song, in the list's order."""

    positions: Floats  # -1 to 1; side 0 lies below the cut
    cut: float
    sides: NDArray[np.int8]  # 0 or 1
    doubtful: Mask
    names: tuple[str, str]
    explanation: str
    real: bool  # False when the songs show no real divide
    traits: tuple[tuple[str, str], ...]  # the kind and text of each `traits.Trait` that the names rest on
    clarity: float  # 0 to 1: how well the names tell the sides apart
    is_clear: bool  # whether the divide is real, and each name holds for most of its side
