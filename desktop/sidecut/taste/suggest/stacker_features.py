"""The stacker's input: for a song and a playlist, the ridge's score and what each view says by itself.

Every feature is leave-one-out: a member's own contribution is subtracted from its playlist's sums.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from sidecut.taste import matrices
from sidecut.taste.matrices import Matrix
from sidecut.taste.rows import membership
from sidecut.taste.songs import Floats, Mask, Rows
from sidecut.taste.space import SongSpace

# The stacker learns its own weights, so the views are only named here.
#: These also give the playlist's plain share of the similar songs, and how few of those there are.
_WITH_SHARE = ("artist", "album")
#: These also give whether the song has any value in the view.
_WITH_PRESENCE = ("year", "term words")
#: These also give the playlist's cohesion: the lift of its own members.
_WITH_COHESION = _WITH_SHARE + _WITH_PRESENCE
#: Sparse views without negative values, in which similar songs can be counted. Each gives a lift.
COUNTED_VIEWS = (
    *_WITH_COHESION,
    "terms",
    "credits",
    "artist by period",
    "album words",
    "title words",
    "exact year",
)
#: Dense, centred views. Each gives the song's dot product with the playlist's mean.
AVERAGED_VIEWS = ("artist topics", "artist language", "title topics", "sound", "tagger", "descriptors")

#: Additive smoothing: a playlist's share of similar songs starts from its share of all, with this weight.
_PRIOR_SONGS = 0.5


@dataclass(frozen=True, slots=True)
class SortedSongs:
    """The songs that are in some playlist, and their column sums in each of `COUNTED_VIEWS`."""

    mask: Mask
    totals: Mapping[str, Floats]

    @classmethod
    def of(cls, space: SongSpace, mask: Mask) -> Self:
        return cls(mask, {name: mask.astype(np.float32) @ space.view(name) for name in COUNTED_VIEWS})


class StackerFeatures:
    """The column sums of some playlists, from which the features of any song are quick to compute."""

    def __init__(self, space: SongSpace, playlists: Collection[Rows], sorted_songs: SortedSongs) -> None:
        members = membership(playlists, len(space))
        self._space, self._sorted = space, sorted_songs
        self._labels = members.T.tocsr()
        self._sizes = np.array([len(rows) for rows in playlists], np.float32)
        self._base_rates = (self._sizes + 0.5) / np.float32(sorted_songs.mask.sum() + 1)
        self._counts = {name: (members @ space.view(name)).T.tocsr() for name in COUNTED_VIEWS}
        self._sums = {name: (members @ space.view(name)).T for name in AVERAGED_VIEWS}
        self._cohesion = []
        for name in _WITH_COHESION:
            counts, total = self._counts[name], sorted_songs.totals[name]
            squares = matrices.squared_norms(space.view(name)[members.indices])
            own = np.bincount(members.tocoo().row, squares, minlength=len(playlists))
            self._cohesion.append(
                self._log_lift(counts.power(2).sum(axis=0) - own, total @ counts - own, 3) - 1
            )

    def features(self, rows: Rows, scores: Floats, all_scores: Floats) -> Floats:
        """Of shape (rows, playlists, features), each shifted and scaled to lie roughly within ±3.

        `scores` are the ridge's, of shape (rows, playlists). `all_scores` has a column for every playlist.
        """
        labels = matrices.dense(self._labels[rows])
        found: list[Matrix] = [
            np.log(self._base_rates) / 2 + 1.5,
            3 * scores,
            np.log(np.maximum(scores, 0) + 0.03) / 1.5 + 1.5,
            3 * all_scores.max(axis=1, keepdims=True, initial=0),
            np.maximum(all_scores, 0).sum(axis=1, keepdims=True) - 1,
            *self._cohesion,
        ]
        is_sorted = self._sorted.mask[rows, None]
        for name, counts in self._counts.items():
            songs = self._space.view(name)[rows]
            own = matrices.squared_norms(songs)[:, None]
            here = matrices.dense(songs @ counts) - own * labels
            anywhere = np.maximum((songs @ self._sorted.totals[name])[:, None] - own * is_sorted, 0)
            found.append(self._log_lift(here, anywhere, _PRIOR_SONGS))
            if name in _WITH_SHARE:
                found += [3 * here / (anywhere + _PRIOR_SONGS), 1 / (1 + anywhere)]
            if name in _WITH_PRESENCE:
                found.append(own)
        for name, sums in self._sums.items():
            songs = self._space.view(name)[rows]
            here = songs @ sums - matrices.squared_norms(songs)[:, None] * labels
            found.append(4 * here / (self._sizes - labels + 2))
        return np.moveaxis(np.array(np.broadcast_arrays(*found), np.float32), 0, -1)

    def _log_lift(self, here: Floats, anywhere: Floats, prior: float) -> Floats:
        """Lift is a playlist's count of some songs, over the count that its size alone predicts."""
        lift = (np.maximum(here, 0) / self._base_rates + prior) / (np.maximum(anywhere, 0) + prior)
        return matrices.dense(np.log(lift + 0.1))
