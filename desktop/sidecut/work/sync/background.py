"""The window's syncing, as two background jobs.

They never edit a playlist. They announce that a file has edits, and the window merges those, since the undo
stack is there.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from sidecut.library import destinations, playlist_files
from sidecut.library.database import Library
from sidecut.library.destinations import Destination
from sidecut.work.process.progress import Progress
from sidecut.work.sync import devices, syncing

#: Gives the `Progress` for one destination, which ends the work when the function says so.
ProgressFor = Callable[[Destination, Callable[[], bool]], Progress]


class Syncer:
    def __init__(self, progress_for: ProgressFor, make_due: Callable[[], None]) -> None:
        self._progress_for, self._make_due = progress_for, make_due
        self._seen: object = None
        self._had_edits = False
        self.is_watching = False  # whether there is anything to watch

    def watch(self, library: Library) -> None:
        """Make the sync due if a device has come or gone, or a playlist file has changed."""
        every = destinations.every(library)
        files = [os.fsencode(each.folder / name) for each in every for name in each.files]
        files += playlist_files.imported(library)
        self.is_watching = bool(every or files)
        seen = list(map(devices.is_there, every)), list(map(_times, files))
        if seen != self._seen:
            self._seen = seen
            self._make_due()

    def sync(self, library: Library) -> None:
        has_edits = bool(syncing.edited_files(library))
        if has_edits or self._had_edits:
            destinations.announce_incoming(library)
        self._had_edits = has_edits
        for destination in destinations.every(library):
            if not destination.paused:
                has_changed = partial(_has_changed, library, destination)
                syncing.push(library, destination.id, progress=self._progress_for(destination, has_changed))


def _has_changed(library: Library, before: Destination) -> bool:
    """Whether the user has paused, removed or changed a destination."""
    now = destinations.get(library, before.id)
    return not now or now.paused or (now.folder, now.options) != (before.folder, before.options)


def _times(path: bytes) -> tuple[int, int, int] | None:
    with suppress(OSError):
        status = os.stat(path)
        return status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return None
