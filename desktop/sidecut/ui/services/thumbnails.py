"""Finding and shrinking a song's cover. This runs in a child process.

In a thread it would either hold the GIL while it decodes, or ask for it while holding Qt's lock on its image
plugins, which deadlocks with a window that loads an icon.
"""

import os
import re
from contextlib import suppress

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage

from sidecut.paths import for_disk

_PICTURE = re.compile(r".*\.(jpe?g|png|webp)", re.IGNORECASE)
_FRONT = re.compile(r"cover|front|folder|albumart", re.IGNORECASE)


class Thumbnailer:
    def thumbnail(self, path: str, pixels: int) -> bytes:
        """The middle square of the cover of the song at `path`, as 32-bit pixels. Empty if there is none."""
        image = QImage.fromData(_embedded(path) or _beside(path))
        if image.isNull():
            return b""
        fill, smooth = (
            Qt.AspectRatioMode.KeepAspectRatioByExpanding,
            Qt.TransformationMode.SmoothTransformation,
        )
        image = image.scaled(pixels, pixels, fill, smooth).convertToFormat(QImage.Format.Format_RGB32)
        square = image.copy((image.width() - pixels) // 2, (image.height() - pixels) // 2, pixels, pixels)
        return bytes(square.constBits())


def _embedded(path: str) -> bytes:
    from mediafile import MediaFile  # only the child needs it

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
