"""A playlist and the halves that were split from it, which are one home for a song and not rivals."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from sidecut.taste.songs import Floats, Rows
from sidecut.taste.suggest.method import Playlists

#: The id of the playlist that each half came from, by the half's id.
Parents = Mapping[int, int]

#: A half takes a song from its parent with this part of the parent's probability.
_CLEAR_HALF = 2 / 3


def ancestors(parents: Parents, playlist_id: int) -> Iterator[int]:
    """Nearest first. A parent is older than its halves, so this ends."""
    while playlist_id in parents:
        yield (playlist_id := parents[playlist_id])


def with_halves(playlists: Playlists, parents: Parents) -> dict[int, Rows]:
    """Each playlist with its halves' songs too, so that filing a song in a half is no vote against it."""
    whole = dict(playlists)
    for half in parents.keys() & playlists.keys():
        for ancestor in set(ancestors(parents, half)) & playlists.keys():
            whole[ancestor] = np.union1d(whole[ancestor], playlists[half])
    return whole


def siblings(parents: Parents, playlist_id: int) -> list[int]:
    """The other halves of the splits that led to this playlist."""
    line = {playlist_id, *ancestors(parents, playlist_id)}
    return [half for half, parent in parents.items() if parent in line - {playlist_id} and half not in line]


def choose_generation(probabilities: Floats, playlist_ids: Sequence[int], parents: Parents) -> None:
    """For each song, keep either a parent or its halves, and set the others to 0 in place."""
    column = {playlist_id: index for index, playlist_id in enumerate(playlist_ids)}
    lines = {half: set(ancestors(parents, half)) for half in parents if half in column}
    for parent in sorted(column.keys() & set(parents.values()), reverse=True):  # the youngest first
        halves = [column[half] for half, line in lines.items() if parent in line]
        whole = probabilities[:, column[parent]]
        is_clear = probabilities[:, halves].max(axis=1, initial=0) >= _CLEAR_HALF * whole
        probabilities[:, halves] *= is_clear[:, None]
        whole[is_clear] = 0
