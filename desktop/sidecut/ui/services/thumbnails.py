"""Finding and shrinking a song's cover. This runs in a child process.

In a thread it would either hold the GIL while it decodes, or ask for it while holding Qt's lock on its image
plugins, which deadlocks with a window that loads an icon.
"""

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage

from sidecut.exchange.covers import cover_of


class Thumbnailer:
    def thumbnail(self, path: str, pixels: int) -> bytes:
        """The middle square of the cover of the song at `path`, as 32-bit pixels. Empty if there is none."""
        image = QImage.fromData(cover_of(path))
        if image.isNull():
            return b""
        fill, smooth = (
            Qt.AspectRatioMode.KeepAspectRatioByExpanding,
            Qt.TransformationMode.SmoothTransformation,
        )
        image = image.scaled(pixels, pixels, fill, smooth).convertToFormat(QImage.Format.Format_RGB32)
        square = image.copy((image.width() - pixels) // 2, (image.height() - pixels) // 2, pixels, pixels)
        return bytes(square.constBits())
