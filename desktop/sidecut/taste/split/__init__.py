"""Splitting a list of songs into two sides.

A method lays the songs out along an `Axis`, adjusted to the songs that the user has pinned to a side.
A `Splitter` cuts that line, and names the two sides.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from sidecut.errors import SidecutError, UsageError
from sidecut.taste.aspects import ASPECTS
from sidecut.taste.songs import Rows
from sidecut.taste.space import SongSpace
from sidecut.taste.split import default, kmeans, least_squares, naive_bayes, paper, scales, svm
from sidecut.taste.split.axis import Learner
from sidecut.taste.split.result import Split
from sidecut.taste.split.splitter import Splitter

__all__ = ["ASPECTS", "METHODS", "Method", "Split", "Splitter", "prepare"]


@dataclass(frozen=True, slots=True)
class Method:
    label: str
    learn: Learner


METHODS = {
    "default": Method("Sidecut (sound, words and tags)", default.learn),
    "kmeans": Method("Weighted k-means (Martinez and Studebaker)", partial(paper.learn, kmeans.fit)),
    "least-squares": Method(
        "Least squares (Martinez and Studebaker)", partial(paper.learn, least_squares.fit)
    ),
    "svm": Method("Gaussian SVM (Martinez and Studebaker)", partial(paper.learn, svm.fit)),
    "naive-bayes": Method("Naive Bayes (Martinez and Studebaker)", partial(paper.learn, naive_bayes.fit)),
}


def prepare(
    space: SongSpace,
    rows: Rows,
    *,
    playlists: Sequence[Rows],
    method: str = "default",
    aspect: str = "overall",
) -> Splitter:
    """Get ready to split the distinct songs `rows`, given the user's other `playlists`.

    `method` decides the overall split; every other aspect has one way of its own.
    """
    for kind, key, table in (("split method", method, METHODS), ("aspect", aspect, ASPECTS)):
        if key not in table:
            raise UsageError(f"There is no {kind} called {key!r}: choose from {', '.join(table)}.")
    if len(rows) < 2:
        raise SidecutError("It takes at least two songs to make a split.")
    if aspect == "overall":
        axis = METHODS[method].learn(space, playlists)(rows)
    elif aspect == "second":
        axis = default.learn(space, playlists, rank=1)(rows)
    elif aspect == "sound":
        axis = default.by_sound(space, rows)
    elif aspect == "words":
        axis = default.by_words(space, rows)
    else:
        axis = scales.axis(space, rows, aspect)
    return Splitter(space, rows, axis)
