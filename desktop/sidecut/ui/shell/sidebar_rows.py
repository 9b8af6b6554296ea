"""How the sidebar draws a row: an icon, a name and a count or state, or else a heading with a plus."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPainterPath
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from sidecut.ui.songs.model import Index
from sidecut.ui.widgets.eliding import elided
from sidecut.ui.widgets.theme import COLOURS, icon

ICON, COUNT = Qt.ItemDataRole.UserRole, Qt.ItemDataRole.UserRole + 1


class RowPainter(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, option.fontMetrics.height() + (14 if index.data(ICON) else 30))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        area: QRect = option.rect.adjusted(8, 0, -8, 0)
        middle = Qt.AlignmentFlag.AlignVCenter
        painter.setPen(COLOURS["quiet"])
        if not index.data(ICON):
            area.setTop(area.top() + 16)
            painter.drawText(area, middle, index.data().upper())
            icon("plus", "quiet").paint(painter, QRect(area.right() - 16, area.center().y() - 8, 18, 18))
            return
        selected = bool(option.state & QStyle.StateFlag.State_Selected)
        if selected:
            shape = QPainterPath()
            shape.addRoundedRect(option.rect, 6, 6)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillPath(shape, COLOURS["tint"])
        count = index.data(COUNT) or ""
        painter.drawText(area, middle | Qt.AlignmentFlag.AlignRight, count)
        square = QRect(area.left(), area.center().y() - 8, 18, 18)
        icon(index.data(ICON), "accent" if selected else "quiet").paint(painter, square)
        area.adjust(26, 0, -option.fontMetrics.horizontalAdvance(count) - 6, 0)
        painter.setPen(COLOURS["ink"])
        painter.drawText(
            area, middle, elided(option.fontMetrics, index.data(), area.width(), is_playlist=True)
        )
