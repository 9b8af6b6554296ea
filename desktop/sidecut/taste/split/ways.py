"""Other ways to cut a list that has no one clear divide."""

import contextlib
from collections.abc import Callable

import numpy as np

from sidecut.errors import SidecutError
from sidecut.taste.aspects import ASPECTS
from sidecut.taste.split.result import Split
from sidecut.taste.traits import MIN_STRENGTH

_MOST = 3
#: Two cuts are one when they agree on this share of the songs.
_SAME = 0.8
_SMALLEST_SIDE = 0.1


def ways(split_by: Callable[[str], Split]) -> dict[str, Split]:
    """By aspect, the overall split and up to two others that are best named. Empty if the first is clear."""
    found = {"overall": split_by("overall")}
    if found["overall"].is_clear:
        return {}
    others = {}
    for aspect in list(ASPECTS)[1:]:
        with contextlib.suppress(SidecutError):  # these songs may have no years, or no sound
            others[aspect] = split_by(aspect)
    for aspect, split in sorted(others.items(), key=lambda pair: -pair[1].clarity):
        is_worthwhile = (
            split.clarity >= MIN_STRENGTH and abs(split.sides.mean() - 0.5) <= 0.5 - _SMALLEST_SIDE
        )
        if is_worthwhile and len(found) < _MOST and not any(_alike(split, each) for each in found.values()):
            found[aspect] = split
    return found if len(found) > 1 else {}


def _alike(one: Split, other: Split) -> bool:
    agreement = np.mean(one.sides == other.sides)
    return bool(max(agreement, 1 - agreement) >= _SAME) or set(one.names) == set(other.names)
