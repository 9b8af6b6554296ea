"""The songs nearest to one song."""

import numpy as np
from numpy.typing import NDArray

from sidecut.taste.songs import Floats, Rows
from sidecut.taste.space import SongSpace


def nearest(space: SongSpace, row: int, *, allowed: NDArray[np.bool_], count: int) -> tuple[Rows, Floats]:
    """The nearest songs by ear, each once, with their similarity. One that has no sound goes by its tags."""
    by_ear = space.analysed[row]
    scores = (space.sound_similarity if by_ear else space.similarity)(np.array([row]))[0]
    comparable = space.analysed if by_ear else scores > 0
    others = np.flatnonzero(allowed & comparable & (space.duplicate_groups != space.duplicate_groups[row]))
    found = space.without_duplicates(others[np.argsort(-scores[others], kind="stable")])[:count]
    return found, scores[found]
