"""Shortening a name to the room that it has."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics


def elided(metrics: QFontMetrics, text: str, width: int) -> str:
    """What follows a colon is kept first: it tells a split's halves apart, and a symphony's movements."""
    whole, colon, part = text.rpartition(": ")
    if colon and metrics.horizontalAdvance(text) > width:
        room = max(width // 3, width - metrics.horizontalAdvance(colon + part) - 2)
        text = metrics.elidedText(whole, Qt.TextElideMode.ElideRight, room) + colon + part
    return metrics.elidedText(text, Qt.TextElideMode.ElideRight, width)
