"""What a split method provides: a line along which the songs lie."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from sidecut.taste.songs import Floats, Rows
from sidecut.taste.space import SongSpace
from sidecut.taste.split.pairs import Reals

#: From an index into the songs being split to its side, 0 or 1.
Pins = Mapping[int, int]


@dataclass(frozen=True, slots=True)
class Axis:
    """`place` gives each song's distance from the natural cut, in any unit: negative for side 0."""

    place: Callable[[Pins], Reals]
    real: bool  # whether the songs fall into two groups at all
    traits: tuple[str, ...] = ()  # the kinds of `naming.Trait` that should lead the sides' names


#: Learns from the user's other playlists, and returns what lays out any list of songs.
Learner = Callable[[SongSpace, Sequence[Rows]], Callable[[Rows], Axis]]

#: The share of the variance that a cut explains is 0.64 for one bell curve and 0.75 for an even spread.
_TWO_GROUPS = 0.78
#: The variance of what a pin says about its song's place. Tuned on simulated drags.
_PIN_NOISE = 0.05
_PULLING_PINS = 300
_STRAYS = 0.04  # of the songs


def natural_gap(scores: Reals) -> tuple[float, bool]:
    """The cut that leaves the least variance within the sides (Otsu's), and whether it parts two groups."""
    if not np.ptp(scores):
        return float(scores[0]), False
    ordered = np.sort(scores)
    below = np.arange(1, len(scores))
    between = np.cumsum(ordered - scores.mean())[:-1] ** 2 / (below * below[::-1])
    # A stray song or two is not a side, if the songs can be parted anywhere else.
    ample = (np.minimum(below, below[::-1]) > _STRAYS * len(scores) + 1) & (np.diff(ordered) > 0)
    best = np.where(ample, between, -1).argmax() if ample.any() else between.argmax()
    return float(ordered[best : best + 2].mean()), bool(between[best] / scores.var() > _TWO_GROUPS)


def pinned(pins: Pins) -> tuple[Rows, Reals]:
    """The indices of the pinned songs, and -1 or 1 for the side of each."""
    indices = sorted(pins)
    return np.array(indices, np.intp), np.array([2.0 * pins[index] - 1 for index in indices])


def following_pins(scores: Reals, alike: Callable[[Rows], Floats]) -> Callable[[Pins], Reals]:
    """Let each pin pull the songs that are like it, by Gaussian process regression around `scores`.

    `alike` gives every song's likeness to some of them. Since `scores` stay the prior, sides never swap.
    """
    scores = scores / (np.abs(scores).mean() or 1)

    def place(pins: Pins) -> Reals:
        if not pins:
            return scores
        indices, sides = pinned(dict(sorted(pins.items())[:: 1 + len(pins) // _PULLING_PINS]))
        near = alike(indices).astype(float)
        near /= near[indices].diagonal().mean() or 1
        # A song dragged from deep inside a side is likely an exception, and must not bring the side along.
        depths = (-sides * scores[indices]).clip(0)
        noise = np.diag(_PIN_NOISE + depths**2 / 2)
        wanted = (1 - sides * scores[indices]).clip(0) * sides
        return np.asarray(scores + near @ np.linalg.solve(near[indices] + noise, wanted))

    return place
