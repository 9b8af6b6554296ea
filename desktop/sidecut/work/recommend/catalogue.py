"""The library as `taste` sees it: songs in rows, and the way from a track's id to its row and back."""

from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from sidecut import names
from sidecut.library import feedback, models, sounds, taggings, tracks
from sidecut.library.database import Library
from sidecut.library.tracks import Track
from sidecut.taste.songs import DESCRIPTORS, Collection, Floats, Rows, Song
from sidecut.taste.space import SongSpace
from sidecut.work.ingest import training, word_vectors


class Catalogue:
    def __init__(self, library: Library) -> None:
        with library.snapshot():
            every = tracks.every(library)
            self.ids = np.array([track.id for track in every], np.int64)
            serving = models.serving(library, training.SOUND)
            sound, hubness, ivectors = self._embeddings(sounds.placed(library, serving.id) if serving else ())
            tagged = self._in_rows(taggings.embeddings(library))
            vectors = word_vectors.song_vectors(library, every)
        self._paths = [track.raw_path for track in every]
        self._unfit = np.array([track.state == "missing" or track.spoken for track in every], bool)
        self.space = SongSpace(
            Collection(
                _songs(every),
                _descriptors(every),
                sound,
                hubness,
                ivectors,
                vectors,
                word_vectors.obstacle(),
                tagged,
            )
        )

    def rows(self, track_ids: Iterable[int]) -> Rows:
        """The rows of these tracks, in order. Those that are newer than the catalogue are left out."""
        wanted = np.fromiter(track_ids, np.int64)
        found = np.searchsorted(self.ids, wanted)
        return np.extract(np.append(self.ids, 0)[found] == wanted, found)

    def track_ids(self, rows: Rows) -> list[int]:
        return [int(track_id) for track_id in self.ids[rows]]

    def offerable(self, exclusions: Sequence[feedback.Exclusion]) -> NDArray[np.bool_]:
        """Which songs may be suggested: music that has a file, and that the user has not ruled out."""
        ids = [int(value) for kind, value in exclusions if kind == "track"]
        terms = {value for kind, value in exclusions if kind == "term"}
        folders = tuple(feedback.folder_prefix(value) for kind, value in exclusions if kind == "folder")
        ruled_out = self._unfit | np.isin(self.ids, ids)
        if folders:
            ruled_out |= np.array([path.startswith(folders) for path in self._paths], bool)
        if terms:
            ruled_out |= np.array(
                [not terms.isdisjoint(song.all_terms) for song in self.space.collection.songs], bool
            )
        return np.asarray(~ruled_out)

    def _in_rows(self, table: taggings.Table) -> Floats:
        """A row for each song; zeros for those that `table` lacks."""
        matrix = np.zeros((len(self.ids), table.rows.shape[1]), np.float32)
        matrix[self.rows(table.track_ids)] = table.rows[np.isin(table.track_ids, self.ids)]
        return matrix

    def _embeddings(self, stored: Iterable[sounds.Embedding]) -> tuple[Floats, Floats, Floats]:
        """Each song's sound, hubness and i-vector; zeros for the songs that have none."""
        row_of = {track_id: row for row, track_id in enumerate(self.ids.tolist())}
        hubness = np.zeros(len(row_of), np.float32)
        sound = ivectors = np.zeros((len(row_of), 0), np.float32)
        for each in stored:
            vector, ivector = (np.frombuffer(blob, training.STORED_AS) for blob in (each.sound, each.ivector))
            if not sound.size:
                sound, ivectors = (np.zeros((len(row_of), len(v)), np.float32) for v in (vector, ivector))
            row = row_of[each.track_id]
            sound[row], hubness[row], ivectors[row] = vector, each.hubness, ivector
        return sound, hubness, ivectors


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
            terms=terms(track.written_lines),
            heard=terms(track.heard_lines),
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
