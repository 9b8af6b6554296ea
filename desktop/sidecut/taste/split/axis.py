"""The interface of a split method, which gives each song a score on one axis, and the steps methods share."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from sidecut.taste.songs import Doubles, Floats, Mask, Rows
from sidecut.taste.space import SongSpace

#: From an index into the songs being split to its side, 0 or 1.
Pins = Mapping[int, int]


@dataclass(frozen=True, slots=True)
class Axis:
    """`scores` gives each song's distance from the natural cut, in any unit: negative for side 0."""

    scores: Callable[[Pins], Doubles]
    real: bool  # whether the songs fall into two groups at all
    traits: tuple[str, ...] = ()  # the kinds of `traits.Trait` that should lead the sides' names


#: Learns from the user's other playlists, and returns what lays out any list of songs.
Learner = Callable[[SongSpace, Sequence[Rows]], Callable[[Rows], Axis]]

#: Two groups are real when the cut explains this share of the variance. It explains 0.64 of one normal
#: distribution, and 0.75 of a uniform one.
_TWO_GROUPS = 0.78
#: The variance of a pin, taken as an observation of its song's score. Tuned on simulated drags.
_PIN_NOISE = 0.05
_MOST_PINS = 300  # of more, a sample moves the other songs
_OUTLIERS = 0.04  # this share of the songs is too small for a side
_FOLLOWS = 0.6  # the difference between the sides' shares


def otsu_threshold(scores: Doubles) -> tuple[float, bool]:
    """The natural cut, which leaves the least variance within the sides, and whether it parts two groups."""
    if not np.ptp(scores):
        return float(scores[0]), False
    ordered = np.sort(scores)
    below = np.arange(1, len(scores))
    between = np.cumsum(ordered - scores.mean())[:-1] ** 2 / (below * below[::-1])
    # An outlier or two is not a side, if the songs can be parted anywhere else.
    large_enough = (np.minimum(below, below[::-1]) > _OUTLIERS * len(scores) + 1) & (np.diff(ordered) > 0)
    best = np.where(large_enough, between, -1).argmax() if large_enough.any() else between.argmax()
    return float(ordered[best : best + 2].mean()), bool(between[best] / scores.var() > _TWO_GROUPS)


def follows(sides: Mask, mark: Mask) -> bool:
    """Whether the sides are, by and large, the songs with `mark` and those without."""
    return bool(sides.any() and not sides.all() and abs(mark[sides].mean() - mark[~sides].mean()) > _FOLLOWS)


def pinned(pins: Pins) -> tuple[Rows, Doubles]:
    """The indices of the pinned songs, and -1 or 1 for the side of each."""
    indices = sorted(pins)
    return np.array(indices, np.intp), np.array([2.0 * pins[index] - 1 for index in indices])


def with_pins(scores: Doubles, similar_to: Callable[[Rows], Floats]) -> Callable[[Pins], Doubles]:
    """Gaussian process regression on the pins, with `scores` as prior mean, so that similar songs follow.

    `similar_to` gives every song's similarity to some of them. With a fixed prior, the sides never swap.
    """
    scores = scores / (np.abs(scores).mean() or 1)

    def scores_for(pins: Pins) -> Doubles:
        if not pins:
            return scores
        indices, sides = pinned(dict(sorted(pins.items())[:: 1 + len(pins) // _MOST_PINS]))
        near = similar_to(indices).astype(float)
        near /= near[indices].diagonal().mean() or 1
        # A song dragged from deep inside a side is likely an exception, and must not bring the side along.
        depths = (-sides * scores[indices]).clip(0)
        noise = np.diag(_PIN_NOISE + depths**2 / 2)
        wanted = (1 - sides * scores[indices]).clip(0) * sides
        return np.asarray(scores + near @ np.linalg.solve(near[indices] + noise, wanted))

    return scores_for
