"""The file behind each track, and the one routine that merges two tracks."""

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sidecut import names
from sidecut.library import terms
from sidecut.library.database import MANY, Library, many
from sidecut.library.search import searchable
from sidecut.library.tracks import HAS_USER_DATA, REFERRING_TABLES, State, file_title

#: The columns of `tracks` that a file decides, as `row_for` gives them.
Row = Mapping[str, Any]


class File(NamedTuple):
    """What a folder's listing says of a file. While all of it stays the same, the file is not read again."""

    path: bytes
    size: int = 0
    modified: int = 0  # st_mtime_ns
    touched: int = 0  # st_ctime_ns, which tells of a rename, and of a tagger that puts the time back


class Snippet(NamedTuple):
    """A few bytes of a file's audio; see `scan.snippets`."""

    data: bytes = b""
    offset: int = 0


@dataclass(frozen=True, slots=True)
class Tags:
    duration: float = 0.0
    bitrate: int | None = None
    title: str | None = None
    artist: str | None = None  # several are joined by "; ", as are genres
    album: str | None = None
    album_artist: str | None = None
    composer: str | None = None
    genre: str | None = None
    year: int | None = None
    disc: int | None = None
    number: int | None = None
    rating: float | None = None
    plays: int | None = None
    artist_ids: str = ""
    has_cue_sheet: bool = False  # inside the file
    tag_tempo: float | None = None
    tag_key: int | None = None
    gain: float | None = None
    spoken: bool = False
    descriptions: tuple[str, ...] = ()  # moods, styles and groupings


class Identity(NamedTuple):
    """What a recording is recognised by. The fields are columns of `tracks`."""

    path: bytes
    size: int
    modified: int
    touched: int
    snippet: bytes
    snippet_offset: int
    duration: float
    bitrate: int | None
    title: str | None
    artist: str | None
    album: str | None
    number: int | None
    former_path: bytes | None = None


def row_for(file: File, tags: Tags, snippet: Snippet) -> Row:
    texts = {
        "title": tags.title or file_title(file.path),
        "artist": tags.artist,
        "album": tags.album,
        "album_artist": tags.album_artist,
        "composer": tags.composer,
    }
    plain = (*texts, "genre", "duration", "bitrate", "year", "disc", "number", "plays", "artist_ids")
    others = ("has_cue_sheet", "tag_tempo", "tag_key", "gain", "spoken")
    return {
        **file._asdict(),
        **{column: getattr(tags, column) for column in (*plain, *others)},
        **{f"{column}_key": text and names.fold(text) for column, text in texts.items()},
        "genre_key": tags.genre and names.term(tags.genre),
        "words": " ".join(searchable(" ".join(filter(None, [*texts.values(), str(tags.year or "")])))),
        "own_terms": "\n".join(names.terms_in([tags.genre or "", *tags.descriptions])),
        "file_rating": tags.rating,
        "snippet": snippet.data,
        "snippet_offset": snippet.offset,
    }


_ROW_COLUMNS = list(row_for(File(b""), Tags(), Snippet()))


def identity_of(row: Row) -> Identity:
    return Identity._make(map(row.get, Identity._fields))


def identities(library: Library, track_ids: Iterable[int]) -> dict[int, Identity]:
    sql = f"SELECT id, {', '.join(Identity._fields)} FROM tracks WHERE id IN {MANY}"
    return {row[0]: Identity._make(row[1:]) for row in library.read(sql, [many(track_ids)])}


def lasting_about(library: Library, durations: Iterable[float], seconds: int) -> dict[int, State]:
    """The states of the tracks that may be within `seconds` of one of `durations`."""
    whole = {int(duration) + offset for duration in durations for offset in range(-seconds, seconds + 1)}
    sql = (
        "SELECT tracks.id, state FROM json_each(?) JOIN tracks ON duration >= value AND duration < value + 1"
    )
    return dict(library.read(sql, [many(whole)]))


def known(library: Library) -> dict[bytes, tuple[int, State, int, int, int]]:
    """By path, each track's id and state, and the rest of its `File`."""
    rows = library.read("SELECT path, id, state, size, modified, touched FROM tracks")
    return {row[0]: row[1:] for row in rows}


def standing_in(library: Library) -> dict[bytes, bytes]:
    """The path of each copy that stands in for an original, by the path where that original was."""
    return dict(library.read("SELECT former_path, path FROM tracks WHERE former_path IS NOT NULL"))


def with_user_data(library: Library, track_ids: Iterable[int]) -> set[int]:
    return set(
        library.column(f"SELECT id FROM tracks WHERE id IN {MANY} AND {HAS_USER_DATA}", [many(track_ids)])
    )


def stored_row(library: Library, track_id: int) -> Row:
    (values,) = library.read(f"SELECT {', '.join(_ROW_COLUMNS)} FROM tracks WHERE id = ?", [track_id])
    return dict(zip(_ROW_COLUMNS, values, strict=True))


def add(library: Library, rows: Sequence[Row]) -> None:
    """Store new tracks at free paths. A file's time of change stands in for the day that the user got it."""
    if rows:
        with library.writing("tracks") as db:
            db.executemany(
                f"""INSERT INTO tracks ({", ".join(_ROW_COLUMNS)}, rating, terms, added)
                    VALUES (:{", :".join(_ROW_COLUMNS)}, :file_rating, :own_terms, :modified / 1000000000)""",
                rows,
            )


