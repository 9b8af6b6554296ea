"""The list of songs: selecting, playing, dragging out and dropping in."""

from collections.abc import Callable, Collection, Sequence
from pathlib import Path

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, QModelIndex, QPoint, QRect, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QDrag,
    QDragEnterEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QApplication, QTableView

from sidecut.library import feedback
from sidecut.library.playlists import Entry
from sidecut.library.search import Ids, Sort
from sidecut.library.topics import Topic
from sidecut.phrases import counted
from sidecut.ui.services.session import Session
from sidecut.ui.songs import dragging
from sidecut.ui.songs.columns import STANDARD, Column, Row, title
from sidecut.ui.songs.dragging import DragPayload
from sidecut.ui.songs.header import Header
from sidecut.ui.songs.listening import Listening
from sidecut.ui.songs.model import SongModel
from sidecut.ui.songs.painter import SongPainter
from sidecut.ui.widgets.parts import draw_hint, label
from sidecut.ui.widgets.theme import COLOURS

#: Takes songs or files, the position to put them before (None for the end), and whether to move them.
Receiver = Callable[[DragPayload | list[Path], int | None, bool], None]

_Select = QItemSelectionModel.SelectionFlag
_MOST_RANGES = 500  # a selection that a new order scatters further is cut down to its start


class SongTable(QTableView):
    #: What its columns and its search read.
    topics: frozenset[Topic] = frozenset({"tracks", "terms", "sounds", "feedback", "plays"})

    pressed_cell = Signal(str, object)  # a column's key, and the Row
    arranged = Signal()

    def __init__(
        self,
        session: Session,
        name: str,
        columns: Sequence[Column] = STANDARD,
        *,
        shown: Collection[str] = ("title", "artist", "album", "duration"),
        lines: int = 1,
    ) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self.hint = ""  # what to say when empty
        self.playlist_id: int | None = None
        self.receiver: Receiver | None = None
        self.keys: dict[Qt.Key, Callable[[], object]] = {}
        self.songs = SongModel(self, session.library, session.rankings.get, columns)
        self.painter = SongPainter(self, session, self.songs)
        self.listening = Listening(self, session.player)
        self._session = session
        self._drop_row: int | None = None
        self._pressed_x = 0
        self.setModel(self.songs)
        self.setItemDelegate(self.painter)
        self.header = Header(self, session, columns, name, shown)
        self.header.sorted.connect(self._sort)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(max(34, lines * self.fontMetrics().height() + 14))
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setDragDropMode(self.DragDropMode.DragDrop)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.doubleClicked.connect(self._double_clicked)
        self.clicked.connect(
            lambda at: self.pressed_cell.emit(columns[at.column()].key, self.songs.row(at.row()))
        )
        self.clicked.connect(self._rate_by_click)
        self.selectionModel().selectionChanged.connect(self._announce)
        session.rankings.arrived.connect(self._search_again)
        session.covers.arrived.connect(self._repaint)
        session.player.changed.connect(self._repaint)

    @property
    def is_in_own_order(self) -> bool:
        return self.songs.order is None and not self.songs.text.strip()

    def show_songs(self, songs: Ids | Sequence[Entry], *, hint: str | None = None) -> None:
        self.hint = self.hint if hint is None else hint
        self.songs.fill(songs)
        self._arrange()

    def start_afresh(self) -> None:
        """Forget the songs, the selection and the sorting, before showing another list."""
        self.listening.detach()
        self.playlist_id = None
        self.clearSelection()
        self.show_songs([])
        self.header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)

    def search(self, text: str) -> None:
        if text != self.songs.text:
            self.songs.text = text
            self.clearSelection()
            self._arrange()
            self.scrollToTop()

    def selected_rows(self) -> Ids:
        selection = self.selectionModel().selection()
        ranges = [
            np.arange(each.top(), each.bottom() + 1) for each in map(selection.at, range(selection.size()))
        ]
        return np.unique(np.concatenate([np.zeros(0, np.int64), *ranges]))

    def current(self) -> Row | None:
        """The selected song, or the one with the cursor among several."""
        rows, cursor = self.selected_rows(), self.currentIndex().row()
        return self.songs.row(cursor if cursor in rows else int(rows[0])) if len(rows) else None

    def payload(self) -> DragPayload:
        rows = self.selected_rows()
        return DragPayload(self.songs.entries(rows), self.playlist_id, self.songs.positions[rows].tolist())

    def select(self, rows: Ids | Sequence[int]) -> None:
        selection, last = QItemSelection(), len(self.songs.columns) - 1
        runs = np.split(rows, np.flatnonzero(np.diff(rows) != 1) + 1) if len(rows) else []
        for run in runs[:_MOST_RANGES]:
            selection.select(self.songs.index(int(run[0]), 0), self.songs.index(int(run[-1]), last))
        if len(rows) and self.currentIndex().row() not in rows:
            self.setAutoScroll(False)
            self.selectionModel().setCurrentIndex(self.songs.index(int(rows[0]), 0), _Select.NoUpdate)
            self.setAutoScroll(True)
        self.selectionModel().select(selection, _Select.ClearAndSelect)

    def play(self, *, preview: bool = False) -> None:
        self.listening.play(preview=preview)

    def _arrange(self) -> None:
        """Show the songs, with the same ones selected or, if those have gone, the one now in their place."""
        rows, before = self.selected_rows(), self.songs.shown
        self.songs.arrange()
        now = self.songs.shown
        if len(rows) and len(now) and (rows[-1] >= len(now) or (now[rows] != before[rows]).any()):
            kept = np.flatnonzero(np.isin(now, before[rows]) & (now != 0))
            self.select(kept if 0 < len(kept) <= len(rows) else [min(int(rows[0]), len(now) - 1)])
            self._announce()
        self.listening.report()
        self._repaint()
        self.arranged.emit()

    def _search_again(self) -> None:
        if self.songs.text and self.isVisible():
            self._arrange()

    def _sort(self, order: Sort | None) -> None:
        self.songs.order = order
        self._arrange()
        self.scrollToTop()

    def _why_empty(self) -> str:
        if not (len(self.songs.ids) and self.songs.found):
            return self.hint
        return "No song matches the search." if self.songs.found.is_complete else "Looking…"

    def _repaint(self) -> None:
        self.viewport().update()

    def _announce(self) -> None:
        if self.hasFocus():
            self._session.selected.emit(self)

    def _double_clicked(self, index: QModelIndex) -> None:
        column = self.songs.columns[index.column()]
        if column.act:
            column.act(self.songs.row(index.row()))
        elif column.key != "rating" and not column.icon(self.songs.row(index.row())):
            self.play()

    def _rate_by_click(self, index: QModelIndex) -> None:
        """A click on the stars that a song has takes them away."""
        if self.songs.columns[index.column()].key == "rating" and (
            track := self.songs.row(index.row()).track
        ):
            offset = self._pressed_x - self.visualRect(index).left()
            if (
                stars := self.painter.stars_at(offset, self.fontMetrics())
            ) and not QApplication.keyboardModifiers():
                with self._session.edit("Rate") as edit:
                    feedback.rate(edit, [track.id], 0 if stars == track.rating else stars)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_x = round(event.position().x())
        super().mousePressEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._announce()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in self.keys:
            self.keys[key]()
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.play(preview=bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
        elif key == Qt.Key.Key_Space:
            event.ignore()  # the window's: play or pause
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Qt's own would read every row. The search box does this job."""

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.current():
            self._session.selected.emit(self)
            self._session.menu_wanted.emit(event.globalPos())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.header.fit()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.header.fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            area = self.viewport().rect()
            if not len(self.songs.shown):
                draw_hint(painter, area, self._why_empty())
            if self._drop_row is not None and self.playlist_id and self.is_in_own_order:
                top = self._drop_row * self.verticalHeader().defaultSectionSize() - self.verticalOffset()
                painter.fillRect(QRect(0, max(0, top - 1), area.width(), 2), COLOURS["accent"])
            elif self._drop_row is not None:
                painter.setPen(COLOURS["accent"])
                painter.drawRect(area.adjusted(0, 0, -1, -1))

    def selectedIndexes(self) -> list[QModelIndex]:
        """Only whether there are any, which is all that Qt needs to start a drag. See `selected_rows`."""
        return [self.currentIndex()] if self.selectionModel().hasSelection() else []

    def startDrag(self, actions: Qt.DropAction) -> None:
        payload, row = self.payload(), self.current()
        if row:
            tag = label(
                counted(len(payload.entries), "song") if payload.entries[1:] else title(row)[:60], wrap=True
            )
            tag.setObjectName("toast")
            tag.setWordWrap(False)
            drag = QDrag(self)
            drag.setMimeData(dragging.pack(self._session.library, payload))
            drag.setPixmap(tag.grab())
            drag.setHotSpot(QPoint(-14, -10))
            drag.exec(Qt.DropAction.CopyAction)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if self.receiver is None or not dragging.accept(event):
            event.ignore()

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        super().dragMoveEvent(event)  # scrolls near the edges
        dragging.accept(event)
        self._drop_row = self._gap_at(event)
        self._repaint()

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        super().dragLeaveEvent(event)
        self._drop_row = None

    def dropEvent(self, event: QDropEvent) -> None:
        self.dragLeaveEvent(QDragLeaveEvent())
        if self.receiver and dragging.accept(event):
            load = dragging.unpack(self._session.library, event.mimeData())
            self.receiver(
                load, self._gap_at(event) if self.is_in_own_order else None, dragging.wants_move(event)
            )

    def _gap_at(self, event: QDropEvent) -> int:
        rows = (event.position().y() + self.verticalOffset()) / self.verticalHeader().defaultSectionSize()
        return min(max(0, round(rows)), len(self.songs.shown))
