"""Saving a destination, and telling whether its device is there."""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from sidecut.errors import SidecutError, UsageError
from sidecut.exchange import copies_folder, styles
from sidecut.library import destinations, folders, playlists, settings
from sidecut.library.database import Library
from sidecut.library.destinations import Destination, Options
from sidecut.library.edits import editing
from sidecut.library.playlists import Entry

#: The destination that the setting `mirror_folder` stands for.
MIRROR = "Exports"
_WHERE_DEVICES_APPEAR = tuple(map(Path, ("/media", "/mnt", "/run/media", "/Volumes")))


def save(
    library: Library,
    earlier: Destination | None,
    name: str,
    folder: Path,
    options: Options,
    playlist_ids: list[int] | None,
) -> Destination:
    """Add a destination, or change an `earlier` one."""
    name, folder = " ".join(name.encode(errors="replace").decode().split()), Path(os.path.abspath(folder))
    _check(library, earlier, name, folder, options)
    has_moved = bool(earlier and not is_there(earlier) and _has_our_files(folder, earlier))
    is_new = not earlier or (folder != earlier.folder and not has_moved)
    if is_new:
        _make(folder)
    with library.writing():
        if earlier and has_moved and folder != earlier.folder:  # as when a stick gets another drive letter
            folders.move(library, os.fsencode(earlier.folder), os.fsencode(folder))
            _rebase_entries(library, earlier.folder, folder)
        id_ = destinations.put(library, earlier.id if earlier else None, name, folder, options)
        destinations.set_playlists(library, id_, playlist_ids)
        if is_new:
            destinations.start_anew(library, id_, _mount_point(folder))
    return destinations.named(library, name)


def refill(library: Library, destination: Destination) -> None:
    """Take the user's word that the device is there, though nothing of Sidecut's is on it."""
    if not destination.folder.parent.is_dir():
        raise SidecutError(f"{destination.folder.parent} is not there")
    if not is_there(destination):
        destination.folder.mkdir(exist_ok=True)
        destinations.start_anew(library, destination.id, _mount_point(destination.folder))


def is_there(destination: Destination) -> bool:
    """An empty mount point is a folder too, and so is another stick: only our files prove the device."""
    with suppress(OSError):
        if destination.files:
            return _has_our_files(destination.folder, destination)
        return destination.folder.is_dir() and destination.mount in (None, _mount_point(destination.folder))
    return False


def set_mirror(library: Library, folder: str | None) -> None:
    """Keep every playlist in `folder`, in the style of the settings. None leaves it, and "" forgets it."""
    earlier, chosen = destinations.find(library, MIRROR), settings.load(library)
    options = Options(chosen.export_preset, chosen.server_root if chosen.export_preset == "server" else "")
    if folder:
        save(library, earlier, MIRROR, Path(folder), options, None)
    elif earlier and folder is None:
        options = replace(earlier.options, preset=options.preset, root=options.root)
        save(library, earlier, earlier.name, earlier.folder, options, earlier.playlist_ids)
    elif earlier:
        destinations.remove(library, earlier.id)


def _check(library: Library, earlier: Destination | None, name: str, folder: Path, options: Options) -> None:
    styles.style_of(options)
    styles.conversion_of(options)
    if not name:
        raise UsageError("A destination needs a name")
    if folder.exists() and not folder.is_dir():
        raise SidecutError(f"{folder} is not a folder")
    for other in destinations.every(library):
        if not earlier or other.id != earlier.id:
            if other.name.casefold() == name.casefold():
                raise SidecutError(f"There is a destination named “{other.name}” already")
            if os.path.normcase(os.path.realpath(other.folder)) == os.path.normcase(os.path.realpath(folder)):
                raise SidecutError(f"{folder} is the folder of “{other.name}” already")


def _rebase_entries(library: Library, old: Path, new: Path) -> None:
    """The songs that only the device has are known as its own by the folder that their lines start from."""
    with editing(library, "Move") as edit:
        for playlist_id in playlists.with_unmatched(library):
            entries = [
                Entry(track_id, ref._replace(base=str(new)) if ref and ref.base == str(old) else ref)
                for track_id, ref in playlists.entries(library, playlist_id)
            ]
            playlists.fill(edit, playlist_id, entries)


def _has_our_files(folder: Path, destination: Destination) -> bool:
    markers = [os.path.join(name, copies_folder.MARKER) for name in copies_folder.NAMES]
    return any(os.path.exists(folder / name) for name in (*destination.files, *markers))


def _make(folder: Path) -> None:
    """Make a new folder, but none that would stand in for a device that is not plugged in."""
    if mount := _mount_point(folder.parent):
        under = [each for each in _WHERE_DEVICES_APPEAR if each in folder.parents]
        if not under or under[0] in Path(os.fsdecode(mount)).parents:
            folder.mkdir(exist_ok=True)


def _mount_point(folder: Path) -> bytes | None:
    if not folder.is_dir():
        return None
    real = Path(os.path.realpath(folder))
    return os.fsencode(next(filter(os.path.ismount, [real, *real.parents]), real.anchor))
