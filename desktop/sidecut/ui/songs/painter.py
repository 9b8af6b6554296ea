"""Drawing one cell of a list of songs."""

from collections.abc import Set

from PySide6.QtCore import QObject, QRect, Qt
from PySide6.QtGui import QFontMetrics, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from sidecut.ui.services.session import Session
from sidecut.ui.songs.columns import Row
from sidecut.ui.songs.model import Index, SongModel
from sidecut.ui.widgets.eliding import elided
from sidecut.ui.widgets.theme import COLOURS, icon

_PADDING = 8
_ICON = 18
_LEFT = (Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter).value
_RIGHT = (Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter).value
_AWAY = {"missing": "file-remove-outline", "offline": "harddisk-remove", "forgotten": "help-circle-outline"}


class SongPainter(QStyledItemDelegate):
    def __init__(self, parent: QObject, session: Session, model: SongModel) -> None:
        super().__init__(parent)
        self.highlighted: Set[int] = set()  # track ids
        self.faded: Set[int] = set()
        self._session, self._model = session, model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        column, row = self._model.columns[index.column()], self._model.row(index.row())
        area: QRect = option.rect
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(area, COLOURS["tint"])
        elif row.track_id in self.highlighted:
            painter.fillRect(area, COLOURS["second_tint"])
        if name := column.icon(row):
            hovered = option.state & QStyle.StateFlag.State_MouseOver
            _draw_icon(painter, area, name, "accent" if hovered else "quiet")
            return
        area = area.adjusted(_PADDING, 0, -_PADDING, 0)
        colour = "ink" if column.strong(row) else "quiet"
        if column.key == "title":
            colour = self._draw_cover(painter, area, row)
        if column.key == "rating" and row.track and option.state & QStyle.StateFlag.State_MouseOver:
            painter.setPen(COLOURS["edge"])
            painter.drawText(area, _LEFT, "★" * 5)
        lines = [(column.text(row), colour), *((line, "quiet") for line in column.under(row).splitlines())]
        metrics = painter.fontMetrics()
        area.setTop(area.center().y() + 1 - len(lines) * metrics.height() // 2)
        area.setHeight(metrics.height())
        for text, shade in lines:
            if text:
                painter.setPen(COLOURS[shade])
                painter.drawText(
                    area,
                    _RIGHT if column.number else _LEFT,
                    elided(metrics, text, area.width(), is_playlist=column.names_playlist),
                )
            area.translate(0, metrics.height())

    def stars_at(self, x: int, metrics: QFontMetrics) -> int:
        """Which star of a rating is at `x` in its cell; 0 for none."""
        star = (x - _PADDING) // max(1, metrics.horizontalAdvance("★")) + 1
        return star if 1 <= star <= 5 else 0

    def _draw_cover(self, painter: QPainter, area: QRect, row: Row) -> str:
        """Draw the cover, take its room from `area`, and return the title's colour."""
        size = min(area.height() - 8, 44)
        square = QRect(area.left(), area.center().y() + 1 - size // 2, size, size)
        area.setLeft(square.right() + 10)
        if row.track is None or row.track.state != "present":
            _draw_icon(
                painter, square, _AWAY[row.track.state] if row.track else "help-circle-outline", "quiet"
            )
            return "quiet"
        cover = self._session.covers.get(row.track, size, painter.device().devicePixelRatio())
        painter.drawPixmap(square.topLeft(), cover)
        playing = self._session.player.track
        return (
            "accent"
            if playing and playing.id == row.track_id
            else "quiet"
            if row.track_id in self.faded
            else "ink"
        )


def _draw_icon(painter: QPainter, area: QRect, name: str, colour: str) -> None:
    square = QRect(0, 0, _ICON, _ICON)
    square.moveCenter(area.center())
    icon(name, colour).paint(painter, square)
