"""What speaks for a song being in a playlist, view by view. A song is never evidence for itself."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sidecut.taste import views
from sidecut.taste.rows import membership
from sidecut.taste.songs import Floats, Mask, Rows
from sidecut.taste.space import SongSpace
from sidecut.taste.views import Matrix

#: A playlist's share among like songs starts from its share of all, with the weight of this many songs.
_PRIOR_SONGS = 0.5
#: The first four tallied views also say how well they hold each playlist together. Artist and album give
#: their plain share too; year and terms, whether the song has any.
_WITH_SHARE = 2
_WITH_COHESION = 4


def _tallied(space: SongSpace) -> list[Matrix]:
    """Views without negative values, in which like songs can be counted."""
    return [
        space.artists.matrix,
        space.albums.matrix,
        space.years,
        space.term_words.matrix,
        space.terms.matrix,
        space.people.matrix,
        space.dated_artists,
        space.album_words.matrix,
        space.title_words.matrix,
        space.release_years,
    ]


def _averaged(space: SongSpace) -> list[Floats]:
    """Centred views, in which a song is compared with a playlist's mean."""
    return [space.artist_style, space.artist_spelling, space.sound, space.descriptors]


@dataclass(frozen=True, slots=True)
class Census:
    """The songs that are in some playlist, and their sum in each tallied view."""

    is_sorted: Mask
    totals: Sequence[Floats]


def take_census(space: SongSpace, is_sorted: Mask) -> Census:
    return Census(is_sorted, [is_sorted.astype(np.float32) @ view for view in _tallied(space)])


class StackerFeatures:
    """The tallies of some playlists, from which the features of any song are quick to read."""

    def __init__(self, space: SongSpace, playlists: Sequence[Rows], census: Census) -> None:
        members = membership(playlists, len(space))
        self._census = census
        self._labels = members.T.tocsr()
        self._sizes = np.array([len(rows) for rows in playlists], np.float32)
        self._base = (self._sizes + 0.5) / np.float32(census.is_sorted.sum() + 1)
        self._tallies = [(view, (members @ view).T.tocsr()) for view in _tallied(space)]
        self._sums = [(view, (members @ view).T) for view in _averaged(space)]
        self._cohesion = []
        for (view, inside), total in zip(self._tallies[:_WITH_COHESION], census.totals, strict=False):
            own = np.bincount(
                members.tocoo().row, views.squared_norms(view[members.indices]), minlength=len(playlists)
            )
            self._cohesion.append(self._lift(inside.power(2).sum(axis=0) - own, total @ inside - own, 3) - 1)

    def features(self, rows: Rows, scores: Floats, rivals: Floats) -> Floats:
        """Of shape (rows, playlists, features), each shifted and scaled to lie roughly within ±3.

        `scores` are the ridge's for these playlists, and `rivals` for every playlist, a row for each song.
        """
        labels = views.dense(self._labels[rows])
        found: list[Matrix] = [
            np.log(self._base) / 2 + 1.5,
            3 * scores,
            np.log(np.maximum(scores, 0) + 0.03) / 1.5 + 1.5,
            3 * rivals.max(axis=1, keepdims=True, initial=0),
            np.maximum(rivals, 0).sum(axis=1, keepdims=True) - 1,
            *self._cohesion,
        ]
        for place, ((view, inside), total) in enumerate(zip(self._tallies, self._census.totals, strict=True)):
            songs = view[rows]
            own = views.squared_norms(songs)[:, None]
            here = views.dense(songs @ inside) - own * labels
            anywhere = np.maximum((songs @ total)[:, None] - own * self._census.is_sorted[rows, None], 0)
            found.append(self._lift(here, anywhere, _PRIOR_SONGS))
            if place < _WITH_SHARE:
                found += [3 * here / (anywhere + _PRIOR_SONGS), 1 / (1 + anywhere)]
            elif place < _WITH_COHESION:
                found.append(own)
        for view, inside in self._sums:
            songs = view[rows]
            here = songs @ inside - views.squared_norms(songs)[:, None] * labels
            found.append(4 * here / (self._sizes - labels + 2))
        return np.moveaxis(np.array(np.broadcast_arrays(*found), np.float32), 0, -1)

    def _lift(self, here: Floats, anywhere: Floats, prior: float) -> Floats:
        """The log of how many times more than its due a playlist has of some songs."""
        lift = (np.maximum(here, 0) / self._base + prior) / (np.maximum(anywhere, 0) + prior)
        return views.dense(np.log(lift + 0.1))