def add_forgotten(library: Library, row: Row) -> int:
    """Store a track that has no file here, so that it is known if its file comes. Returns its id."""
    with library.writing() as db:
        add(library, [{**row, "path": b"", "touched": 0}])
        track_id = int(library.value("SELECT id FROM tracks WHERE path = ?", [b""]))
        is_taken = library.value("SELECT 1 FROM tracks WHERE path = ?", [row["path"]])
        path = _gone(row["path"], track_id) if is_taken else row["path"]
        db.execute("UPDATE tracks SET path = ?, state = 'forgotten' WHERE id = ?", [path, track_id])
    return track_id


def vacate(library: Library, path: bytes) -> None:
    """Make room at `path` for other audio. The track that was there goes missing."""
    if track_id := library.value("SELECT id FROM tracks WHERE path = ?", [path]):
        with library.writing("tracks") as db:
            db.execute("UPDATE tracks SET path = ? WHERE id = ?", [_gone(path, track_id), track_id])
            db.execute(
                "UPDATE tracks SET state = 'missing' WHERE id = ? AND state != 'forgotten'", [track_id]
            )


def _gone(path: bytes, track_id: int) -> bytes:
    """A path that names no file, so that nothing can play or export another song in this one's place."""
    stem, suffix = os.path.splitext(path)
    return b"%s (gone %d)%s" % (stem, track_id, suffix)


def place(library: Library, track_id: int, row: Row, *, same_audio: bool, stands_in: bool = False) -> None:
    """Give a track its moved or changed file. One that `stands_in` is a copy: the original may come back."""
    stored = stored_row(library, track_id)
    changed = {column for column in _ROW_COLUMNS if row[column] != stored[column]}  # others' indexes can rest
    # A rating outlives its removal from the file, but not a better reading of the same file.
    rating = "coalesce(:file_rating, rating)" if changed & {"size", "modified"} else ":file_rating"
    values = {column: f":{column}" for column in sorted(changed)} | {
        "state": "'present'",
        "former_path": "nullif(coalesce(former_path, CASE WHEN :stands_in THEN path END), :path)",
        "plays": "coalesce(max(:plays, plays), :plays, plays)",
        # A rating that came from elsewhere stands until the one in the file changes.
        "rating": "CASE WHEN rated THEN rating WHEN rating IS file_rating OR rating ISNULL "
        f"OR (file_rating != :file_rating AND modified != :modified) THEN {rating} ELSE rating END",
    }
    assignments = ", ".join(f"{column} = {value}" for column, value in values.items())
    with library.writing("tracks") as db:
        if "path" in changed:
            vacate(library, row["path"])
        db.execute(
            f"UPDATE tracks SET {assignments} WHERE id = :id", {**row, "id": track_id, "stands_in": stands_in}
        )
        db.execute(
            "DELETE FROM sounds WHERE track_id = ? AND (error NOTNULL OR NOT ?)", [track_id, same_audio]
        )
        db.execute("DELETE FROM embeddings WHERE track_id = ? AND NOT ?", [track_id, same_audio])
        if "own_terms" in changed or not same_audio:
            terms.refresh(library, [track_id])


def read_again(library: Library) -> None:
    """Have the next scan read every file's tags, though nothing about the file has changed."""
    with library.writing() as db:
        db.execute("UPDATE tracks SET touched = 0 WHERE touched")


def merge(library: Library, other_id: int, *, into: int) -> None:
    """Make two tracks of one recording one. What the user owns of the other goes to the one that stays."""
    ids = {"other": other_id, "into": into}
    with library.writing("tracks", "playlists", "feedback") as db:
        for table in (*REFERRING_TABLES, "merged_tracks"):
            db.execute(f"UPDATE OR IGNORE {table} SET track_id = :into WHERE track_id = :other", ids)
        db.execute(
            """UPDATE tracks SET (plays, last_played, added, excluded, rated, rating) = (
                   SELECT max(plays), max(last_played), min(added), max(excluded), max(rated),
                          CASE WHEN max(rated) THEN max(CASE WHEN rated THEN rating END)
                               ELSE coalesce(max(nullif(rating, coalesce(file_rating, 0))), max(rating)) END
                   FROM tracks WHERE id IN (:into, :other)
               ) WHERE id = :into""",
            ids,
        )
        db.execute("DELETE FROM tracks WHERE id = :other", ids)
        db.execute("INSERT INTO merged_tracks VALUES (:other, :into)", ids)
        terms.refresh(library, [into])


def set_state(library: Library, track_ids: Collection[int], state: State) -> None:
    if track_ids:
        with library.writing("tracks") as db:
            sql = f"UPDATE tracks SET state = ? WHERE id IN {MANY} AND state != 'forgotten'"
            db.execute(sql, [state, many(track_ids)])


def set_offline(library: Library, unreached: Sequence[Identity]) -> int:
    """Mark tracks whose files could not be read, unless a scan has found them since. Returns how many."""
    if not unreached:
        return 0
    with library.writing("tracks") as db:
        sql = "UPDATE tracks SET state = 'offline' WHERE path = ? AND touched = ? AND state = 'present'"
        return db.executemany(sql, [(track.path, track.touched) for track in unreached]).rowcount


def forget(library: Library, track_ids: Collection[int]) -> None:
    """Take tracks out of the library, with their features. What the user owns of them is kept."""
    with library.writing("playlists", "sounds") as db:
        set_state(library, track_ids, "forgotten")
        db.execute(f"UPDATE tracks SET touched = 0, former_path = NULL WHERE id IN {MANY}", [many(track_ids)])
        for table in ("sounds", "embeddings"):
            db.execute(f"DELETE FROM {table} WHERE track_id IN {MANY}", [many(track_ids)])
