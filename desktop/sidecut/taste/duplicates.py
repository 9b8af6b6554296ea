"""Which files are the same song: on its album, on a best-of, remastered, converted."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from sidecut.same_song import SAME_LENGTH, SongName, is_same_song
from sidecut.same_song.credits import parse_credit
from sidecut.same_song.titles import parse_title
from sidecut.taste.songs import Collection, Rows, Song

#: Among dozens of movements of one name, some are a few seconds apart by chance.
_SAME_MOVEMENT_SECONDS = 0.2
_MOST_COMPARED = 20  # namesakes of about the same length

_PADDING_SECONDS = 0.15  # that an encoder may add
#: The least cosines of a file and its conversion. Two songs' i-vectors seldom pass 0.5.
_SAME_IVECTOR, _SAME_SOUND = 0.8, 0.9
_FEWEST_DIMENSIONS = 16  # in the shorter i-vectors of a tiny library, songs agree by chance
_MOST_HEARD = 1_000  # neighbours in length, on each side
_BLOCK = 256


def find_duplicates(songs: Sequence[Song], known: Iterable[tuple[int, int]] = ()) -> Rows:
    """A number for each song, equal for duplicates: the same audio or name, or a `known` pair."""
    first, second = np.array([*known, *_same_audio(songs), *_same_name(songs)], np.intp).reshape(-1, 2).T
    links = sparse.coo_array((np.ones(len(first), bool), (first, second)), (len(songs), len(songs)))
    return np.asarray(connected_components(links, directed=False)[1], dtype=np.intp)


def conversions(collection: Collection) -> Iterator[tuple[int, int]]:
    """Pairs of one length and one sound, of which the first has no title and artist to be known by."""
    songs = collection.songs
    lengths = np.array([song.duration for song in songs])
    by_length = np.argsort(lengths, kind="stable")
    in_order = lengths[by_length]
    unnamed = np.flatnonzero(np.array([not (song.title and song.artists) for song in songs], bool)[by_length])
    if not len(unnamed) or (ivectors := collection.ivectors).shape[1] < _FEWEST_DIMENSIONS:
        return
    sound = collection.sound
    for start in range(0, len(unnamed), _BLOCK):
        rows = by_length[block := unnamed[start : start + _BLOCK]]
        lows = np.maximum(np.searchsorted(in_order, lengths[rows] - _PADDING_SECONDS), block - _MOST_HEARD)
        highs = np.minimum(np.searchsorted(in_order, lengths[rows] + _PADDING_SECONDS), block + _MOST_HEARD)
        near = by_length[np.unique(np.concatenate(list(map(np.arange, lows, highs))))]
        at, other = np.nonzero(ivectors[rows] @ ivectors[near].T >= _SAME_IVECTOR)
        first, second = rows[at], near[other]
        alike = np.einsum("ij,ij->i", sound[first], sound[second]) >= _SAME_SOUND
        alike &= (first != second) & (np.abs(lengths[first] - lengths[second]) <= _PADDING_SECONDS)
        yield from zip(first[alike].tolist(), second[alike].tolist(), strict=True)


def _same_audio(songs: Sequence[Song]) -> Iterator[tuple[int, int]]:
    first: dict[int, int] = {}
    for row, song in enumerate(songs):
        if song.recording is not None and first.setdefault(song.recording, row) != row:
            yield first[song.recording], row


def _same_name(songs: Sequence[Song]) -> Iterator[tuple[int, int]]:
    by_title = defaultdict(list)
    for row, song in enumerate(songs):
        if song.title and song.artists:
            for key in parse_title(song.title).keys:
                by_title[key].append(row)
    for namesakes in by_title.values():
        if len(namesakes) > 1:
            by_artist = defaultdict(list)
            for row in namesakes:
                for key in parse_credit("; ".join(songs[row].artists)).keys:
                    by_artist[key].append(row)
            for rows in {tuple(rows) for rows in by_artist.values() if len(rows) > 1}:
                yield from _same_among(songs, sorted(rows, key=lambda row: songs[row].duration))


def _same_among(songs: Sequence[Song], by_length: list[int]) -> Iterator[tuple[int, int]]:
    alike = [songs[row] for row in by_length]
    named = [SongName("; ".join(song.artists), song.title, song.album, song.duration) for song in alike]
    tolerance = _SAME_MOVEMENT_SECONDS if _are_movements(alike) else SAME_LENGTH
    for at, song in enumerate(alike):
        for later in range(at + 1, min(at + _MOST_COMPARED, len(alike))):
            if alike[later].duration - song.duration > tolerance:
                break
            if is_same_song(named[at], named[later]):
                yield by_length[at], by_length[later]
                break


def _are_movements(namesakes: Sequence[Song]) -> bool:
    """Whether one album uses the very title for pieces of different lengths, as it does "Allegro"."""
    lengths = defaultdict(list)
    for song in namesakes:
        if song.album:
            lengths[song.album, song.title].append(song.duration)
    return any(max(found) - min(found) > SAME_LENGTH for found in lengths.values())
