"""Listing the audio and playlist files under the music folders."""

import os
import re
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from stat import S_ISDIR, S_ISREG

from sidecut.library.files import File
from sidecut.paths import for_disk, is_audio, prefix
from sidecut.scan import cue_sheets
from sidecut.scan.drives import Drives, StalledError

_NOT_MUSIC = re.compile(
    # What systems, NAS boxes and sync tools keep. Other names may start with a dot, as ".38 Special" does.
    rb"(?i)\._.*|\.AppleDouble|__MACOSX|\.Trash(es|-\d+)?|\$RECYCLE\.BIN|RECYCLER|[#@.]recycle|@eaDir"
    rb"|System Volume Information|lost\+found|[.#]snapshots?|@Recently-Snapshot|\.(git|zfs|@__thumb)"
    rb"|\.(st(versions|folder)|sync(archive|trash)?|dropbox\.cache|debris|tmp\.drive(up|down)load)"
    rb"|\.(SynologyWorkingDirectory|TemporaryItems|thumbnails)|\.trashed-\d+-.*"
)
#: A folder that holds one of these is skipped, unless the user chose it.
_MARKERS = {
    b".nomedia": "Skipped, because it holds a .nomedia file; add it as a music folder to have it scanned",
    b".sidecut-copies": "Skipped, because it holds Sidecut's own copies of songs",
}


@dataclass
class Listing:
    audio: list[File] = field(default_factory=list)
    playlists: list[bytes] = field(default_factory=list)
    skipped: dict[bytes, str] = field(default_factory=dict)  # folders with a marker, each with a note
    cue_images: list[bytes] = field(default_factory=list)
    folders: set[bytes] = field(default_factory=set)  # those that could be listed
    mounts: set[bytes] = field(default_factory=set)  # folders that lead to another drive, or may
    unreachable: list[bytes] = field(default_factory=list)  # where files that were not seen may still exist
    unreadable: dict[bytes, str] = field(default_factory=dict)  # those of them that are a problem, and why

    def fail(self, path: bytes, error: OSError) -> None:
        self.unreachable.append(path)
        if not isinstance(error, FileNotFoundError | StalledError):  # an unplugged drive is no fault
            self.unreadable[path] = error.strerror or str(error)


def walk(
    roots: Sequence[bytes],
    drives: Drives,
    is_playlist: Callable[[bytes], bool],
    on_progress: Callable[[int], None],
) -> Listing:
    """List each file once. `on_progress` is told how many audio files have been found so far."""
    current = _Walk(roots, drives, is_playlist)

    def from_the_start() -> Listing:
        nonlocal current
        current = _Walk(roots, drives, is_playlist)
        return current.run()

    return drives.run(from_the_start, lambda: on_progress(len(current.listing.audio)))


class _Walk:
    """Depth first. Links are followed last, so that a file is known by its real place."""

    def __init__(self, roots: Sequence[bytes], drives: Drives, is_playlist: Callable[[bytes], bool]) -> None:
        self.listing = Listing()
        self._roots, self._touch, self._is_playlist = roots, drives.touch, is_playlist
        self._queue: deque[tuple[bytes, int | None]] = deque()  # each folder, and its parent's device
        self._visited: set[tuple[int, int]] = set()
        self._linked_files: list[File] = []

    def run(self) -> Listing:
        self._queue.extend((root, None) for root in self._roots)
        while self._queue:
            folder, parent_device = self._queue.popleft()
            try:
                self._enter(folder, parent_device)
            except OSError as error:
                # A single song that was added by itself is missing, unless its whole folder is gone.
                is_song = isinstance(error, FileNotFoundError) and is_audio(folder)
                if not (is_song and os.path.isdir(os.path.dirname(folder))):
                    self.listing.fail(folder, error)
        self._add_linked_files()
        return self.listing

    def _enter(self, folder: bytes, parent_device: int | None) -> None:
        self._touch(folder)
        status = os.stat(for_disk(folder))
        if S_ISREG(status.st_mode):
            self._linked_files.append(_file(folder, status))
            return
        if status.st_ino and (status.st_dev, status.st_ino) in self._visited:
            return
        with os.scandir(for_disk(folder)) as scan:
            entries = sorted(scan, key=lambda entry: entry.name)
        names = [entry.name for entry in entries]
        if (markers := _MARKERS.keys() & names) and folder not in self._roots:
            self.listing.skipped[folder] = _MARKERS[max(markers)]
            return
        self._visited.add((status.st_dev, status.st_ino))
        self.listing.folders.add(folder)
        if status.st_dev != parent_device:
            self.listing.mounts.add(folder)
        below, inside = [], prefix(folder)
        for entry in entries:
            path = inside + entry.name
            try:
                if not _NOT_MUSIC.fullmatch(entry.name) and self._visit(entry, path):
                    below.append((path, status.st_dev))
            except OSError as error:
                self.listing.fail(path, error)
        self.listing.cue_images += cue_sheets.images(inside, names)
        self._queue.extendleft(reversed(below))

    def _visit(self, entry: os.DirEntry[bytes], path: bytes) -> bool:
        """Note a file or a link. Returns whether the entry is a plain folder instead."""
        self._touch(path)
        if entry.is_dir(follow_symlinks=False):
            return True
        if entry.is_symlink() and S_ISDIR(entry.stat().st_mode):  # raises if the link leads nowhere
            self._queue.append((path, None))
        elif is_audio(entry.name) and entry.is_file():
            (self._linked_files if entry.is_symlink() else self.listing.audio).append(
                _file(path, entry.stat())
            )
        elif self._is_playlist(entry.name) and entry.is_file():
            self.listing.playlists.append(path)
        return False

    def _add_linked_files(self) -> None:
        """One link for each file that is not listed already."""
        by_target: dict[bytes, File] = {}
        for link in self._linked_files:
            try:
                self._touch(link.path)
                target = os.path.realpath(link.path)
                folder = os.stat(os.path.dirname(target))
                if (folder.st_dev, folder.st_ino) not in self._visited or not is_audio(target):
                    by_target.setdefault(target, link)
            except OSError as error:
                self.listing.fail(link.path, error)
        self.listing.audio += by_target.values()


def _file(path: bytes, status: os.stat_result) -> File:
    return File(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
