"""The library as `taste` sees it: songs in rows, and the way from a track's id to its row and back."""

from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from sidecut import names
from sidecut.library import models, opinions, sounds, tracks
from sidecut.library.database import Library
from sidecut.library.tracks import Track
from sidecut.taste.songs import DESCRIPTORS, Collection, Floats, Rows, Song
from sidecut.taste.space import SongSpace
from sidecut.work import learning, vocabulary


class Catalogue:
    def __init__(self, library: Library) -> None:
        with library.snapshot():
            self.tracks = tracks.every(library)
            serving = models.serving(library, learning.SOUND)
            placed = sounds.placed(library, serving.id) if serving else []
            word_vectors = vocabulary.song_vectors(library, self.tracks)
        self.ids = np.array([track.id for track in self.tracks], np.int64)
        at = np.searchsorted(self.ids, [each.track_id for each in placed])
        hubness = np.zeros(len(self.ids), np.float32)
        hubness[at] = [each.hubness for each in placed]
        self.space = SongSpace(
            Collection(
                songs=_songs(self.tracks),
                descriptors=_descriptors(self.tracks),
                sound=self._spread(at, [each.sound for each in placed]),
                hubness=hubness,
                ivectors=self._spread(at, [each.ivector for each in placed]),
                word_vectors=word_vectors,
            )
        )

    def rows(self, track_ids: Iterable[int]) -> Rows:
        """The rows of these tracks, in order. Those that are newer than the catalogue are left out."""
        wanted = np.fromiter(track_ids, np.int64)
        found = np.searchsorted(self.ids, wanted)
        return np.extract(np.append(self.ids, 0)[found] == wanted, found)

    def track_ids(self, rows: Rows) -> list[int]:
        return [int(track_id) for track_id in self.ids[rows]]

    def offerable(self, exclusions: Sequence[opinions.Exclusion]) -> NDArray[np.bool_]:
        """Which songs may be suggested: those that have a file, and that the user has not ruled out."""
        ids = {int(value) for kind, value in exclusions if kind == "track"}
        terms = {value for kind, value in exclusions if kind == "term"}
        folders = tuple(opinions.folder_prefix(value) for kind, value in exclusions if kind == "folder")
        return np.array(
            [
                track.state != "missing"
                and track.id not in ids
                and not track.raw_path.startswith(folders)
                and terms.isdisjoint(song.terms if terms else ())
                for track, song in zip(self.tracks, self.space.collection.songs, strict=True)
            ],
            bool,
        )

    def _spread(self, rows: Rows, blobs: Sequence[bytes]) -> Floats:
        """A matrix with the stored vectors at `rows`, and zeros for the songs that have none."""
        width = len(blobs[0]) // learning.STORED_AS().itemsize if blobs else 0
        matrix = np.zeros((len(self.ids), width), np.float32)
        matrix[rows] = np.frombuffer(b"".join(blobs), learning.STORED_AS).reshape(len(rows), width)
        return matrix


def _songs(every: Sequence[Track]) -> list[Song]:
    terms = cache(lambda lines: tuple(lines.splitlines()))  # an artist's songs share one tuple
    recordings: dict[tuple[str, float], int] = {}  # only the very same audio gives the very same descriptors
    return [
        Song(
            title=track.title or "",
            artists=names.artists_in(track.artist or track.album_artist or ""),
            album=track.album or "",
            album_artist=track.album_artist or "",
            year=track.year,
            duration=track.duration,
            terms=terms(track.term_lines),
            plays=track.plays,
            rating=track.rating,
            popularity=track.popularity,
            file_name="" if track.title else track.name,
            recording=recordings.setdefault((track.descriptor_json, round(track.duration)), track.id)
            if track.descriptor_json
            else None,
        )
        for track in every
    ]


def _descriptors(every: Sequence[Track]) -> Floats:
    table = np.full((len(every), len(DESCRIPTORS)), np.nan, np.float32)
    for row, track in enumerate(every):
        if known := track.descriptors:
            table[row] = [known.get(name) for name in DESCRIPTORS]
    return table
