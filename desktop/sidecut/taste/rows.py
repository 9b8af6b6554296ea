"""Sets of songs, given as arrays of their rows."""

from collections.abc import Collection, Iterable

import numpy as np
from scipy import sparse

from sidecut.taste.matrices import Matrix
from sidecut.taste.songs import Mask, Rows


def membership(playlists: Collection[Rows], songs: int) -> Matrix:
    """A sparse matrix of shape (playlists, songs) with 1 for each member."""
    ends = np.cumsum([0, *map(len, playlists)], dtype=np.int32)
    members = np.concatenate([np.zeros(0, np.int32), *playlists]).astype(np.int32)
    return sparse.csr_array((np.ones(len(members), np.float32), members, ends), (len(playlists), songs))


def in_any(playlists: Iterable[Rows], songs: int) -> Mask:
    """For each of the library's `songs`, whether one of `playlists` holds it."""
    found = np.zeros(songs, bool)
    for members in playlists:
        found[members] = True
    return found


def sample(rows: Rows, count: int) -> Rows:
    """At most `count` of `rows`, in order: a random sample that is the same every time."""
    return (
        rows if len(rows) <= count else np.sort(np.random.default_rng(0).choice(rows, count, replace=False))
    )
