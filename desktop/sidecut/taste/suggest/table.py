"""Methods that see each song as one vector, and work out every probability when they are fitted."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from sidecut.errors import SidecutError
from sidecut.taste import views
from sidecut.taste.rows import in_any, membership
from sidecut.taste.songs import Floats, Rows
from sidecut.taste.space import SongSpace
from sidecut.taste.suggest.edits import changes, unchanged
from sidecut.taste.suggest.method import NO_DISMISSALS, Fitted, Playlists, highest, without_dismissed

#: From the vectors and labels of the sorted songs, and the vectors of all, to the probabilities of all.
Learner = Callable[[Floats, Floats, Floats], Floats]


@dataclass(frozen=True, slots=True, eq=False)
class Table:
    method: "VectorMethod"
    space: SongSpace
    vectors: Floats
    playlists: Playlists
    chances: Floats  # a playlist's own members were learned from, so theirs flatter the model
    dismissed: Playlists
    exact: bool

    @property
    def senses(self) -> frozenset[str]:
        return frozenset({"term"} if self.method.words else ())

    def probabilities(self, rows: Rows) -> Floats:
        return without_dismissed(self, self.chances[rows], rows, self.playlists, self.dismissed)

    def shortlist(self, playlist_id: int, candidates: Rows) -> tuple[Rows, Floats]:
        index = list(self.playlists).index(playlist_id)
        candidates = candidates[self.chances[candidates, index] > 0]
        rows = candidates[highest(self.chances[candidates, index])]
        column = slice(index, index + 1)
        return rows, without_dismissed(self, self.chances[rows, column], rows, [playlist_id], self.dismissed)[
            :, 0
        ]

    def likeness(self, rows: Rows, columns: Rows) -> Floats:
        return self.vectors[rows] @ self.vectors[columns].T


@dataclass(frozen=True, slots=True)
class VectorMethod:
    label: str
    learn: Learner
    sound: bool = False
    words: bool = False

    def fit(
        self,
        space: SongSpace,
        playlists: Playlists,
        *,
        dismissed: Playlists = NO_DISMISSALS,
        previous: Fitted | None = None,
    ) -> Table:
        playlists, dismissed = {key: np.sort(members) for key, members in playlists.items()}, dict(dismissed)
        if isinstance(previous, Table) and previous.method is self and previous.space is space:
            same = unchanged(previous.playlists, playlists)
            if same and previous.exact:
                return replace(previous, dismissed=dismissed)
            if not same and _lightly_edited(previous.playlists, playlists):
                return replace(previous, playlists=playlists, dismissed=dismissed, exact=False)
        vectors = self._vectors(space)
        known = vectors.any(axis=1)
        taught = np.flatnonzero(in_any(playlists.values(), len(space)) & known)
        chances = np.zeros((len(space), len(playlists)), np.float32)
        if len(taught):
            labels = views.dense(membership(playlists.values(), len(space)).T.tocsr()[taught])
            chances[known] = self.learn(vectors[taught], labels, vectors[known]) * labels.any(axis=0)
        return Table(self, space, vectors, playlists, chances, dismissed, exact=True)

    def _vectors(self, space: SongSpace) -> Floats:
        ivectors, word_vectors = space.collection.ivectors, space.collection.word_vectors
        if self.sound and not ivectors.any():
            raise SidecutError("This method listens to the songs, and too few of them are analysed yet.")
        if self.words and not word_vectors.any():
            lack = "This method needs words for the songs: genre tags, or terms fetched online."
            raise SidecutError(space.collection.word_vectors_obstacle or lack)
        parts = [part for part, used in ((ivectors, self.sound), (word_vectors, self.words)) if used]
        return views.dense(views.unit_rows(np.hstack([views.centred(part) for part in parts])))


def _lightly_edited(before: Playlists, after: Playlists) -> bool:
    """Whether each playlist is still in its place and mostly the same, so the old answer will do for now."""
    return list(before) == list(after) and all(
        2 * len(changed) <= len(before[key]) for key, changed in changes(before, after).items()
    )
