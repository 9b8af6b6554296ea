"""Trying the files that failed again once the software that reads them has changed."""

from functools import cache
from importlib.metadata import distributions

from sidecut import __version__
from sidecut.library import problems, settings
from sidecut.library.database import Library

_READERS = ("av", "mutagen", "numpy", "soundfile")


def retry_after_upgrade(library: Library) -> None:
    if settings.recall(library, "readers") != _versions():
        with library.writing():
            if problems.count(library):
                problems.retry(library)
            settings.remember(library, "readers", _versions())


@cache
def _versions() -> list[str]:
    return [__version__, *(found.version for name in _READERS for found in distributions(name=name))]
