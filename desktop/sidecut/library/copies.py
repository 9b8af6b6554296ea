"""The record of the songs that were copied beside playlists: which track each is, and whose file."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from sidecut import paths
from sidecut.library.database import MANY, Library, many
from sidecut.library.tracks import State, file_title


class Original(NamedTuple):
    """What an export needs of a track."""

    id: int
    raw_path: bytes
    state: State
    size: int
    modified: int
    bitrate: int | None
    duration: float
    artist: str | None
    name: str  # the title, or else the file's name

    @property
    def path(self) -> str:
        return os.fsdecode(self.raw_path)


class Record(NamedTuple):
    """A copy. A path has two records from just before its file is replaced until just after."""

    path: bytes
    digest: str  # empty if Sidecut found the file there, and so may neither replace nor remove it
    size: int
    track_id: int
    version: str  # of the original, and of the conversion


def originals(library: Library, track_ids: Iterable[int]) -> dict[int, Original]:
    columns = "id, path, state, size, modified, bitrate, duration, artist, title"
    rows = library.read(f"SELECT {columns} FROM tracks WHERE id IN {MANY}", [many(track_ids)])
    return {row[0]: Original._make((*row[:-1], row[-1] or file_title(row[1]))) for row in rows}


def inside(library: Library, folder: bytes) -> list[Record]:
    rows = library.read(
        """SELECT path, digest, size, coalesce(merged_tracks.track_id, copies.track_id), version
           FROM copies LEFT JOIN merged_tracks ON id = copies.track_id WHERE path > ? AND path < ?""",
        [paths.prefix(folder), paths.prefix(folder) + b"\xff\xff"],
    )
    return list(map(Record._make, rows))


def add(library: Library, records: Iterable[Record]) -> None:
    with library.writing() as db:
        db.executemany("REPLACE INTO copies VALUES (?, ?, ?, ?, ?)", records)


def drop(library: Library, records: Iterable[Record]) -> None:
    with library.writing() as db:
        db.executemany("DELETE FROM copies WHERE path = ? AND digest = ?", (each[:2] for each in records))
