"""What the user has said of suggestions: songs dismissed from a playlist, and music kept out of all."""

import os
from collections import defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple
from urllib.parse import quote, unquote_to_bytes

from sidecut.library.database import Library
from sidecut.library.edits import Edit, Scope


class Exclusion(NamedTuple):
    kind: Literal["folder", "term", "track"]
    value: str  # a percent-encoded path, a term, or a track's id


def folder_exclusion(folder: str) -> Exclusion:
    return Exclusion("folder", quote(os.fsencode(folder)))


def folder_prefix(value: str) -> bytes:
    """What the paths in an excluded folder start with."""
    return os.path.join(unquote_to_bytes(value), b"")


def follow_folder(library: Library, old: bytes, new: bytes) -> None:
    """Keep ruling out what is in a folder that has moved. Both paths end in a separator."""
    with library.writing("opinions") as db:
        for kind, value in exclusions(library):
            if kind == "folder" and (path := folder_prefix(value)).startswith(old):
                moved = quote(new + path.removeprefix(old))
                db.execute("UPDATE OR REPLACE exclusions SET value = ? WHERE value = ?", [moved, value])


def dismissed(library: Library) -> dict[int, list[int]]:
    """The tracks dismissed from each playlist."""
    found = defaultdict(list)
    for playlist_id, track_id in library.read("SELECT playlist_id, track_id FROM dismissals"):
        found[playlist_id].append(track_id)
    return found


def set_dismissed(edit: Edit, playlist_id: int, track_ids: Iterable[int]) -> None:
    rows = [(playlist_id, track_id) for track_id in set(track_ids)]
    edit.replace(Scope("dismissals", "playlist_id", playlist_id, "playlists"), rows)


def dismiss(edit: Edit, playlist_id: int, track_ids: Iterable[int]) -> None:
    set_dismissed(edit, playlist_id, [*dismissed(edit.library)[playlist_id], *track_ids])


def exclusions(library: Library) -> list[Exclusion]:
    return list(map(Exclusion._make, library.read("SELECT kind, value FROM exclusions ORDER BY 1, 2")))


def set_excluded(edit: Edit, changed: Iterable[Exclusion], *, excluded: bool) -> None:
    now, named = set(exclusions(edit.library)), set(changed)
    wanted = now | named if excluded else now - named
    for kind in {exclusion.kind for exclusion in named}:
        rows: list[tuple[str, ...]] = [exclusion for exclusion in wanted if exclusion.kind == kind]
        edit.replace(Scope("exclusions", "kind", kind, "opinions"), rows)
