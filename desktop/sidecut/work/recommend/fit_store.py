"""Keeping what is computed from the songs in the library file, for as long as the songs stay as they are."""

import hashlib
import shutil
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import sidecut
from sidecut.errors import SidecutError
from sidecut.library import fits, tracks
from sidecut.library.database import Library
from sidecut.library.topics import Topic
from sidecut.taste import packing
from sidecut.work.recommend.results import SONG_TOPICS

#: Descriptors and the tagger's embeddings are announced by "sounds" alone.
TOPICS: frozenset[Topic] = SONG_TOPICS | {"sounds"}
#: A smaller library is fitted about as fast as its fits are read.
FEWEST_SONGS = 1000
#: In bytes. Fits never take the room that the user's next edit needs.
_SPARE_ROOM = 500_000_000
_SOURCES = ("names.py", "same_song/*.py", "sound/*.py", "words/*.py", "taste/**/*.py", "work/recommend/*.py")


class FitStore:
    """A `taste.space.Store`. What is put in waits in memory until `write`."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._stamp = self._current_stamp()
        self._is_worthwhile = tracks.count(library) >= FEWEST_SONGS
        self._unwritten: dict[str, object] = {}

    def get(self, name: str) -> Any:
        if name in self._unwritten:
            return self._unwritten[name]
        with suppress(ValueError):  # a damaged fit is computed again
            if self._is_worthwhile and (found := fits.load(self._library, name, self._stamp)):
                return packing.unpack(*found)
        return None

    def put(self, name: str, value: object) -> None:
        if self._is_worthwhile:
            self._unwritten[name] = value

    def write(self) -> None:
        """Whatever goes wrong, such as a full disk or a lock, only the next start is slower for it."""
        if not self._unwritten:
            return
        # Songs are read when first needed, so after a change, a value may be of neither state.
        if self._stamp != self._current_stamp():
            self._unwritten.clear()
            return
        with suppress(SidecutError, OSError), self._library.expendably():
            fits.drop_outdated(self._library, self._stamp)
            while self._unwritten and shutil.disk_usage(self._library.path.parent).free > _SPARE_ROOM:
                name, value = next(iter(self._unwritten.items()))
                try:
                    layout, chunks = packing.pack(value)
                except TypeError:
                    pass  # it is computed at each start
                else:
                    fits.store(self._library, name, self._stamp, layout, chunks)
                del self._unwritten[name]

    def _current_stamp(self) -> str:
        return fits.stamp(self._library, TOPICS, _code_version())


@cache
def _code_version() -> str:
    """Sidecut also runs from a checkout, where the code changes between releases."""
    digest, root = hashlib.sha256(sidecut.__version__.encode()), Path(sidecut.__file__).parent
    for file in sorted(file for pattern in _SOURCES for file in root.glob(pattern)):
        digest.update(file.read_bytes())
    return digest.hexdigest()[:16]
