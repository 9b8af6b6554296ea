"""The interface of a suggestion method, and the steps that all methods share."""

from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Protocol

import numpy as np

from sidecut.taste.rows import sample
from sidecut.taste.songs import Floats, Rows
from sidecut.taste.space import SongSpace

#: The rows of some songs for each playlist, by the playlist's id.
Playlists = Mapping[int, Rows]
NO_DISMISSALS: Playlists = MappingProxyType({})

#: How many of a playlist's best candidates are ranked. The variety rules choose among these.
SHORTLIST = 1000
#: A dismissal divides the odds of an identical song by one plus this.
_DISMISSAL_PENALTY = 4.0
#: At most this many of a playlist's dismissals lower similar songs. None of them is ever offered again.
_DISMISSALS_LEARNED = 100
#: Probabilities below this are not worth lowering.
_NEGLIGIBLE = 0.005


class Fitted(Protocol):
    """What a method has learned about some playlists. It never changes."""

    @property
    def playlists(self) -> Playlists:
        """What it was fitted on, each in ascending rows. Their order is that of the columns of results."""

    @property
    def dismissed(self) -> Playlists:
        """The songs turned down for any of them."""

    @property
    def exact(self) -> bool:
        """False for an approximate update after an edit. Fitting again, with this as `previous`, is exact."""

    @property
    def trait_kinds(self) -> frozenset[str]:
        """The kinds of `traits.Trait` that the model reads, and that a reason may therefore cite."""

    def probabilities(self, rows: Rows) -> Floats:
        """The probability that each song belongs in each playlist, of shape (rows, playlists)."""

    def shortlist(self, playlist_id: int, candidates: Rows) -> tuple[Rows, Floats]:
        """The most promising of `candidates` for one playlist, in any order, with their probabilities.

        Unlike `probabilities`, these may take account of the playlists that a song is in already.
        """

    def similarity(self, rows: Rows, columns: Rows) -> Floats:
        """The model's own similarity of songs, of shape (rows, columns); 1 for the same."""


class Method(Protocol):
    @property
    def label(self) -> str:
        """The method's name in the chooser."""

    @property
    def words(self) -> bool:
        """Whether it reads the word vectors."""

    def fit(
        self,
        space: SongSpace,
        playlists: Playlists,
        *,
        dismissed: Playlists = NO_DISMISSALS,
        previous: Fitted | None = None,
    ) -> Fitted:
        """Learn `playlists`. `dismissed` holds the songs turned down for any of them.

        `previous` is the last fit, which makes this one quick if it was on the same space.
        """


def highest(scores: Floats) -> Rows:
    """The indices of the `SHORTLIST` highest scores, in any order."""
    if len(scores) <= SHORTLIST:
        return np.arange(len(scores))
    return np.argpartition(-scores, SHORTLIST)[:SHORTLIST]


def apply_dismissals(
    fitted: Fitted, probabilities: Floats, rows: Rows, playlist_ids: Iterable[int]
) -> Floats:
    """Lower `probabilities` (rows, playlist_ids) in place: dismissed songs to 0, similar ones less."""
    for column, playlist_id in zip(probabilities.T, playlist_ids, strict=True):
        if len(dismissed := fitted.dismissed.get(playlist_id, rows[:0])):
            best = np.flatnonzero(column > _NEGLIGIBLE)
            similarity = np.maximum(fitted.similarity(rows[best], sample(dismissed, _DISMISSALS_LEARNED)), 0)
            penalty = _DISMISSAL_PENALTY * np.linalg.norm(similarity**3, axis=1)
            column[best] /= 1 + penalty * (1 - column[best])
            column[np.isin(rows, dismissed)] = 0
    return probabilities
