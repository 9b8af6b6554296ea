"""Methods that see each song as one vector, and compute every probability when they are fitted."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from sidecut.errors import SidecutError
from sidecut.taste import matrices
from sidecut.taste.rows import in_any, membership
from sidecut.taste.songs import Floats, Rows
from sidecut.taste.space import SongSpace
from sidecut.taste.suggest.edits import changes, unchanged
from sidecut.taste.suggest.method import NO_DISMISSALS, Fitted, Playlists, apply_dismissals, highest

#: From training vectors (n, columns), their labels (n, playlists) and all vectors, to all probabilities.
Learner = Callable[[Floats, Floats, Floats], Floats]


@dataclass(frozen=True, slots=True, eq=False)
class FittedVectors:
    method: "VectorMethod"
    space: SongSpace
    vectors: Floats
    playlists: Playlists
    predicted: Floats  # (songs, playlists). Members were trained on, so theirs are optimistic.
    dismissed: Playlists
    exact: bool

    @property
    def trait_kinds(self) -> frozenset[str]:
        return frozenset({"term"} if self.method.words else ())

    def probabilities(self, rows: Rows) -> Floats:
        return apply_dismissals(self, self.predicted[rows], rows, self.playlists)

    def shortlist(self, playlist_id: int, candidates: Rows) -> tuple[Rows, Floats]:
        index = list(self.playlists).index(playlist_id)
        candidates = candidates[self.predicted[candidates, index] > 0]
        rows = candidates[highest(self.predicted[candidates, index])]
        column = slice(index, index + 1)
        return rows, apply_dismissals(self, self.predicted[rows, column], rows, [playlist_id])[:, 0]

    def similarity(self, rows: Rows, columns: Rows) -> Floats:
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
    ) -> FittedVectors:
        playlists, dismissed = {key: np.sort(members) for key, members in playlists.items()}, dict(dismissed)
        if isinstance(previous, FittedVectors) and previous.method is self and previous.space is space:
            same = unchanged(previous.playlists, playlists)
            if same and previous.exact:
                return replace(previous, dismissed=dismissed)
            if not same and _lightly_edited(previous.playlists, playlists):
                return replace(previous, playlists=playlists, dismissed=dismissed, exact=False)
        vectors = self._vectors(space)
        known = vectors.any(axis=1)
        training = np.flatnonzero(in_any(playlists.values(), len(space)) & known)
        probabilities = np.zeros((len(space), len(playlists)), np.float32)
        if len(training):
            labels = matrices.dense(membership(playlists.values(), len(space)).T.tocsr()[training])
            probabilities[known] = self.learn(vectors[training], labels, vectors[known]) * labels.any(axis=0)
        return FittedVectors(self, space, vectors, playlists, probabilities, dismissed, exact=True)

    def _vectors(self, space: SongSpace) -> Floats:
        ivectors, word_vectors = space.collection.ivectors, space.collection.word_vectors
        if self.sound and not ivectors.any():
            raise SidecutError("This method listens to the songs, and too few of them are analysed yet.")
        if self.words and not word_vectors.any():
            lack = "This method needs words for the songs: genre tags, or terms fetched online."
            raise SidecutError(space.collection.word_vectors_obstacle or lack)
        parts = [part for part, used in ((ivectors, self.sound), (word_vectors, self.words)) if used]
        return matrices.dense(matrices.unit_rows(np.hstack([matrices.centred(part) for part in parts])))


def _lightly_edited(before: Playlists, after: Playlists) -> bool:
    """Whether each playlist is in the same column and mostly unchanged, so the old fit will do for now."""
    return list(before) == list(after) and all(
        2 * len(changed) <= len(before[key]) for key, changed in changes(before, after).items()
    )
