"""Which generation of kept fits is true of the songs as they are, and making the next. It loads no model."""

import hashlib
import shutil
from functools import cache
from pathlib import Path

import sidecut
from sidecut.library import fits
from sidecut.library.database import Library
from sidecut.library.topics import Topic
from sidecut.work import services
from sidecut.work.process.children import Child
from sidecut.work.recommend.results import SONG_TOPICS

#: Descriptors and the tagger's embeddings are announced by "sounds" alone.
TOPICS: frozenset[Topic] = SONG_TOPICS | {"sounds"}
#: About how many songs are fitted in a second.
SONGS_A_SECOND = 10_000
#: In bytes. Fits never take the room that the user's next edit needs.
_SPARE_ROOM = 500_000_000
_SOURCES = ("names.py", "same_song/*.py", "sound/*.py", "words/*.py", "taste/**/*.py", "work/recommend/*.py")


def current(library: Library) -> str:
    """The stamp of what is computed now."""
    return fits.stamp(library, TOPICS, _code_version())


def latest(library: Library) -> str | None:
    return fits.latest(library, _code_version())


def has_room(library: Library) -> bool:
    return library.is_writable and shutil.disk_usage(library.path.parent).free > _SPARE_ROOM


def renewable(library: Library) -> str | None:
    """The latest generation, if a newer one could take its place. Only then may it serve while outdated."""
    return latest(library) if has_room(library) else None


def outdated(library: Library) -> str | None:
    """The `renewable` generation, if the songs have changed since."""
    return None if (stamp := renewable(library)) == current(library) else stamp


def renew(library: Library) -> bool:
    """If fits are kept and the songs have changed since, make them anew in a child, and say so."""
    if not (before := outdated(library)):
        return False
    try:
        with Child(services.recommender, library.path) as child:
            child.receive()
            child.call("prepare")
            child.call("keep")
    finally:
        if latest(library) == before:  # so the window has to fit for itself
            fits.drop(library)
    return latest(library) is not None


@cache
def _code_version() -> str:
    """Sidecut also runs from a checkout, where the code changes between releases."""
    digest, root = hashlib.sha256(sidecut.__version__.encode()), Path(sidecut.__file__).parent
    for file in sorted(file for pattern in _SOURCES for file in root.glob(pattern)):
        digest.update(file.read_bytes())
    return digest.hexdigest()[:16]
