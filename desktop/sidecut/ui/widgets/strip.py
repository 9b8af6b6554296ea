"""The strip plot of a split: every song between the two sides, with the cut as a handle."""

from collections.abc import Callable, Set

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from sidecut.ui.widgets.parts import as_tooltip
from sidecut.ui.widgets.theme import COLOURS
from sidecut.work.recommend.results import Sides

SIDE_COLOURS = ("accent", "second")

_MARGIN = 28
_REACH = 8  # pixels within which the pointer is on a song, or on the handle
_MOST_DRAWN = 1_500
_KEY_STEP = 0.04


class Strip(QWidget):
    cut_moved = Signal(float)
    picked = Signal(int)  # a track's id

    def __init__(self, describe: Callable[[int], str]) -> None:
        super().__init__(
            accessibleName="The cut between the sides: move it with the arrow keys", mouseTracking=True
        )
        self.setFixedHeight(92)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._describe = describe
        self._sides: Sides | None = None
        self._pinned: Set[int] = set()
        self._dragged: float | None = None

    def show_sides(self, sides: Sides | None, pinned: Set[int]) -> None:
        self._sides, self._pinned = sides, pinned
        self.update()

    def x_of(self, position: float) -> float:
        return _MARGIN + (position + 1) / 2 * (self.width() - 2 * _MARGIN)

    def _position_at(self, x: float) -> float:
        return float(np.clip(2 * (x - _MARGIN) / (self.width() - 2 * _MARGIN) - 1, -1, 1))

    def _dots(self, sides: Sides) -> dict[int, QPointF]:
        """Where each drawn song is, by its index. Height means nothing: it only keeps the dots apart."""
        drawn = range(0, len(sides.track_ids), 1 + len(sides.track_ids) // _MOST_DRAWN)
        return {
            i: QPointF(self.x_of(sides.positions[i]), 18 + (self.height() - 36) * (i * 0.618 % 1))
            for i in drawn
        }

    def _song_at(self, point: QPointF) -> int | None:
        if self._sides is None:
            return None
        distance, index = min(
            ((dot - point).manhattanLength(), i) for i, dot in self._dots(self._sides).items()
        )
        return self._sides.track_ids[index] if distance <= _REACH else None

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(COLOURS["panel"])
            painter.drawRoundedRect(self.rect().adjusted(16, 2, -16, -2), 8, 8)
            if sides := self._sides:
                self._draw_songs(painter, sides)
                x = self.x_of(sides.cut if self._dragged is None else self._dragged)
                painter.setPen(QPen(COLOURS["ink"], 1.5))
                painter.drawLine(QPointF(x, 4), QPointF(x, self.height() - 4))
                painter.setBrush(COLOURS["tint" if self.hasFocus() else "paper"])
                painter.drawRoundedRect(QRectF(x - 5, self.height() / 2 - 14, 10, 28), 5, 5)

    def _draw_songs(self, painter: QPainter, sides: Sides) -> None:
        radius = 4.5 if len(sides.track_ids) < 150 else 2.5
        for index, dot in self._dots(sides).items():
            pinned = sides.track_ids[index] in self._pinned
            by_hand = self._dragged is not None and not pinned
            side = sides.positions[index] > (self._dragged or 0) if by_hand else sides.sides[index]
            colour = COLOURS[SIDE_COLOURS[side]]
            painter.setPen(QPen(COLOURS["ink"] if pinned else colour, 1.5))
            painter.setBrush(Qt.BrushStyle.NoBrush if sides.doubtful[index] and not pinned else colour)
            painter.drawEllipse(dot, radius, radius)

    def _is_on_handle(self, event: QMouseEvent) -> bool:
        return self._sides is not None and abs(event.position().x() - self.x_of(self._sides.cut)) <= _REACH

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._is_on_handle(event):
            self._dragged = self._position_at(event.position().x())
        elif track_id := self._song_at(event.position()):
            self.picked.emit(track_id)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragged is not None:
            self._dragged = self._position_at(event.position().x())
            self.update()
            return
        self.setCursor(
            Qt.CursorShape.SplitHCursor if self._is_on_handle(event) else Qt.CursorShape.ArrowCursor
        )
        track_id = self._song_at(event.position())
        self.setToolTip(as_tooltip(self._describe(track_id)) if track_id else "")

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._dragged is not None:
            cut, self._dragged = self._dragged, None
            self.cut_moved.emit(cut)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Left: -_KEY_STEP, Qt.Key.Key_Right: _KEY_STEP}.get(Qt.Key(event.key()))
        if step and self._sides:
            self.cut_moved.emit(float(np.clip(self._sides.cut + step, -1, 1)))
        else:
            event.ignore()
