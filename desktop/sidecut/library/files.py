"""What the library knows of the disk: music folders, the file behind each track, and unreadable files."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sidecut import names
from sidecut.library import feedback, playlist_files, playlists, sounds, terms, tracks
from sidecut.library.database import MANY, Library, many
from sidecut.library.edits import editing
from sidecut.library.playlists import Entry, Reference
from sidecut.library.search import searchable
from sidecut.library.tracks import State, file_title

_IN_STATE = "state != 'present' AND state = ?"  # the first half lets SQLite use the partial index


class File(NamedTuple):
    path: bytes
    root_id: int
    size: int
    modified: int  # nanoseconds


@dataclass(frozen=True, slots=True)
class Tags:
    duration: float = 0.0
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
    has_cue_sheet: bool = False
    descriptions: tuple[str, ...] = ()  # moods, styles and groupings


class Identity(NamedTuple):
    """What a track is recognised by when its file has moved or changed."""

    path: bytes
    size: int
    modified: int
    duration: float
    snippet: bytes  # a few bytes of its audio
    title: str | None
    artist: str | None
    album: str | None


def row_for(file: File, tags: Tags, snippet: bytes) -> dict[str, Any]:
    """The columns of `tracks` that a file decides."""
    texts = {
        "title": tags.title or file_title(file.path),
        "artist": tags.artist,
        "album": tags.album,
        "album_artist": tags.album_artist,
        "composer": tags.composer,
        "genre": tags.genre,
    }
    plain = (*texts, "duration", "year", "disc", "number", "rating", "plays", "artist_ids", "has_cue_sheet")
    own_terms = "\n".join(names.terms_in([tags.genre or "", *tags.descriptions]))
    del texts["genre"]
    return {
        **file._asdict(),
        **{column: getattr(tags, column) for column in plain},
        **{f"{column}_key": text and names.fold(text) for column, text in texts.items()},
        "genre_key": tags.genre and names.term(tags.genre),
        "words": " ".join(searchable(" ".join(filter(None, [*texts.values(), str(tags.year or "")])))),
        "own_terms": own_terms,
        "snippet": snippet,
    }


def roots(library: Library) -> dict[int, bytes]:
    return dict(library.read("SELECT id, path FROM roots ORDER BY id"))


def add_root(library: Library, path: bytes) -> None:
    with library.writing("tracks") as db:
        db.execute("INSERT OR IGNORE INTO roots (path) VALUES (?)", [path])


def relink_root(library: Library, root_id: int, path: bytes) -> None:
    """Say that a music folder is now at `path`. Tracks that were found there meanwhile give way."""
    old, new = (os.path.join(folder, b"") for folder in (roots(library)[root_id], path))
    with library.writing("tracks") as db:
        add_root(library, path)
        new_id = library.value("SELECT id FROM roots WHERE path = ?", [path])
        if new_id == root_id:
            return
        for track_id, was in library.read("SELECT id, path FROM tracks WHERE root_id = ?", [root_id]):
            now = new + was.removeprefix(old)
            if (twin := library.value("SELECT id FROM tracks WHERE path = ?", [now])) not in (None, track_id):
                playlists.hand_over(library, {twin: track_id})
                db.execute("DELETE FROM tracks WHERE id = ?", [twin])
            db.execute("UPDATE tracks SET path = ?, root_id = ? WHERE id = ?", [now, new_id, track_id])
        db.execute("DELETE FROM roots WHERE id = ?", [root_id])
        playlist_files.follow_folder(library, old, new)
        feedback.follow_folder(library, old, new)


def listed_with_twins(library: Library) -> dict[int, int]:
    """Each missing track in a playlist that has exactly one present copy of its name, with that copy."""
    lost = library.read(
        f"""SELECT id, path, size, snippet FROM tracks
            WHERE {_IN_STATE} AND id IN (SELECT track_id FROM entries)""",
        ["missing"],
    )
    copies = defaultdict(list)
    if lost:
        sql = f"SELECT id, path, size, snippet FROM tracks WHERE state = 'present' AND size IN {MANY}"
        for track_id, path, *content in library.read(sql, [many(size for _, _, size, _ in lost)]):
            copies[os.path.basename(path), *content].append(track_id)
    found = ((track_id, copies[os.path.basename(path), *content]) for track_id, path, *content in lost)
    return {track_id: twins[0] for track_id, twins in found if len(twins) == 1}


def is_vacant(library: Library, root_id: int) -> bool:
    return not library.value("SELECT 1 FROM tracks WHERE root_id = ? LIMIT 1", [root_id])


def known(library: Library) -> dict[bytes, tuple[int, int, int, State]]:
    """Each track's id, size, time of change and state, by its path."""
    rows = library.read("SELECT path, id, size, modified, state FROM tracks")
    return {row[0]: row[1:] for row in rows}


def identities(library: Library, track_ids: Iterable[int]) -> dict[int, Identity]:
    rows = library.read(
        f"SELECT id, {', '.join(Identity._fields)} FROM tracks WHERE id IN {MANY}",
        [many(track_ids)],
    )
    return {row[0]: Identity._make(row[1:]) for row in rows}


