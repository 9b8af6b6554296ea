"""The folder of copies beside exported playlists: where it is, what in it is Sidecut's, and whose song."""

import hashlib
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO
from urllib.parse import unquote

from sidecut import names, paths
from sidecut.library import copies, folders, tracks
from sidecut.library.copies import Record
from sidecut.library.database import Library

MARKER = ".sidecut-copies"  # a scan skips the folder that holds it
PARTIAL = ".sidecut.partial"  # the one copy that is being written
NAMES = ("Music", "Sidecut copies")
_SAMPLE = 65_536  # bytes


def locate(library: Library, folder: Path) -> Path:
    """`Music`, unless that holds the user's own music, which the marker would hide from the scan."""
    usual, other = (folder / name for name in NAMES)
    holds_a_root = any(map(paths.within([_real(usual)]), _real_roots(library)))
    is_users = _is_shared(usual) and paths.within(_real_roots(library))(_real(usual))
    return other if holds_a_root or is_users or (other / MARKER).exists() else usual


def prepare(place: Path) -> None:
    """Make the folder, and mark it unless it has someone else's songs too."""
    place.mkdir(exist_ok=True)
    (place / PARTIAL).unlink(missing_ok=True)
    if not _is_shared(place) and not (place / MARKER).exists():
        (place / MARKER).touch()


def digest(file: BinaryIO) -> str:
    """Of the size, both ends and the middle. Reading all would take minutes, and FAT's times tell nothing."""
    size = file.seek(0, os.SEEK_END)
    summed = hashlib.sha256(str(size).encode())
    for start in (0, size // 2, max(0, size - _SAMPLE)):
        file.seek(start)
        summed.update(file.read(_SAMPLE))
    return summed.hexdigest()[:24]


def digest_at(path: bytes | str) -> str | None:
    with suppress(OSError), open(paths.for_disk(path), "rb") as file:
        return digest(file)
    return None


def size_at(path: bytes) -> int | None:
    try:
        return os.lstat(paths.for_disk(path)).st_size
    except (FileNotFoundError, NotADirectoryError):
        return None


def survey(library: Library, place: Path) -> tuple[list[Record], list[Record]]:
    """The records whose files are there, judged by size, and those whose files are gone or changed."""
    by_path = defaultdict(list)
    for record in copies.inside(library, os.fsencode(place)):
        by_path[record.path].append(record)
    there: list[Record] = []
    outdated: list[Record] = []
    for path, records in by_path.items():
        size, found = size_at(path), digest_at(path) if len(records) > 1 else records[0].digest
        for record in records:
            (there if record.size == size and record.digest == found else outdated).append(record)
    return there, outdated


def is_ours(library: Library, record: Record) -> bool:
    """Whether the file is as Sidecut wrote it, and so may be replaced or removed."""
    return digest_at(record.path) == record.digest and not tracks.id_at(library, os.fsdecode(record.path))


def remove(record: Record, place: Path) -> None:
    """Delete a copy, and the folders that this leaves empty."""
    os.unlink(paths.for_disk(record.path))
    with suppress(OSError):
        for parent in Path(os.fsdecode(record.path)).relative_to(place).parents[:-1]:
            (place / parent).rmdir()


def finder(library: Library, folder: Path) -> Callable[[str], Record | None]:
    """What gives the copy that a line of a playlist in `folder` names."""
    records = [each for name in NAMES for each in copies.inside(library, os.fsencode(folder / name))]
    start = len(paths.prefix(os.fsencode(folder)))
    by_line = {os.fsdecode(each.path[start:]): each for each in records}
    find = ending_finder(by_line)
    return lambda location: by_line.get(find(location) or "")


def ending_finder(lines: Iterable[str]) -> Callable[[str], str | None]:
    """What gives the longest of `lines` that a location ends in, however a player has spelled it."""
    known = {_parts(line): line for line in lines}

    def find(location: str) -> str | None:
        spellings = map(_parts, [location, unquote(location)] if known else [])
        endings = (parts[at:] for parts in spellings for at in range(len(parts)))
        return next(filter(None, map(known.get, endings)), None)

    return find


def _parts(location: str) -> tuple[str, ...]:
    """Android's apps write a colon after the name of the storage."""
    return tuple(part for part in re.split(r"[/\\:]", names.caseless(location)) if part.strip("."))


def _is_shared(place: Path) -> bool:
    if not place.is_dir() or (place / MARKER).exists():
        return False
    return any(not name.startswith(".") for name in os.listdir(place))


def _real(path: Path) -> bytes:
    return os.fsencode(os.path.realpath(path).lower())


def _real_roots(library: Library) -> list[bytes]:
    return [_real(Path(os.fsdecode(root))) for root in folders.roots(library)]
