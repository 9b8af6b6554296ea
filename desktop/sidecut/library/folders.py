"""The music folders, and the one routine that moves a folder."""

import os
from collections import Counter
from collections.abc import Set

from sidecut import paths
from sidecut.library import feedback, settings
from sidecut.library.database import Library
from sidecut.library.edits import editing

_WITHIN = "(path = :folder OR (path > :prefix AND path < :end))"


def roots(library: Library) -> list[bytes]:
    """The music folders, and the single songs that were added from outside them."""
    return library.column("SELECT path FROM roots ORDER BY id")


def add_root(library: Library, path: bytes) -> None:
    with library.writing("folders") as db:
        db.execute("INSERT OR IGNORE INTO roots (path) VALUES (?)", [path])


def remove_root(library: Library, path: bytes) -> None:
    with library.writing("folders") as db:
        db.execute("DELETE FROM roots WHERE path = ?", [path])


def request_scan(library: Library) -> None:
    with library.writing("folders"):
        pass


def drives(library: Library) -> set[bytes]:
    """The folders that can be unplugged: the roots, and the mount points and links ever seen in them."""
    own = roots(library)
    return {*own, *filter(paths.within(own), map(os.fsencode, settings.recall(library, "mounts") or ()))}


def remember_drives(library: Library, found: Set[bytes]) -> None:
    if not found <= (before := drives(library)):
        settings.remember(library, "mounts", sorted(map(os.fsdecode, before | found)))


def tracks_in(library: Library, folder: bytes) -> dict[bytes, int]:
    """The id of the track at a path, or of those inside it, by path and in the order of the paths."""
    sql = f"SELECT path, id FROM tracks WHERE {_WITHIN} AND state != 'forgotten' ORDER BY path"
    return dict(library.read(sql, _bounds(folder)))


def tracks_only_in(library: Library, root: bytes) -> list[int]:
    """The tracks of a music folder that no other music folder holds too."""
    is_in_other = paths.within(other for other in roots(library) if other != root)
    return [track_id for path, track_id in tracks_in(library, root).items() if not is_in_other(path)]


def offline_root(library: Library) -> tuple[bytes, int] | None:
    """A music folder that has offline tracks, and how many."""
    offline = library.column("SELECT path FROM tracks WHERE state != 'present' AND state = 'offline'")
    counts = Counter({root: sum(map(paths.within([root]), offline)) for root in roots(library) if offline})
    return next(iter((+counts).most_common(1)), None)


def move(library: Library, old: bytes, new: bytes, *, may_return: bool = False) -> None:
    """Carry along what is known by a path in a folder: exclusions, playlist files, copies, destinations.

    If the folder `may_return`, what is known of the old place is kept too.
    """
    moved = {
        exclusion: feedback.folder_exclusion(paths.rebased(folder, old, new))
        for folder, exclusion in feedback.excluded_folders(library).items()
        if paths.within([old])(folder)
    }
    with editing(library, "Move") as edit, library.writing("offers") as db:
        feedback.set_excluded(edit, () if may_return else moved, excluded=False)
        feedback.set_excluded(edit, moved.values(), excluded=True)
        for table in ("playlist_files", "merge_bases", "import_stamps", "exports", "copies", "destinations"):
            for path, *rest in library.read(f"SELECT * FROM {table} WHERE {_WITHIN}", _bounds(old)):
                row = [paths.rebased(path, old, new), *rest]
                db.execute(f"REPLACE INTO {table} VALUES ({','.join('?' * len(row))})", row)
                db.execute(f"DELETE FROM {table} WHERE path = ? AND NOT ?", [path, may_return])


def relink(library: Library, old: bytes, new: bytes) -> None:
    """Take the user's word that a music folder has moved. The next scan checks each file."""
    with library.writing("tracks") as db:
        for root in filter(paths.within([old]), roots(library)):
            remove_root(library, root)
            add_root(library, paths.rebased(root, old, new))
        # A track whose new path is known already stays behind, for the scan to merge the two.
        rows = library.read(f"SELECT path, id FROM tracks WHERE {_WITHIN}", _bounds(old))
        moves = [(paths.rebased(path, old, new), track_id) for path, track_id in rows]
        db.executemany("UPDATE OR IGNORE tracks SET path = ?, former_path = NULL WHERE id = ?", moves)
        move(library, old, new)


def _bounds(folder: bytes) -> dict[str, bytes]:
    return {"folder": folder, "prefix": paths.prefix(folder), "end": paths.prefix(folder) + b"\xff\xff"}
