"""What changed in the playlists between two fits."""

import numpy as np

from sidecut.taste.songs import Rows
from sidecut.taste.suggest.method import Playlists

_EMPTY = np.zeros(0, np.intp)


def unchanged(before: Playlists, after: Playlists) -> bool:
    """Whether these are the same playlists, in the same order, with the same songs."""
    return list(before) == list(after) and all(map(np.array_equal, before.values(), after.values()))


def changes(before: Playlists, after: Playlists) -> dict[int, Rows]:
    """The songs that joined or left each playlist of `after` that is new or edited."""
    return {
        playlist_id: np.setxor1d(old, new, assume_unique=True)
        for playlist_id, new in after.items()
        if not np.array_equal(old := before.get(playlist_id, _EMPTY), new)
    }
