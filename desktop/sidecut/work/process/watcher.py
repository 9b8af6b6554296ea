"""Noticing changes in the music folders while the app runs."""

import os
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress

from watchdog import events
from watchdog.observers import Observer

from sidecut.scan.walk import is_audio, is_playlist

_QUIET_SECONDS = 2.0  # a rip or a download is many events: wait until they stop
_CHANGES: list[type[events.FileSystemEvent]] = [
    *(events.FileCreatedEvent, events.FileDeletedEvent, events.FileModifiedEvent, events.FileMovedEvent),
    *(events.DirCreatedEvent, events.DirDeletedEvent, events.DirMovedEvent),
]


class FolderWatcher(events.FileSystemEventHandler):
    def __init__(self, changed: Callable[[], None]) -> None:
        self._changed = changed
        self._stirred = threading.Event()
        self._folders: tuple[bytes, ...] = ()
        self._watched: dict[str, bool] = {}
        self._observer = Observer()
        self._observer.start()
        threading.Thread(target=self._wait_for_quiet, daemon=True).start()

    def follow(self, folders: Sequence[str]) -> None:
        """Watch these folders, and their parents, which is where a folder is seen to go and come back."""
        places = {os.path.dirname(folder): False for folder in folders} | dict.fromkeys(folders, True)
        reachable = {place: whole for place, whole in places.items() if os.path.isdir(place)}
        self._folders = tuple(os.path.join(os.fsencode(folder), b"") for folder in folders)
        if reachable != self._watched:
            self._watched = reachable
            self._observer.unschedule_all()
            for place, whole in reachable.items():
                with suppress(OSError):  # the system's limit on watches; the regular rescan still comes
                    self._observer.schedule(self, place, recursive=whole, event_filter=_CHANGES)

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        for path in map(os.fsencode, (event.src_path, event.dest_path)):
            is_inside = os.path.join(path, b"").startswith(self._folders)
            if is_inside and (event.is_directory or is_audio(path) or is_playlist(path)):
                self._stirred.set()

    def _wait_for_quiet(self) -> None:
        while self._stirred.wait():
            while self._stirred.wait(_QUIET_SECONDS):
                self._stirred.clear()
            self._changed()
