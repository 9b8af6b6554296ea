"""One short dense vector for each song, in which songs can be similar without sharing a single tag."""

from collections.abc import Collection

import numpy as np

from sidecut.taste import matrices
from sidecut.taste.rows import membership
from sidecut.taste.songs import Floats, Rows
from sidecut.taste.space import SongSpace

DIMENSIONS = 64
#: Not tuned. The hashed names hold an artist's or album's songs together when nothing else does.
WEIGHTS = {
    "context topics": 1.0,
    "sound": 1.0,
    "tagger": 0.4,
    "descriptors": 0.25,
    "within 10 years": 0.2,
    "hashed names": 0.1,
}
#: The share of a cosine that comes from the playlists. Tuned on five people's, with some of them withheld.
_PLAYLIST_SHARE = 0.5
#: The views through which a song takes after the playlists of other songs, and how much each counts.
_SHARED_VIEWS = {"credits": 2.0, "album": 1.0, "terms": 0.5}
_OWN_PLAYLISTS = 0.5  # how much those that hold the song itself count, beside all that
_RIDGE = 3.0


def points(space: SongSpace) -> Floats:
    """Unit rows of shape (songs, at most `DIMENSIONS`); zero for a song with neither sound nor tags."""
    return space.cached(_build)


def _build(space: SongSpace) -> Floats:
    return matrices.dense(matrices.unit_rows(matrices.truncated_svd(space.combined(WEIGHTS), DIMENSIONS)))


def playlist_profiles(space: SongSpace, playlists: Collection[Rows]) -> Floats:
    """Unit rows that are close for songs that the user files together, or would; empty without playlists.

    A song's playlists are predicted by ridge regression on `points`, and from the songs that share its
    artists, album and terms, so that a song in no playlist has a profile too.
    """
    if len(playlists := [rows for rows in playlists if len(rows) > 1]) < 2:
        return np.zeros((len(space), 0), np.float32)
    held = membership(playlists, len(space))
    # Sharing a long playlist says less than sharing a short one.
    held = matrices.unit_rows(matrices.scale_rows(held, held.sum(axis=1) ** -0.25).T.tocsr())
    own = matrices.truncated_svd(held, DIMENSIONS)
    filed = matrices.squared_norms(held) > 0
    own[filed] -= own[filed].mean(axis=0)
    known = points(space)[filed]
    gram = known.T @ known + _RIDGE * np.eye(known.shape[1], dtype=np.float32)
    profiles = _OWN_PLAYLISTS * own + points(space) @ np.linalg.solve(gram, known.T @ own[filed])
    for name, weight in _SHARED_VIEWS.items():
        view = space.view(name)
        # The 1 shrinks what is known from only a song or two.
        profiles += view @ matrices.scale_rows(view.T @ own, weight / (view.T @ filed + 1))
    return matrices.dense(matrices.unit_rows(profiles))


def blended(space: SongSpace, profiles: Floats) -> Floats:
    """Unit rows of `points` and `playlist_profiles` together."""
    parts = (1 - _PLAYLIST_SHARE, points(space)), (_PLAYLIST_SHARE, profiles)
    return matrices.dense(matrices.unit_rows(matrices.weighted_hstack(parts)))
