"""Finding a song's cover: in its file, or else beside it."""

import os
import re
from contextlib import suppress

from sidecut.paths import for_disk

_PICTURE = re.compile(r".*\.(jpe?g|png|webp)", re.IGNORECASE)
_FRONT = re.compile(r"cover|front|folder|albumart", re.IGNORECASE)


def cover_of(path: str) -> bytes:
    """The picture's file, or nothing."""
    return _embedded(path) or _beside(path)


def _embedded(path: str) -> bytes:
    from mediafile import MediaFile  # slow to import

    with suppress(Exception), open(for_disk(path), "rb") as file:  # a picture is never worth an error
        return bytes(MediaFile(file).art or b"")
    return b""


def _beside(path: str) -> bytes:
    folder = os.path.dirname(path)
    with suppress(OSError):
        pictures = sorted(name for name in os.listdir(folder) if _PICTURE.fullmatch(name) and name[0] != ".")
        fronts = [name for name in pictures if _FRONT.search(name)]
        if fronts or len(pictures) == 1:
            with open(os.path.join(folder, (fronts or pictures)[-1]), "rb") as file:
                return file.read()
    return b""
