"""The list of places: the library's pages, and the playlists in their folders."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QCursor,
    QDragEnterEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
)
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTreeWidget, QTreeWidgetItem

from sidecut import names
from sidecut.library import playlists, search, tracks
from sidecut.library.playlists import Playlist
from sidecut.ui.commands import library as library_commands
from sidecut.ui.commands import playlists as playlist_commands
from sidecut.ui.commands import songs as song_commands
from sidecut.ui.services.session import Place, Session
from sidecut.ui.songs import dragging
from sidecut.ui.songs.dragging import DragPayload
from sidecut.ui.songs.model import Index
from sidecut.ui.widgets.theme import COLOURS, icon

PAGES = {
    "library": ("Library", "music-box-multiple-outline"),
    "unsorted": ("Unsorted", "tray-full"),
    "misfits": ("Misfits", "puzzle-remove-outline"),
    "proposed": ("Proposed", "lightbulb-on-outline"),
    "map": ("Map", "chart-scatter-plot"),
    "mix": ("Latest mix", "auto-fix"),
    "split": ("Unfinished split", "content-cut"),
}
_PLUS = 48  # pixels at the end of the heading that make a new playlist
_ICON, _COUNT = Qt.ItemDataRole.UserRole, Qt.ItemDataRole.UserRole + 1


class Sidebar(QTreeWidget):
    playlist_menu_wanted = Signal(object, object)  # a playlist's id, and a point of the screen

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setAccessibleName("Places")
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setIndentation(14)
        self._session = session
        self._playlists: list[Playlist] | None = None
        self._items: dict[Place, QTreeWidgetItem] = {}
        self._place = Place("library")
        self._has_mix = False
        self._target: QTreeWidgetItem | None = None
        self.setItemDelegate(_Painter(self))
        self.setAcceptDrops(True)
        self.setAutoExpandDelay(600)
        self.setExpandsOnDoubleClick(False)
        self.currentItemChanged.connect(self._visit)
        self.itemClicked.connect(self._clicked)
        session.subscribe(self, {"tracks", "playlists"}, self.refresh)
        self.refresh()

    def item(self, place: Place) -> QTreeWidgetItem:
        return self._items[place]

    def mark(self, place: Place) -> None:
        """Show which place the window is at."""
        self._place = place if place.page == "playlist" else Place(place.page)
        self._items[Place("split")].setHidden(not self._session.recall("split"))
        self._has_mix |= place.page == "mix"
        self._items[Place("mix")].setHidden(not self._has_mix)
        self.blockSignals(True)
        if self._place in self._items:
            self.setCurrentItem(self._items[self._place])
        else:
            self.clearSelection()
        self.blockSignals(False)

    def refresh(self) -> None:
        library = self._session.library
        if (every := playlists.every(library)) != self._playlists:
            self._playlists = every
            self._build(every)
        counts = {
            Place("playlist", playlist_id): size for playlist_id, size in playlists.sizes(library).items()
        }
        counts |= {Place("library"): tracks.count(library), Place("unsorted"): search.unsorted_count(library)}
        for place in counts.keys() & self._items.keys():
            self._items[place].setData(0, _COUNT, f"{counts[place]:,}")

    def _build(self, every: Sequence[Playlist]) -> None:
        closed = {place for place, item in self._items.items() if item.childCount() and not item.isExpanded()}
        scroll = self.verticalScrollBar().value()
        self.blockSignals(True)
        self.clear()
        self._items, self._target = {}, None
        for page, (name, icon_name) in PAGES.items():
            self._add(Place(page), name, icon_name)
        self._add(Place("new"), "Playlists", "").setFlags(Qt.ItemFlag.ItemIsEnabled)
        for playlist in sorted(
            every, key=lambda each: (not each.folder, names.fold(f"{each.folder}/{each.name}"))
        ):
            parent, path = None, ""
            for part in filter(None, playlist.folder.split("/")):
                place = Place("folder", path := f"{path}/{part}")
                parent = self._items.get(place) or self._add(place, part, "folder-outline", parent)
                parent.setFlags(Qt.ItemFlag.ItemIsEnabled)
                parent.setExpanded(place not in closed)
            kind = "playlist-music-outline" if playlist.learn else "playlist-remove"
            self._add(Place("playlist", playlist.id), playlist.name, kind, parent)
        self.blockSignals(False)
        self.verticalScrollBar().setValue(scroll)
        self.mark(self._place)

    def _add(
        self, place: Place, name: str, icon_name: str, parent: QTreeWidgetItem | None = None
    ) -> QTreeWidgetItem:
        item = self._items[place] = QTreeWidgetItem(parent or self.invisibleRootItem(), [name])
        item.setData(0, _ICON, icon_name)
        return item

    def _place_of(self, item: QTreeWidgetItem | None) -> Place:
        """Below the last playlist is as good as the heading: a place to make a new one."""
        return next((place for place, each in self._items.items() if each is item), Place("new"))

    def _visit(self, item: QTreeWidgetItem | None) -> None:
        if (place := self._place_of(item)) != self._place and place.page not in ("new", "folder"):
            self._session.going.emit(place)

    def _clicked(self, item: QTreeWidgetItem) -> None:
        page = self._place_of(item).page
        if page == "new":
            if self.width() - self.mapFromGlobal(QCursor.pos()).x() < _PLUS:
                playlist_commands.new(self._session)
        elif page == "folder":
            item.setExpanded(not item.isExpanded())
        else:
            self._visit(item)
        self.mark(self._place)

    def drawBranches(self, painter: QPainter, rect: QRect, index: Index) -> None:
        """A folder's own icon says what it is."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            event.ignore()  # the window's: play or pause
        elif event.key() == Qt.Key.Key_Delete and self._place.page == "playlist":
            playlist_commands.delete(self._session, playlists.get(self._session.library, self._place.subject))
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:  # a right click asks for a menu, not a visit
            super().mousePressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if (place := self._place_of(self.itemAt(event.pos()))).page == "playlist":
            self.playlist_menu_wanted.emit(place.subject, event.globalPos())

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._target:
            with QPainter(self.viewport()) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(COLOURS["accent"])
                painter.drawRoundedRect(self.visualItemRect(self._target).adjusted(1, 1, -1, -1), 6, 6)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        dragging.accept(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        super().dragMoveEvent(event)  # scrolls near the edges, and opens folders
        place = self._place_of(self.itemAt(event.position().toPoint()))
        self._target = self._items[place] if place.page in ("playlist", "new") else None
        if dragging.accept(event) and not self._target and dragging.is_from_sidecut(event.mimeData()):
            event.ignore()
        self.viewport().update()

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        super().dragLeaveEvent(event)
        self._target = None

    def dropEvent(self, event: QDropEvent) -> None:
        self.dragLeaveEvent(QDragLeaveEvent())
        dragging.accept(event)
        place = self._place_of(self.itemAt(event.position().toPoint()))
        load = dragging.unpack(self._session.library, event.mimeData())
        if place.page == "playlist":
            song_commands.receive(self._session, place.subject, load, move=dragging.wants_move(event))
        elif not isinstance(load, DragPayload):
            library_commands.receive_files(self._session, load)
        elif place.page == "new":
            playlist_commands.new(self._session, load.entries)


class _Painter(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, option.fontMetrics.height() + (14 if index.data(_ICON) else 30))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        area: QRect = option.rect.adjusted(8, 0, -8, 0)
        middle = Qt.AlignmentFlag.AlignVCenter
        painter.setPen(COLOURS["quiet"])
        if not index.data(_ICON):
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
        count = index.data(_COUNT) or ""
        painter.drawText(area, middle | Qt.AlignmentFlag.AlignRight, count)
        square = QRect(area.left(), area.center().y() - 8, 18, 18)
        icon(index.data(_ICON), "accent" if selected else "quiet").paint(painter, square)
        area.adjust(26, 0, -option.fontMetrics.horizontalAdvance(count) - 6, 0)
        painter.setPen(COLOURS["ink"])
        painter.drawText(
            area,
            middle,
            option.fontMetrics.elidedText(index.data(), Qt.TextElideMode.ElideRight, area.width()),
        )
