"""Shortening a name to the room that it has."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics


def elided(metrics: QFontMetrics, text: str, width: int, *, is_playlist: bool) -> str:
    """Of a playlist's name, what follows a colon is kept first, since it tells a split's halves apart."""
    whole, colon, part = text.rpartition(": ")
    if is_playlist and colon and metrics.horizontalAdvance(text) > width:
        room = max(width // 3, width - metrics.horizontalAdvance(colon + part) - 2)
        text = metrics.elidedText(whole, Qt.TextElideMode.ElideRight, room) + colon + part
    return metrics.elidedText(text, Qt.TextElideMode.ElideRight, width)
