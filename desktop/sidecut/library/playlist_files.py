"""The record of playlist files: those found by a scan, those imported, and those that Sidecut wrote."""

import json
import os
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from sidecut.library import tracks
from sidecut.library.database import Library
from sidecut.library.edits import Edit, Scope
from sidecut.library.playlists import Entry, Reference


class MergeBase(NamedTuple):
    """A file's playlist as it was when last imported or exported: what tells its changes from the user's."""

    playlist_id: int
    entries: list[Entry]  # each with its reference


class Exported(NamedTuple):
    path: bytes
    digest: str
    playlist_id: int


def set_found(library: Library, paths: Collection[bytes], is_offline: Callable[[bytes], bool]) -> None:
    waiting = set(library.column("SELECT path FROM playlist_files WHERE NOT answered"))
    gone = [path for path in waiting.difference(paths) if not is_offline(path)]
    new = set(paths) - set(library.column("SELECT path FROM playlist_files"))
    if new or gone:
        with library.writing("offers") as db:
            db.executemany("DELETE FROM playlist_files WHERE path = ?", zip(gone))
            db.executemany("INSERT OR IGNORE INTO playlist_files (path) VALUES (?)", zip(new))


def on_offer(library: Library) -> list[bytes]:
    """Playlist files in the music folders that the user has neither imported, declined nor exported."""
    return library.column(
        """SELECT path FROM playlist_files
           WHERE NOT answered AND path NOT IN (SELECT path FROM exports) ORDER BY path"""
    )


def set_answered(library: Library, paths: Iterable[bytes]) -> None:
    with library.writing("offers") as db:
        db.executemany("REPLACE INTO playlist_files VALUES (?, 1)", zip(paths))


def merge_base(library: Library, path: bytes, key: str) -> MergeBase | None:
    """`key` says which of the file's playlists is meant. One that has been deleted here has no base."""
    sql = "SELECT id, entries FROM merge_bases JOIN playlists ON id = playlist_id WHERE path = ? AND key = ?"
    for playlist_id, text in library.read(sql, [path, key]):
        stored = json.loads(text)
        current = tracks.current_ids(library, {track_id for track_id, _ in stored if track_id})
        existing = tracks.by_id(library, current.values())
        ids = {old: new for old, new in current.items() if new in existing}
        return MergeBase(playlist_id, [Entry(ids.get(id_), Reference(*fields)) for id_, fields in stored])
    return None


def set_merge_bases(edit: Edit, path: bytes, by_key: dict[str, MergeBase]) -> None:
    scope = Scope("merge_bases", "path", path, "offers", guarded=False)
    others = [row for row in scope.rows(edit.library) if row[1] not in by_key]
    rows = [(path, key, playlist_id, json.dumps(entries)) for key, (playlist_id, entries) in by_key.items()]
    edit.replace(scope, [*others, *rows])


def with_merge_base(library: Library) -> set[bytes]:
    return set(library.column("SELECT path FROM merge_bases JOIN playlists ON id = playlist_id"))


def imported(library: Library) -> dict[bytes, str | None]:
    """The imported files whose playlists still exist, each with its stamp when it was last read."""
    rows = library.read(
        """SELECT DISTINCT path, stamp
           FROM merge_bases JOIN playlists ON id = playlist_id LEFT JOIN import_stamps USING (path)"""
    )
    # Files that 0.1.0 imported have no stamp, and nor have exports.
    exported = {os.path.realpath(each.path) for each in exports(library)}
    return {path: stamp for path, stamp in rows if stamp or path not in exported}


def set_stamp(library: Library, path: bytes, stamp: str) -> None:
    with library.writing() as db:
        db.execute("REPLACE INTO import_stamps VALUES (?, ?)", [path, stamp])


def exports(library: Library, path: bytes | None = None) -> list[Exported]:
    """What Sidecut last wrote at `path`, or anywhere."""
    rows = library.read("SELECT DISTINCT * FROM exports WHERE path = coalesce(?, path)", [path])
    return list(map(Exported._make, rows))


def exports_of(library: Library, digest: str) -> list[Exported]:
    return list(map(Exported._make, library.read("SELECT * FROM exports WHERE digest = ?", [digest])))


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
