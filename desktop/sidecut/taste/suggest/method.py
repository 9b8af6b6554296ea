"""What every way of suggesting songs offers."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from sidecut.taste.songs import Floats, Rows
from sidecut.taste.space import SongSpace
from sidecut.taste.views import Matrix

Mask = NDArray[np.bool_]

#: How many of a playlist's best candidates are ranked. The variety rules choose among these.
SHORTLIST = 1000
#: A dismissal divides the odds of a song just like it by one plus this.
_DISMISSAL = 4.0
#: Of a playlist's dismissals, a sample of this size teaches; every one of them is still never offered.
_DISMISSALS_LEARNED = 100
_NEGLIGIBLE = 0.005


class Fitted(Protocol):
    """What a method has learned about some playlists, which it knows by index. It never changes."""

    @property
    def exact(self) -> bool:
        """False for a quick answer to an edit. Fit again, with this as `previous`, to finish the job."""

    @property
    def senses(self) -> frozenset[str]:
        """What the model goes by, among "term", "artist", "year" and the descriptors' names."""

    def probabilities(self, rows: Rows) -> Floats:
        """The chance that each song belongs in each playlist, of shape (rows, playlists)."""

    def shortlist(self, index: int, candidates: Rows) -> tuple[Rows, Floats]:
        """The most promising of `candidates` for one playlist, in any order, with their probabilities.

        These are of being added, so they may allow for the playlists that a song is in already.
        """

    def likeness(self, rows: Rows, columns: Rows) -> Floats:
        """How alike songs are to this model, of shape (rows, columns); 1 for the same."""


class Method(Protocol):
    @property
    def label(self) -> str:
        """The method's name in the chooser."""

    def fit(
        self,
        space: SongSpace,
        playlists: Sequence[Rows],
        *,
        dismissed: Sequence[Rows] = (),
        previous: Fitted | None = None,
    ) -> Fitted:
        """Learn `playlists`. `dismissed` is empty, or holds the songs turned down for each playlist.

        `previous` is the last fit, which makes this one quick if it was on the same space.
        """


def membership(playlists: Sequence[Rows], songs: int) -> Matrix:
    """A sparse matrix of shape (playlists, songs) with 1 for each member."""
    ends = np.cumsum([0, *map(len, playlists)], dtype=np.int32)
    members = np.concatenate([np.zeros(0, np.int32), *playlists]).astype(np.int32)
    return sparse.csr_array((np.ones(len(members), np.float32), members, ends), (len(playlists), songs))


def in_any(playlists: Sequence[Rows], songs: int) -> Mask:
    found = np.zeros(songs, bool)
    for members in playlists:
        found[members] = True
    return found


def highest(scores: Floats) -> Rows:
    """The places of the `SHORTLIST` highest scores, in any order."""
    if len(scores) <= SHORTLIST:
        return np.arange(len(scores))
    return np.argpartition(-scores, SHORTLIST)[:SHORTLIST]


def sample(rows: Rows, count: int) -> Rows:
    """At most `count` of `rows`, in order: a random sample that is the same every time."""
    return (
        rows if len(rows) <= count else np.sort(np.random.default_rng(0).choice(rows, count, replace=False))
    )


def without_dismissed(fitted: Fitted, chances: Floats, rows: Rows, dismissed: Sequence[Rows]) -> Floats:
    """Lower `chances` (rows, playlists) in place: to 0 for dismissed songs, and somewhat for their like."""
    for column, refused in enumerate(dismissed):
        if len(refused):
            chance = chances[:, column]
            best = np.flatnonzero(chance > _NEGLIGIBLE)
            likeness = np.maximum(fitted.likeness(rows[best], sample(refused, _DISMISSALS_LEARNED)), 0)
            doubt = _DISMISSAL * np.linalg.norm(likeness**3, axis=1)
            chance[best] /= 1 + doubt * (1 - chance[best])
            chance[np.isin(rows, refused)] = 0
    return chances
