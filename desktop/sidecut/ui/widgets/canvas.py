"""The map's picture. Many songs are written straight into an image, which keeps 100,000 fluid."""

from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPolygonF,
    QWheelEvent,
)
from PySide6.QtWidgets import QToolTip, QWidget

from sidecut.ui.widgets.parts import as_tooltip, draw_hint
from sidecut.ui.widgets.theme import COLOURS

_MOST_SMOOTH = 1_200  # songs in view that are drawn one by one
_REACH = 9  # pixels
_CLICK = 4  # pixels that the pointer may move in a click
_ARROWS = {
    Qt.Key.Key_Left: (60, 0),
    Qt.Key.Key_Right: (-60, 0),
    Qt.Key.Key_Up: (0, 60),
    Qt.Key.Key_Down: (0, -60),
}
_ZOOMS = {Qt.Key.Key_Plus: 1.4, Qt.Key.Key_Equal: 1.4, Qt.Key.Key_Minus: 1 / 1.4}


class Canvas(QWidget):
    picked = Signal(int)  # a point's index
    lassoed = Signal(object)  # the indices of the points inside

    def __init__(self, describe: Callable[[int], str]) -> None:
        super().__init__(accessibleName="Map of the library", mouseTracking=True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.hint = ""
        self.lassoing = False
        self._describe = describe
        self._points = np.zeros((0, 2), np.float32)  # from -0.5 to 0.5
        self._colours = np.zeros(0, np.uint32)  # 0 for a song in no group
        self._names: Mapping[int, str] = {}
        self._zoom, self._shift = 1.0, np.zeros(2, np.float32)
        self._trail: list[QPointF] = []  # the pointer's way since it was pressed
        self._is_lasso = False

    def show_points(self, points: NDArray[np.float32], names: Mapping[int, str]) -> None:
        """`names` are written over the points at their indices, as many as have room."""
        self._names = names
        if len(points):
            low, high = points.min(axis=0), points.max(axis=0)
            points = (points - (low + high) / 2) / np.maximum(high - low, 1e-9)
        self._points = points.astype(np.float32)
        self.paint_points(np.zeros(len(points), np.uint32))

    def paint_points(self, colours: NDArray[np.uint32]) -> None:
        self._colours = colours
        self._layers = np.argsort(colours != 0, kind="stable")  # songs in no group go underneath
        self.update()

    def on_screen(self, which: list[int] | slice = slice(None)) -> NDArray[np.float32]:
        size = np.array([self.width(), self.height()], np.float32)
        return np.asarray(
            self._points[which] * (0.9 * self._zoom * size) + (size / 2 + self._shift), np.float32
        )

    def pan(self, across: float, down: float) -> None:
        self._shift += (across, down)
        self.update()

    def _zoom_by(self, factor: float, about: QPointF) -> None:
        factor = float(np.clip(self._zoom * factor, 1, 400)) / self._zoom
        anchor = np.array([about.x() - self.width() / 2, about.y() - self.height() / 2], np.float32)
        self._zoom *= factor
        self._shift = anchor + (self._shift - anchor) * factor if self._zoom > 1.001 else 0 * anchor
        self.update()

    def _draw_songs(self, painter: QPainter) -> None:
        points = self.on_screen()[self._layers]
        seen = ((points >= 0) & (points < (self.width() - 1, self.height() - 1))).all(axis=1)
        points, colours = points[seen], self._colours[self._layers][seen]
        marked = np.count_nonzero(colours)
        colours[colours == 0] = COLOURS["edge"].rgb()
        radius = float(np.clip(0.14 * np.sqrt(self.width() * self.height() / max(len(points), 1)), 0.5, 5.5))
        if len(points) > _MOST_SMOOTH:
            painter.drawImage(0, 0, self._picture(points, colours, radius))
            if marked > _MOST_SMOOTH:
                return
            # A few coloured songs are drawn again and larger, or they would be lost among the rest.
            points, colours, radius = (
                points[len(points) - marked :],
                colours[len(points) - marked :],
                max(radius, 3),
            )
        painter.setPen(Qt.PenStyle.NoPen)
        for (x, y), colour in zip(points.tolist(), colours.tolist(), strict=True):
            painter.setBrush(QColor(colour))
            painter.drawEllipse(QPointF(x, y), radius, radius)

    def _draw_names(self, painter: QPainter) -> None:
        taken: list[QRectF] = []
        backing = QColor(COLOURS["paper"])
        backing.setAlphaF(0.6)
        for (x, y), name in zip(
            self.on_screen(list(self._names)).tolist(), self._names.values(), strict=True
        ):
            area = QRectF(self.fontMetrics().boundingRect(name)).adjusted(-6, -2, 6, 2)
            area.moveCenter(QPointF(x, y))
            if self.rect().contains(round(x), round(y)):
                area.moveLeft(max(0, min(area.left(), self.width() - area.width())))
            if not any(map(area.intersects, taken)):
                taken.append(area)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(backing)
                painter.drawRoundedRect(area, 5, 5)
                painter.setPen(COLOURS["ink"])
                painter.drawText(area, Qt.AlignmentFlag.AlignCenter, name)

    def _picture(self, points: NDArray[np.float32], colours: NDArray[np.uint32], radius: float) -> QImage:
        ratio = self.devicePixelRatio()
        width, height, edge = (
            round(self.width() * ratio),
            round(self.height() * ratio),
            int(radius * ratio) + 1,
        )
        stride = width + 2 * edge
        pixels = np.full((height + 2 * edge) * stride, COLOURS["paper"].rgb(), np.uint32)
        down, across = np.mgrid[-edge : edge + 1, -edge : edge + 1]
        disc = (down * stride + across)[np.hypot(down - 0.5, across - 0.5) <= radius * ratio + 0.25]
        x, y = (points * ratio).astype(np.int32).T + edge
        pixels[(y * stride + x)[:, None] + disc] = colours[:, None]
        image = QImage(pixels.data, stride, height + 2 * edge, QImage.Format.Format_RGB32)
        image = image.copy(edge, edge, width, height)
        image.setDevicePixelRatio(ratio)
        return image

    def _nearest(self, point: QPointF) -> int | None:
        distances = np.abs(self.on_screen() - np.array([point.x(), point.y()], np.float32)).sum(axis=1)
        return int(distances.argmin()) if len(distances) and distances.min() <= _REACH else None

    def _inside(self, outline: list[QPointF]) -> NDArray[np.intp]:
        mask = QImage(self.size(), QImage.Format.Format_RGB32)
        mask.fill(Qt.GlobalColor.black)
        with QPainter(mask) as painter:
            painter.setBrush(Qt.GlobalColor.white)
            painter.drawPolygon(QPolygonF(outline), Qt.FillRule.WindingFill)
        blue = np.frombuffer(mask.constBits(), np.uint32).reshape(self.height(), self.width()) & 0xFF
        x, y = self.on_screen().astype(np.int32).T
        return np.flatnonzero(
            np.pad(blue, 1)[np.clip(y + 1, 0, self.height() + 1), np.clip(x + 1, 0, self.width() + 1)]
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if not len(self._points):
                draw_hint(painter, self.rect(), self.hint)
                return
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._draw_songs(painter)
            self._draw_names(painter)
            if self._is_lasso and self._trail:
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.setPen(QPen(COLOURS["ink"], 1.5, Qt.PenStyle.DashLine))
                painter.drawPolygon(QPolygonF(self._trail))

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom_by(1.002 ** event.angleDelta().y(), event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, centre = Qt.Key(event.key()), QPointF(self.rect().center())
        if key in _ARROWS:
            self.pan(*_ARROWS[key])
        elif key in _ZOOMS:
            self._zoom_by(_ZOOMS[key], centre)
        elif key == Qt.Key.Key_Return:  # the lasso of the keyboard: all that is in view
            self.lassoed.emit(self._inside(list(QPolygonF(self.rect().toRectF()).toList())))
        else:
            event.ignore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._trail = [event.position()]
        self._is_lasso = self.lassoing or bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self._trail:
            index = self._nearest(event.position())
            text = "" if index is None else as_tooltip(self._describe(index))
            QToolTip.showText(event.globalPosition().toPoint(), text, self)
            return
        step = event.position() - self._trail[-1]
        self._trail.append(event.position())
        self.update() if self._is_lasso else self.pan(step.x(), step.y())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        trail, self._trail = self._trail, []
        if all((point - event.position()).manhattanLength() <= _CLICK for point in trail):
            if (index := self._nearest(event.position())) is not None:
                self.picked.emit(index)
        elif self._is_lasso:
            self.lassoed.emit(self._inside(trail))
        self.update()
