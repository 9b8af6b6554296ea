"""The record of playlist files: those found by a scan, those imported, and those that Sidecut wrote."""

import json
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from sidecut.library.database import Library
from sidecut.library.edits import Edit, Scope
from sidecut.library.playlists import Entry, Reference


class Imported(NamedTuple):
    playlist_id: int
    entries: list[Entry]  # as the file had them, to tell its later changes from the user's


class Exported(NamedTuple):
    path: bytes
    digest: str
    playlist_id: int


def set_found(library: Library, paths: Collection[bytes]) -> None:
    waiting = set(library.column("SELECT path FROM playlist_files WHERE NOT answered"))
    new = set(paths) - set(library.column("SELECT path FROM playlist_files"))
    if new or waiting.difference(paths):
        with library.writing("tracks") as db:
            db.executemany("DELETE FROM playlist_files WHERE path = ?", zip(waiting.difference(paths)))
            db.executemany("INSERT OR IGNORE INTO playlist_files (path) VALUES (?)", zip(new))


def on_offer(library: Library) -> list[bytes]:
    """Playlist files in the music folders that the user has neither imported, declined nor exported."""
    return library.column(
        """SELECT path FROM playlist_files
           WHERE NOT answered AND path NOT IN (SELECT path FROM exports) ORDER BY path"""
    )


def set_answered(library: Library, paths: Iterable[bytes]) -> None:
    with library.writing("opinions") as db:
        db.executemany("REPLACE INTO playlist_files VALUES (?, 1)", zip(paths))


def follow_folder(library: Library, old: bytes, new: bytes) -> None:
    """Keep knowing the playlist files of a folder that has moved. Both paths end in a separator."""
    with library.writing() as db:
        for table in ("playlist_files", "imports", "exports"):
            paths = [path for path in library.column(f"SELECT path FROM {table}") if path.startswith(old)]
            moves = [(new + path.removeprefix(old), path) for path in paths]
            db.executemany(f"UPDATE OR REPLACE {table} SET path = ? WHERE path = ?", moves)


def last_import(library: Library, path: bytes, key: str) -> Imported | None:
    sql = "SELECT playlist_id, entries FROM imports WHERE path = ? AND key = ?"
    for playlist_id, text in library.read(sql, [path, key]):
        entries = [Entry(track_id, Reference(*fields)) for track_id, fields in json.loads(text)]
        return Imported(playlist_id, entries)
    return None


def record_import(edit: Edit, playlist_id: int, path: bytes, key: str, entries: Sequence[Entry]) -> None:
    row = (playlist_id, path, key, json.dumps(entries))
    edit.replace(Scope("imports", "playlist_id", playlist_id, "playlists"), [row])


def exports(library: Library, path: bytes | None = None) -> list[Exported]:
    """What Sidecut last wrote at `path`, or anywhere."""
    return list(
        map(Exported._make, library.read("SELECT * FROM exports WHERE path = coalesce(?, path)", [path]))
    )


def announce_export(library: Library, export: Exported) -> None:
    """Record a file before writing it, so that a crash leaves no export that Sidecut would disown."""
    with library.writing() as db:
        db.execute("INSERT INTO exports VALUES (?, ?, ?)", export)


def settle_export(library: Library, path: bytes, export: Exported | None) -> None:
    """Record what is now at `path`, and forget what was there before."""
    with library.writing() as db:
        db.execute("DELETE FROM exports WHERE path = ?", [path])
        if export:
            announce_export(library, export)
