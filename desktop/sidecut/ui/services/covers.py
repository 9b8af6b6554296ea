"""Cover art, embedded or from the folder, loaded only for the songs that are on screen."""

import os
import zlib
from functools import partial

from PySide6.QtCore import QObject, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QBrush,
    QColor,
    QImage,
    QLinearGradient,
    QPainter,
    QPixmap,
    QPixmapCache,
)

from sidecut.library.tracks import Track
from sidecut.ui.services.background import Remote
from sidecut.ui.services.thumbnails import Thumbnailer
from sidecut.ui.widgets.theme import icon

_MOST_WAITING = 60  # fast scrolling asks for more than will ever be seen
_CACHE_KB = 40_000


class Covers(QObject):
    arrived = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._thumbnails = Remote(self, Thumbnailer)
        self._waiting: dict[str, None] = {}
        QPixmapCache.setCacheLimit(_CACHE_KB)

    def get(self, track: Track, size: int, ratio: float) -> QPixmap:
        """The cover, `size` points wide. Until it has `arrived`, or if there is none, a tile in its place."""
        album = f"{os.path.dirname(track.raw_path)!r} {track.album or track.id}"
        pixels = round(size * ratio)
        key = f"{album} {pixels}"
        cover = QPixmap()
        if not QPixmapCache.find(key, cover):
            cover = self._keep(key, _tile(track.album or album, pixels), ratio)
            if track.state == "present":
                self._waiting[key] = None
                self._thumbnails.ask(
                    lambda thumbnails: thumbnails.thumbnail(track.path, pixels),
                    partial(self._loaded, key, pixels, ratio),
                    key=key,
                    failed=lambda _: None,  # the tile stays
                )
            if len(self._waiting) > _MOST_WAITING:
                del self._waiting[oldest := next(iter(self._waiting))]
                self._thumbnails.tasks.cancel(oldest)
                QPixmapCache.remove(oldest)
        return cover

    def _loaded(self, key: str, pixels: int, ratio: float, data: bytes) -> None:
        self._waiting.pop(key, None)
        if data:
            self._keep(key, QImage(data, pixels, pixels, QImage.Format.Format_RGB32), ratio)
            self.arrived.emit()

    def _keep(self, key: str, image: QImage, ratio: float) -> QPixmap:
        rounded = QPixmap(image.size())
        rounded.fill(Qt.GlobalColor.transparent)
        with QPainter(rounded) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QBrush(image))
            painter.drawRoundedRect(QRectF(rounded.rect()), 4 * ratio, 4 * ratio)
        rounded.setDevicePixelRatio(ratio)
        QPixmapCache.insert(key, rounded)
        return rounded


def _tile(album: str, pixels: int) -> QImage:
    hue = zlib.crc32(album.encode()) % 360
    shades = QLinearGradient(0, 0, pixels, pixels)
    shades.setColorAt(0, QColor.fromHsl(hue, 105, 160))
    shades.setColorAt(1, QColor.fromHsl((hue + 35) % 360, 95, 105))
    image = QImage(pixels, pixels, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        painter.fillRect(image.rect(), shades)
        painter.setOpacity(0.55)
        icon("music-note", "paper").paint(painter, QRect(pixels // 4, pixels // 4, pixels // 2, pixels // 2))
    return image
