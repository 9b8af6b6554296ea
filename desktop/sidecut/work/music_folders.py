"""Adding, relinking and forgetting music, for the window and the command line alike."""

import os
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from sidecut import paths
from sidecut.errors import SidecutError
from sidecut.library import backups, files, folders
from sidecut.library.copies import originals
from sidecut.library.database import Library
from sidecut.scan import copies, folder_moves
from sidecut.scan.drives import Drives


def is_music(path: Path) -> bool:
    return paths.is_audio(os.fsencode(path)) or path.is_dir()


def check(places: Iterable[Path]) -> None:
    for place in places:
        if not (is_music(place) and place.exists()):
            raise SidecutError(f"{place} is not a folder")


def add(library: Library, places: Sequence[Path]) -> None:
    """Make folders, or single songs, part of the library from the next scan on."""
    check(places)
    for place in places:
        if place.is_dir() or not paths.within(folders.roots(library))(paths.absolute(place)):
            folders.add_root(library, paths.absolute(place))
    folders.request_scan(library)


def relink(library: Library, root: bytes, folder: Path) -> None:
    """Say that a music folder is now `folder`."""
    check([folder])
    new, were = paths.absolute(folder), folders.tracks_in(library, root)
    if were and not any(os.path.exists(paths.rebased(path, root, new)) for path in were):
        raise SidecutError(
            f"None of those songs is in {folder}. If their names changed too, add that folder."
        )
    with library.scan_lock():
        folders.relink(library, root, new)


def forget(library: Library, track_ids: Collection[int]) -> None:
    """Take tracks out of the library. Where it has a copy of one, that takes its place in playlists."""
    backups.take(library)
    with library.scan_lock():
        _forget(library, track_ids, root=None)


def forget_folder(library: Library, root: bytes) -> None:
    """Stop scanning a music folder, and forget the tracks that no other music folder holds."""
    backups.take(library)
    with library.scan_lock():
        _forget(library, folders.tracks_only_in(library, root), root=root)


def _forget(library: Library, track_ids: Collection[int], *, root: bytes | None) -> None:
    moves, rest = copies.merge_with_copies(library, track_ids, Drives(folders.drives(library)))
    with library.writing():
        files.forget(library, rest)
        if root:
            folders.remove_root(library, root)
            folder_moves.follow(library, moves, added=(), is_gone=paths.within([root]))


def any_has_left(library: Library, track_ids: Iterable[int]) -> bool:
    """Whether a file that the last scan found is no longer at its path. A stalled drive tells nothing."""
    drives = Drives(folders.drives(library))
    expected = [song.raw_path for song in originals(library, track_ids).values() if song.state == "present"]

    def is_gone(path: bytes) -> bool:
        drives.touch(path)
        return not os.path.exists(paths.for_disk(path))

    return drives.run(lambda: not drives.stalled and any(map(is_gone, expected)))
