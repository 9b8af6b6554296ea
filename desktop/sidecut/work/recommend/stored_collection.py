"""The library's songs as a `Collection` that reads each part only when it is used.

With its fits kept, a question needs a few hundred songs' tags and not all of them. The rows are fixed at the
start. A track that has gone since reads as a song of which nothing is known.
"""

import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from sidecut import names
from sidecut.library import models, sounds, taggings, tracks
from sidecut.library.database import Library
from sidecut.library.tracks import Track
from sidecut.taste import matrices
from sidecut.taste.songs import DESCRIPTORS, Collection, Floats, Mask, Rows, Song
from sidecut.taste.space import Store, kept
from sidecut.work.ingest import word_vectors

Ids = NDArray[np.int64]

#: After so many songs were read one by one, all are read.
_MOST_SINGLE_READS = 15_000
_BATCH = 5000


class StoredSongs(Sequence[Song]):
    def __init__(self, library: Library, ids: Ids) -> None:
        self._library, self._ids = library, ids
        self._read: dict[int, Song] = {}

    def __len__(self) -> int:
        return len(self._ids)

    def __iter__(self) -> Iterator[Song]:
        return iter(self.whole[0])

    @overload
    def __getitem__(self, row: int) -> Song: ...
    @overload
    def __getitem__(self, row: slice) -> Sequence[Song]: ...
    def __getitem__(self, row: int | slice) -> Song | Sequence[Song]:
        if isinstance(row, slice) or "whole" in vars(self) or len(self._read) > _MOST_SINGLE_READS:
            return self.whole[0][row]
        if row not in self._read:
            self._read[row] = _song(*self.tracks(self._ids[[row]]))
        return self._read[row]

    def tracks(self, ids: Ids) -> list[Track | None]:
        return list(map(tracks.by_id(self._library, wanted := ids.tolist()).get, wanted))

    @cached_property
    def whole(self) -> tuple[list[Song], Floats]:
        """Every song, and their descriptors. The tracks are read in batches, since they take more memory."""
        songs: list[Song] = []
        descriptors = np.empty((len(self), len(DESCRIPTORS)), np.float32)
        for start in range(0, len(self), _BATCH):
            batch = self.tracks(self._ids[start : start + _BATCH])
            songs += map(_song, batch)
            descriptors[start : start + _BATCH] = [
                [*map((track.descriptors if track else {}).get, DESCRIPTORS)] for track in batch
            ]
        return songs, descriptors


class StoredCollection(Collection):
    def __init__(self, library: Library, ids: Ids, store: Store) -> None:
        self._library, self._ids, self._store = library, ids, store

    @cached_property
    def songs(self) -> StoredSongs:
        return StoredSongs(self._library, self._ids)

    @cached_property
    def descriptors(self) -> Floats:
        return kept(self._store, "descriptors", lambda: self.songs.whole[1])

    @cached_property
    def sound(self) -> Floats:
        return self._embeddings("sound")

    @cached_property
    def hubness(self) -> Floats:
        return kept(self._store, "hubness", lambda: matrices.dense(self._embeddings("hubness").sum(axis=1)))

    @property
    def ivectors(self) -> Floats:
        return self._embeddings("ivector")

    @property
    def word_vectors(self) -> Floats:
        def batches() -> Iterator[tuple[Ids, Floats]]:
            for start in range(0, len(self._ids) if word_vectors.serving(self._library) else 0, 2 * _BATCH):
                found = tracks.by_id(self._library, self._ids[start : start + 2 * _BATCH].tolist())
                yield (
                    np.fromiter(found, np.int64),
                    word_vectors.song_vectors(self._library, [*found.values()]),
                )

        with self._library.snapshot():
            return self._in_rows(batches())

    @property
    def word_vectors_obstacle(self) -> str:
        return word_vectors.obstacle()

    @property
    def tagger_embeddings(self) -> Floats:
        batches = (self._ids[start : start + _BATCH] for start in range(0, len(self._ids), _BATCH))
        return self._in_rows(taggings.embeddings(self._library, ids) for ids in batches)

    def _embeddings(self, part: sounds.EmbeddingPart) -> Floats:
        with self._library.snapshot():
            serving = models.serving(self._library, sounds.MODEL)
            return self._in_rows(sounds.embeddings(self._library, serving.id, part) if serving else ())

    def _in_rows(self, batches: Iterable[tuple[Ids, NDArray[Any]]]) -> Floats:
        """A row for each song, from batches of track ids and their rows; zeros for the others."""
        matrix = np.zeros((len(self._ids), 0), np.float32)
        for ids, rows in batches:
            if not matrix.size:
                matrix = np.zeros((len(self._ids), rows.shape[1]), np.float32)
            if len(ids):
                places, known = look_up(self._ids, ids)
                matrix[places] = rows[known].astype(np.float32, copy=False)
        return matrix


def look_up(ascending: Ids, wanted: Ids) -> tuple[Rows, Mask]:
    """The places in `ascending` of those of `wanted` that it has, and which of them those are."""
    places = np.searchsorted(ascending, wanted)
    known = np.append(ascending, 0)[places] == wanted
    return places[known], known


def _song(track: Track | None) -> Song:
    if track is None:
        return Song()
    return Song(
        title=track.title or "",
        artists=names.artists_in(track.artist or track.album_artist or ""),
        album=sys.intern(track.album or ""),
        album_artist=sys.intern(track.album_artist or ""),
        year=track.year,
        duration=track.duration,
        terms=_terms(track.written_lines),
        heard=_terms(track.heard_lines),
        plays=track.plays,
        rating=track.rating,
        popularity=track.popularity,
        file_name="" if track.title else track.name,
        # Only the very same audio gives the very same descriptors.
        recording=hash((track.descriptor_json, round(track.duration))) if track.descriptor_json else None,
    )


@lru_cache(maxsize=65_536)
def _terms(lines: str) -> tuple[str, ...]:
    """An artist's songs share one tuple."""
    return tuple(lines.splitlines())
