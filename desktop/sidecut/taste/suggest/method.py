"""What every way of suggesting songs offers."""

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
#: A dismissal divides the odds of a song just like it by one plus this.
_DISMISSAL = 4.0
#: Of a playlist's dismissals, a sample of this size teaches; every one of them is still never offered.
_DISMISSALS_LEARNED = 100
_NEGLIGIBLE = 0.005


class Fitted(Protocol):
    """What a method has learned about some playlists. It never changes."""

    @property
    def playlists(self) -> Playlists:
        """What it was fitted on, each in ascending rows. Their order is that of the columns of results."""

    @property
    def exact(self) -> bool:
        """False for a quick answer to an edit. Fit again, with this as `previous`, to finish the job."""

    @property
    def senses(self) -> frozenset[str]:
        """What the model goes by, among "term", "artist", "year" and the descriptors' names."""

    def probabilities(self, rows: Rows) -> Floats:
        """The chance that each song belongs in each playlist, of shape (rows, playlists)."""

    def shortlist(self, playlist_id: int, candidates: Rows) -> tuple[Rows, Floats]:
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
        playlists: Playlists,
        *,
        dismissed: Playlists = NO_DISMISSALS,
        previous: Fitted | None = None,
    ) -> Fitted:
        """Learn `playlists`. `dismissed` holds the songs turned down for any of them.

        `previous` is the last fit, which makes this one quick if it was on the same space.
        """


def highest(scores: Floats) -> Rows:
    """The places of the `SHORTLIST` highest scores, in any order."""
    if len(scores) <= SHORTLIST:
        return np.arange(len(scores))
    return np.argpartition(-scores, SHORTLIST)[:SHORTLIST]


def without_dismissed(
    fitted: Fitted, chances: Floats, rows: Rows, ids: Iterable[int], dismissed: Playlists
) -> Floats:
    """Lower `chances` (rows, ids) in place: to 0 for dismissed songs, and somewhat for their like."""
    for chance, playlist_id in zip(chances.T, ids, strict=True):
        if len(refused := dismissed.get(playlist_id, rows[:0])):
            best = np.flatnonzero(chance > _NEGLIGIBLE)
            likeness = np.maximum(fitted.likeness(rows[best], sample(refused, _DISMISSALS_LEARNED)), 0)
            doubt = _DISMISSAL * np.linalg.norm(likeness**3, axis=1)
            chance[best] /= 1 + doubt * (1 - chance[best])
            chance[np.isin(rows, refused)] = 0
    return chances
