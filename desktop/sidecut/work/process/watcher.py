"""Noticing changes in the music folders while the app runs."""

import logging
import os
import threading
from collections.abc import Callable, Set

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver

from sidecut import paths
from sidecut.exchange.formats import is_playlist

_QUIET_SECONDS = 2.0  # a rip or a download is many events: wait until they stop
_MOST_WATCHED = 30  # folders; each takes up to two of the 128 inotify instances that Linux gives a user
_CHANGES: list[type[events.FileSystemEvent]] = [
    *(events.FileCreatedEvent, events.FileDeletedEvent, events.FileModifiedEvent, events.FileMovedEvent),
    *(events.DirCreatedEvent, events.DirDeletedEvent, events.DirMovedEvent),
]
_UNWATCHED = "Changes there are found by the scan every half hour"


class FolderWatcher:
    def __init__(self, changed: Callable[[], None]) -> None:
        self._changed = changed
        self._stirred = threading.Event()
        self._watches: dict[bytes, _Watch] = {}
        threading.Thread(target=self._wait_for_quiet, daemon=True).start()

    def follow(self, folders: Set[bytes]) -> None:
        """Watch these folders from now on. This never waits for a disk."""
        chosen = sorted(folders, key=len)[:_MOST_WATCHED]
        if len(folders) > len(chosen) and set(chosen) != self._watches.keys():
            logging.warning("%d linked folders are not watched. %s", len(folders) - len(chosen), _UNWATCHED)
        for folder in self._watches.keys() - chosen:
            self._watches.pop(folder).close()
        for folder in chosen:
            self._watches[folder] = self._watches.get(folder) or _Watch(folder, self._stirred.set)
            self._watches[folder].renew()

    def close(self) -> None:
        self.follow(set())

    def _wait_for_quiet(self) -> None:
        while self._stirred.wait():
            while self._stirred.wait(_QUIET_SECONDS):
                self._stirred.clear()
            self._changed()


class _Watch(events.FileSystemEventHandler):
    """One folder, and its parent, which is where the folder is seen to go and come back."""

    def __init__(self, folder: bytes, stir: Callable[[], None]) -> None:
        self._folder, self._stir = folder, stir
        self._is_inside = paths.within([folder])
        self._watched: object = None  # what was at the folder's path when the observer started
        self._observer: BaseObserver | None = None
        self._renewing = threading.Lock()
        self._closed = False

    def renew(self) -> None:
        """Start again if another folder is there now. A share may stall, so that is done in a thread."""
        if self._renewing.acquire(blocking=False):
            threading.Thread(target=self._renew, daemon=True).start()

    def close(self) -> None:
        self._closed = True
        if self._observer:
            self._observer.stop()

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        for path in map(os.fsencode, (event.src_path, event.dest_path)):
            # A link to a folder is reported as a file, and on Windows so is a deleted folder.
            # A marker such as .nomedia has no suffix either.
            may_be_folder = event.is_directory or b"." not in os.path.basename(path)[1:]
            if self._is_inside(path) and (may_be_folder or paths.is_audio(path) or is_playlist(path)):
                self._stir()

    def _renew(self) -> None:
        try:
            real, parent = os.path.realpath(self._folder), os.path.realpath(os.path.dirname(self._folder))
            status = os.stat(real) if os.path.isdir(real) else None
            if (now := (real, status and status[1:3], os.path.isdir(parent))) != self._watched:
                self._watched = now
                self._is_inside = paths.within([real, os.path.join(parent, os.path.basename(self._folder))])
                self._observe({parent: False, real: True})
        except OSError as error:  # above all, the system's limit on watches
            logging.warning("%s is not watched (%s). %s", paths.for_display(self._folder), error, _UNWATCHED)
        finally:
            self._renewing.release()

    def _observe(self, recursive_by_folder: dict[bytes, bool]) -> None:
        if self._observer:
            self._observer.stop()
        observer = self._observer = Observer()
        observer.start()
        for folder, recursive in recursive_by_folder.items():
            if os.path.isdir(folder) and not self._closed:
                observer.schedule(self, os.fsdecode(folder), recursive=recursive, event_filter=_CHANGES)
