"""Destinations: the folders, often on a device, that are kept in step with the playlists."""

import json
import os
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from sidecut.errors import SidecutError
from sidecut.library import playlists
from sidecut.library.database import Library
from sidecut.library.playlists import Playlist

State = Literal["new", "synced", "absent", "incomplete", "failed"]


@dataclass(frozen=True)
class Options:
    """The user's choices for an export or a destination, named as on the command line."""

    preset: str = "computer"
    root: str = ""
    m3u: bool = False
    bom: bool = False
    crlf: bool = False
    backslashes: bool = False
    absolute: bool = False
    copy: bool = False
    convert: str = ""  # "mp3" or "opus"
    quality: int = 0  # kbit/s; 0 is the format's default
    overwrite: bool = False  # whether playlist files in the way are replaced unasked


@dataclass(frozen=True)
class Status:
    """How the last sync went."""

    state: State = "new"
    notes: list[str] = field(default_factory=list)
    in_the_way: list[str] = field(default_factory=list)  # names of playlist files that are not Sidecut's


class Destination(NamedTuple):
    id: int
    name: str
    folder: Path
    options: Options
    playlist_ids: list[int] | None  # None for all. A deleted one stays listed, since undo may bring it back.
    paused: bool  # whether the window leaves it alone
    mount: bytes | None  # the mount point under which the folder was chosen
    files: list[str]  # the names of the playlist files that its syncs have written
    status: Status


def every(library: Library) -> list[Destination]:
    rows = library.read(
        """SELECT id, name, path, options, playlist_ids, paused, mount, files, status
           FROM destinations ORDER BY id"""
    )
    return [
        Destination(
            *(id_, name, Path(os.fsdecode(path)), Options(**json.loads(options)), json.loads(ids)),
            *(bool(paused), mount, json.loads(files), Status(**json.loads(status))),
        )
        for id_, name, path, options, ids, paused, mount, files, status in rows
    ]


def get(library: Library, destination_id: int) -> Destination | None:
    return next((each for each in every(library) if each.id == destination_id), None)


def find(library: Library, name: str) -> Destination | None:
    return next((each for each in every(library) if each.name.casefold() == name.casefold()), None)


def named(library: Library, name: str) -> Destination:
    if found := find(library, name):
        return found
    raise SidecutError(f"There is no destination named “{name}”")


def playlists_of(library: Library, destination: Destination) -> list[Playlist]:
    ids = destination.playlist_ids
    return [each for each in playlists.every(library) if ids is None or each.id in ids]


def put(library: Library, destination_id: int | None, name: str, folder: Path, options: Options) -> int:
    """Add a destination, or change the one with this id. Returns its id."""
    values = [os.fsencode(folder), name, json.dumps(asdict(options)), destination_id]
    with library.writing("destinations") as db:
        db.execute(
            """INSERT INTO destinations (path, name, options, id) VALUES (?, ?, ?, ?) ON CONFLICT (id)
               DO UPDATE SET path = excluded.path, name = excluded.name, options = excluded.options""",
            values,
        )
        return int(library.value("SELECT id FROM destinations WHERE name = ?", [name]))


def remove(library: Library, destination_id: int) -> None:
    with library.writing("destinations") as db:
        db.execute("DELETE FROM destinations WHERE id = ?", [destination_id])


def set_playlists(library: Library, destination_id: int, playlist_ids: list[int] | None) -> None:
    with library.writing("destinations"):
        _set(library, destination_id, "playlist_ids", json.dumps(playlist_ids))


def set_paused(library: Library, destination_id: int, paused: bool) -> None:
    """Also asks the window for a sync of those that are not paused."""
    with library.writing("destinations"):
        _set(library, destination_id, "paused", paused)


def start_anew(library: Library, destination_id: int, mount: bytes | None) -> None:
    """Expect nothing of Sidecut's in the folder."""
    with library.writing("destinations"):
        _set(library, destination_id, "mount", mount)
        _set(library, destination_id, "files", "[]")
        _set(library, destination_id, "status", "{}")


def set_files(library: Library, destination: Destination, names: Iterable[str]) -> Destination:
    if (files := sorted(set(names))) != destination.files:
        _set(library, destination.id, "files", json.dumps(files))
    return destination._replace(files=files)


def set_status(library: Library, destination: Destination, status: Status) -> None:
    if status != destination.status:
        with library.writing("synced"):
            _set(library, destination.id, "status", json.dumps(asdict(status)))


def announce_incoming(library: Library) -> None:
    with library.writing("incoming"):
        pass


def forget_merge_bases(library: Library) -> None:
    """After a restore, a newer file at a destination is no edit: merging it would take the restore back."""
    files = [os.fsencode(each.folder / name) for each in every(library) for name in each.files]
    with library.writing() as db:
        db.executemany("DELETE FROM merge_bases WHERE path = ?", zip(map(os.path.realpath, files)))


def _set(library: Library, destination_id: int, column: str, value: object) -> None:
    with library.writing() as db:
        db.execute(f"UPDATE destinations SET {column} = ? WHERE id = ?", [value, destination_id])
