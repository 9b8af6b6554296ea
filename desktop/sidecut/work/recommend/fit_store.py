"""Keeping what is computed from the songs in the library file, as one generation of fits."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from sidecut.errors import SidecutError
from sidecut.library import fits, tracks
from sidecut.library.database import Library
from sidecut.taste import packing
from sidecut.work.recommend import generations

#: A smaller library is fitted about as fast as its fits are read.
FEWEST_SONGS = 1000


class FitStore:
    """A `taste.space.Store`. A thread writes what is put in, while the next value is computed."""

    def __init__(self, library: Library, *, allow_outdated: bool = False) -> None:
        """`allow_outdated` takes the latest generation, even if the songs have changed since."""
        self._library = library
        self._is_worthwhile = tracks.count(library) >= FEWEST_SONGS
        latest = generations.renewable(library) if allow_outdated and self._is_worthwhile else None
        self.stamp = latest or generations.current(library)
        self._writer = ThreadPoolExecutor(1)
        self._for_writing: Library | None = None  # the writer's own connection
        self._has_failed = False

    def get(self, name: str) -> Any:
        with suppress(ValueError):  # a damaged fit is computed again
            if self._is_worthwhile and (found := fits.load(self._library, name, self.stamp)):
                return packing.unpack(*found)
        return None

    def put(self, name: str, value: object) -> None:
        if self._is_worthwhile:
            with suppress(TypeError):  # it is computed at each start
                self._writer.submit(self._write, name, *packing.pack(value))

    def publish(self) -> None:
        """Finish writing, and make this generation the latest, unless it has been superseded."""
        if not self._is_worthwhile:
            return
        self._writer.submit(self._disconnect).result()
        library = self._library

        def is_needless() -> bool:
            return generations.latest(library) in (self.stamp, generations.current(library))

        # Asked before the lock too, so that nothing waits for it in vain.
        if not is_needless() and fits.load(library, fits.TRACK_IDS, self.stamp):
            with suppress(SidecutError), library.expendably():
                fits.publish(library, self.stamp, unless=is_needless)

    def _write(self, name: str, layout: str, chunks: Sequence[Any]) -> None:
        """Whatever goes wrong, such as a full disk or a long lock, only the next start is slower for it."""
        try:
            if not self._has_failed and generations.has_room(self._library):
                if not self._for_writing:
                    self._for_writing = Library(self._library.path)
                    self._for_writing.spare_memory()
                with self._for_writing.expendably():
                    fits.store(self._for_writing, name, self.stamp, layout, chunks)
        except (SidecutError, OSError):
            self._has_failed = True  # the others would each wait as long

    def _disconnect(self) -> None:
        self._has_failed = False
        if self._for_writing:
            self._for_writing.close()
            self._for_writing = None
