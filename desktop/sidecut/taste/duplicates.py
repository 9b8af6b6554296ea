"""Which files are the same song: on its album, on a best-of, remastered."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from sidecut import names
from sidecut.taste.songs import Rows, Song

#: Masters of one recording differ by their fades and gaps; another take or movement differs by more.
SAME_LENGTH_SECONDS = 4.0
#: Among dozens of movements of one name, some are that close by chance.
_SAME_MOVEMENT_SECONDS = 0.2


def find_duplicates(songs: Sequence[Song]) -> Rows:
    """A number for each song, equal for duplicates: the same audio, or the same artist, title and length."""
    first, second = np.array([*_same_audio(songs), *_same_name(songs)], np.intp).reshape(-1, 2).T
    links = sparse.coo_array((np.ones(len(first), bool), (first, second)), (len(songs), len(songs)))
    return np.asarray(connected_components(links, directed=False)[1], dtype=np.intp)


def _same_audio(songs: Sequence[Song]) -> Iterator[tuple[int, int]]:
    first: dict[int, int] = {}
    for row, song in enumerate(songs):
        if song.recording is not None and first.setdefault(song.recording, row) != row:
            yield first[song.recording], row


def _same_name(songs: Sequence[Song]) -> Iterator[tuple[int, int]]:
    namesakes = defaultdict(list)
    for row, song in enumerate(songs):
        if song.title and song.artists:
            namesakes[names.fold(song.artists[0]), names.bare_title(song.title)].append(row)
    for rows in namesakes.values():
        if len(rows) > 1:
            generic = _are_movements([songs[row] for row in rows])
            tolerance = _SAME_MOVEMENT_SECONDS if generic else SAME_LENGTH_SECONDS
            rows.sort(key=lambda row: songs[row].duration)
            for shorter, longer in pairwise(rows):
                if songs[longer].duration - songs[shorter].duration <= tolerance:
                    yield shorter, longer


def _are_movements(namesakes: Sequence[Song]) -> bool:
    """Whether one album uses the very title for pieces of different lengths, as it does "Allegro"."""
    lengths = defaultdict(list)
    for song in namesakes:
        if song.album:
            lengths[song.album, song.title].append(song.duration)
    return any(max(found) - min(found) > SAME_LENGTH_SECONDS for found in lengths.values())
