"""Tracks as the rest of Sidecut reads them."""

import json
import os
from collections.abc import Iterable
from typing import Literal, NamedTuple

from sidecut.library.database import MANY, Library, many

State = Literal["present", "missing", "offline"]


class Track(NamedTuple):
    """A named tuple, because 100,000 are made at a time. The fields are columns of `tracks`."""

    id: int
    raw_path: bytes
    size: int
    state: State
    title: str | None
    artist: str | None
    album: str | None
    album_artist: str | None
    composer: str | None
    genre: str | None
    year: int | None
    disc: int | None
    number: int | None
    duration: float
    rating: float | None  # 0 to 5 stars
    plays: int | None
    added: int  # Unix time
    artist_ids: str  # MusicBrainz ids, between spaces
    has_cue_sheet: bool
    popularity: int | None
    term_lines: str
    descriptor_json: str | None
    error: str | None  # why the track could not be analysed

    @property
    def path(self) -> str:
        return os.fsdecode(self.raw_path)

    @property
    def name(self) -> str:
        """The title, or else the file's name."""
        return self.title or file_title(self.raw_path)

    @property
    def label(self) -> str:
        return f"{self.name} · {self.artist}" if self.artist else self.name

    @property
    def genres(self) -> list[str]:
        return self.genre.split("; ") if self.genre else []

    @property
    def terms(self) -> list[str]:
        return self.term_lines.splitlines()

    @property
    def descriptors(self) -> dict[str, float | None] | None:
        return json.loads(self.descriptor_json) if self.descriptor_json else None


_SELECT = """
    SELECT id, path, size, state, title, artist, album, album_artist, composer, genre, year, disc, number,
           duration, rating, plays, added, artist_ids, has_cue_sheet, popularity,
           terms, descriptors, error
    FROM tracks LEFT JOIN sounds ON track_id = id
"""


def file_title(path: bytes) -> str:
    return os.path.splitext(os.path.basename(path))[0].decode(errors="replace")


def every(library: Library) -> list[Track]:
    return list(map(Track._make, library.read(f"{_SELECT} ORDER BY id")))


def by_id(library: Library, ids: Iterable[int]) -> dict[int, Track]:
    rows = library.read(f"{_SELECT} WHERE id IN {MANY}", [many(ids)])
    return {row[0]: Track._make(row) for row in rows}


def id_at(library: Library, path: str) -> int | None:
    found: int | None = library.value("SELECT id FROM tracks WHERE path = ?", [os.fsencode(path)])
    return found


def count(library: Library) -> int:
    return int(library.value("SELECT count(*) FROM tracks"))


def any_artist(library: Library) -> bool:
    return bool(library.value("SELECT 1 FROM tracks WHERE artist_key > '' LIMIT 1"))


def count_play(library: Library, track_id: int) -> None:
    with library.writing("opinions") as db:
        db.execute("UPDATE tracks SET plays = coalesce(plays, 0) + 1 WHERE id = ?", [track_id])


class History(NamedTuple):
    """What another player knew of a song."""

    plays: int | None = None
    rating: float | None = None
    added: int | None = None


def merge_history(library: Library, histories: dict[int, History]) -> None:
    """Keep the higher play count and the earlier date, so that merging twice changes nothing."""
    with library.writing("tracks") as db:
        db.executemany(
            """UPDATE tracks SET plays = coalesce(max(plays, ?1), plays, ?1), rating = coalesce(?2, rating),
               added = coalesce(min(added, ?3), added) WHERE id = ?4""",
            [(*history, track_id) for track_id, history in histories.items()],
        )