def add(library: Library, rows: Sequence[Mapping[str, Any]]) -> None:
    """Store new tracks. A file's time of change stands in for the day that the user got it."""
    if rows:
        with library.writing("tracks") as db:
            db.executemany(
                f"""INSERT INTO tracks ({", ".join(rows[0])}, terms, added)
                    VALUES (:{", :".join(rows[0])}, :own_terms, :modified / 1000000000)
                    ON CONFLICT DO NOTHING""",
                rows,
            )


def vacate(library: Library, track_ids: Iterable[int]) -> None:
    """Free these tracks' paths for each other, within the transaction that gives them new ones."""
    with library.writing() as db:
        db.executemany("UPDATE tracks SET path = CAST(id AS BLOB) WHERE id = ?", zip(track_ids))


def update(library: Library, track_id: int, row: Mapping[str, Any], *, same_audio: bool) -> None:
    """Point a track at a moved or changed file. Ratings and play counts that the file lacks are kept."""
    values = {column: f":{column}" for column in row}
    values |= {"rating": "coalesce(:rating, rating)", "plays": "coalesce(max(:plays, plays), :plays, plays)"}
    assignments = ", ".join(f"{column} = {value}" for column, value in values.items())
    with library.writing("tracks") as db:
        db.execute(f"UPDATE tracks SET {assignments}, state = 'present' WHERE id = {track_id}", row)
        db.execute(
            "DELETE FROM sounds WHERE track_id = ? AND (error IS NOT NULL OR NOT ?)", [track_id, same_audio]
        )
        db.execute("DELETE FROM embeddings WHERE track_id = ? AND NOT ?", [track_id, same_audio])
        terms.refresh(library, [track_id])


def set_state(library: Library, track_ids: Sequence[int], state: State) -> None:
    if track_ids:
        with library.writing("tracks") as db:
            sql = f"UPDATE tracks SET state = ? WHERE id IN {MANY}"
            db.execute(sql, [state, many(track_ids)])


def in_state(library: Library, state: State) -> list[int]:
    return library.column(f"SELECT id FROM tracks WHERE {_IN_STATE}", [state])


def offline_root(library: Library) -> tuple[int, str, int] | None:
    """A music folder that has offline tracks: its id, its path for display, and how many."""
    sql = f"""SELECT root_id, roots.path, count(*) FROM tracks JOIN roots ON roots.id = root_id
             WHERE {_IN_STATE} GROUP BY root_id LIMIT 1"""
    return next(
        ((id_, path.decode(errors="replace"), count) for id_, path, count in library.read(sql, ["offline"])),
        None,
    )


def in_root(library: Library, root_id: int) -> list[int]:
    return library.column("SELECT id FROM tracks WHERE root_id = ?", [root_id])


def under(library: Library, path: bytes) -> list[int]:
    """The track at `path`, or those inside it, in the order of their paths."""
    folder = os.path.join(path, b"")
    sql = "SELECT id FROM tracks WHERE path = ? OR (path > ? AND path < ?) ORDER BY path"
    return library.column(sql, [path, folder, folder + b"\xff\xff"])


def unreadable(library: Library) -> dict[File, str]:
    return {File._make(row[:-1]): row[-1] for row in library.read("SELECT * FROM unreadable ORDER BY path")}


def problems(library: Library) -> dict[str, str]:
    """Why each file could not be read, or could not be analysed."""
    reasons = {file.path: reason for file, reason in unreadable(library).items()} | sounds.failures(library)
    return {os.fsdecode(path): reasons[path] for path in sorted(reasons)}


def problem_count(library: Library) -> int:
    failed = "SELECT count(*) FROM sounds WHERE error IS NOT NULL"
    return int(library.value(f"SELECT ({failed}) + count(*) FROM unreadable"))


def set_unreadable(library: Library, reasons: Mapping[File, str]) -> None:
    if reasons != unreadable(library):
        with library.writing("tracks") as db:
            db.execute("DELETE FROM unreadable")
            rows = [(*file, reason) for file, reason in reasons.items()]
            db.executemany("REPLACE INTO unreadable VALUES (?, ?, ?, ?, ?)", rows)


def forget(library: Library, track_ids: Sequence[int], *, root_id: int | None = None) -> None:
    """Drop tracks, and the music folder if given. Playlists keep their places as unmatched entries."""
    with editing(library, "Forget") as edit, library.writing("tracks", "sounds") as db:
        leaving = {id_: Entry(None, Reference.to(t)) for id_, t in tracks.by_id(library, track_ids).items()}
        for playlist in playlists.holding(library, track_ids):
            content = playlists.entries(library, playlist.id)
            playlists.fill(edit, playlist.id, [leaving.get(entry.track_id or 0, entry) for entry in content])
        db.execute(f"DELETE FROM tracks WHERE id IN {MANY}", [many(track_ids)])
        db.execute("DELETE FROM roots WHERE id = ?", [root_id])
