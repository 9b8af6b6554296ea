"""Tracks as the rest of Sidecut reads them."""

import os
import time
from collections.abc import Collection, Iterable
from typing import Literal, NamedTuple

import orjson

from sidecut.library.database import MANY, Library, many

#: A forgotten track is in no list of the library. It is kept so that its song is known if it comes back.
State = Literal["present", "missing", "offline", "forgotten"]

#: `id {NOT_FORGOTTEN}`. The first condition lets SQLite use the partial index.
NOT_FORGOTTEN = "NOT IN (SELECT id FROM tracks WHERE state != 'present' AND state = 'forgotten')"
#: The tables in which the user's own work refers to tracks, by a column `track_id`.
REFERRING_TABLES = ("entries", "dismissals", "confirmations", "term_edits")
#: A condition on `tracks`: whether the user would lose anything with the track.
HAS_USER_DATA = "(plays OR rating OR rated OR excluded OR {})".format(
    " OR ".join(f"EXISTS (SELECT 1 FROM {table} WHERE track_id = tracks.id)" for table in REFERRING_TABLES)
)

_LOSSLESS = (".flac", ".wav", ".aif", ".aiff", ".ape", ".wv", ".tta", ".tak", ".dsf", ".dff")
_MOST_LOSSY_BITRATE = 520_000  # M4A and WMA may hold either kind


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
    added: int  # Unix time, as is the next
    last_played: int | None
    rated: bool  # whether the rating, or its lack, is the user's word in Sidecut
    artist_ids: str  # MusicBrainz ids, between spaces
    bitrate: int | None
    tag_tempo: float | None  # from the file's tags, as is the key
    tag_key: int | None
    gain: float | None  # ReplayGain, in dB
    spoken: bool  # an audiobook or a podcast
    popularity: int | None
    term_lines: str
    heard_lines: str  # the last of `term_lines`: those that only the tagger says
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
    def written_lines(self) -> str:
        """The terms that people gave it."""
        return self.term_lines.removesuffix(self.heard_lines).rstrip("\n")

    @property
    def descriptors(self) -> dict[str, float | None]:
        """Those of the analysis, if there is one. A tempo or a key in the file's tags outranks ours."""
        found: dict[str, float | None] = orjson.loads(self.descriptor_json) if self.descriptor_json else {}
        if self.tag_tempo:
            found["tempo"] = self.tag_tempo
        if self.tag_key is not None:
            found["key"] = self.tag_key
        return found

    @property
    def encoding(self) -> str:
        """Such as "MP3, 320 kbit/s"."""
        kind = os.path.splitext(self.path)[1][1:].upper()
        return f"{kind}, {self.bitrate / 1000:,.0f} kbit/s" if self.bitrate else kind

    @property
    def quality(self) -> tuple[bool, bool, bool, int]:
        """Higher for the better of two copies of a song."""
        is_lossless = self.path.lower().endswith(_LOSSLESS) or (self.bitrate or 0) > _MOST_LOSSY_BITRATE
        return self.state != "missing", self.state == "present", is_lossless, self.bitrate or 0


_SELECT = """
    SELECT id, path, size, state, title, artist, album, album_artist, composer, genre, year, disc, number,
           duration, rating, plays, added, last_played, rated, artist_ids,
           bitrate, tag_tempo, tag_key, gain, spoken, popularity,
           terms, heard_terms, descriptors, error
    FROM tracks LEFT JOIN sounds ON track_id = id
"""


def file_title(path: bytes) -> str:
    return os.path.splitext(os.path.basename(path))[0].decode(errors="replace")


def every(library: Library, *, forgotten: bool = False) -> list[Track]:
    rows = library.read(f"{_SELECT} WHERE ? OR state != 'forgotten' ORDER BY id", [forgotten])
    return list(map(Track._make, rows))


def ids(library: Library) -> list[int]:
    """Those of `every`, in the same order. The index of years is a tenth of the table to read."""
    sql = f"SELECT json_group_array(id) FROM tracks INDEXED BY idx_tracks_year WHERE id {NOT_FORGOTTEN}"
    return sorted(orjson.loads(library.value(sql)))


def not_to_offer(library: Library) -> list[int]:
    """Audiobooks, podcasts, and the tracks that are missing, forgotten or merged into others."""
    others = library.column("SELECT id FROM tracks WHERE spoken UNION ALL SELECT id FROM merged_tracks")
    return in_state(library, "missing") + in_state(library, "forgotten") + others


def under(library: Library, prefix: bytes) -> list[int]:
    """The tracks whose paths start with `prefix`."""
    return library.column("SELECT id FROM tracks WHERE substr(path, 1, ?) = ?", [len(prefix), prefix])


def by_id(library: Library, ids: Iterable[int]) -> dict[int, Track]:
    rows = library.read(f"{_SELECT} WHERE id IN {MANY}", [many(ids)])
    return {row[0]: Track._make(row) for row in rows}


def id_at(library: Library, path: str) -> int | None:
    sql = "SELECT id FROM tracks WHERE path = ? AND state != 'forgotten'"
    found: int | None = library.value(sql, [os.fsencode(path)])
    return found


def current_ids(library: Library, ids: Collection[int]) -> dict[int, int]:
    """The id that each of these tracks has today: another, if it has been merged into that one."""
    merged = library.read(f"SELECT id, track_id FROM merged_tracks WHERE id IN {MANY}", [many(ids)])
    return {track_id: track_id for track_id in ids} | dict(merged)


def uids(library: Library, ids: Iterable[int]) -> dict[int, str]:
    """What tells whether an id means the same track in a backup as it does here."""
    return dict(library.read(f"SELECT id, uid FROM tracks WHERE id IN {MANY}", [many(ids)]))


def in_state(library: Library, state: State) -> list[int]:
    """The tracks in a state other than "present"."""
    return library.column("SELECT id FROM tracks WHERE state != 'present' AND state = ?", [state])


def any_offline(library: Library) -> bool:
    return bool(library.value("SELECT 1 FROM tracks WHERE state != 'present' AND state = 'offline' LIMIT 1"))


def count(library: Library) -> int:
    return int(library.value("SELECT count(*) FROM tracks")) - len(in_state(library, "forgotten"))


def any_artist(library: Library) -> bool:
    return bool(library.value(f"SELECT 1 FROM tracks WHERE artist_key > '' AND id {NOT_FORGOTTEN} LIMIT 1"))


def count_play(library: Library, track_id: int) -> None:
    with library.writing("plays") as db:
        db.execute(
            "UPDATE tracks SET plays = coalesce(plays, 0) + 1, last_played = ? WHERE id = ?",
            [int(time.time()), track_id],
        )


class History(NamedTuple):
    """What another player knew of a song."""

    plays: int | None = None
    rating: float | None = None
    added: int | None = None
    last_played: int | None = None
