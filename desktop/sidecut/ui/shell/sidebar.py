"""The list of places: the library's pages, the destinations, and the playlists in their folders."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QCursor,
    QDrag,
    QDragEnterEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from sidecut import names
from sidecut.library import destinations, playlists, search, tracks
from sidecut.library.destinations import Destination
from sidecut.library.playlists import Playlist
from sidecut.ui.commands import destinations as destination_commands
from sidecut.ui.commands import library as library_commands
from sidecut.ui.commands import playlists as playlist_commands
from sidecut.ui.commands import songs as song_commands
from sidecut.ui.dialogs.destination import DestinationDialog
from sidecut.ui.services.session import Place, Session
from sidecut.ui.shell.sidebar_rows import COUNT, ICON, RowPainter
from sidecut.ui.songs import dragging
from sidecut.ui.songs.dragging import DragPayload
from sidecut.ui.songs.model import Index
from sidecut.ui.widgets.parts import as_tooltip
from sidecut.ui.widgets.theme import COLOURS
from sidecut.work.process.progress import Status

PAGES = {
    "library": ("Library", "music-box-multiple-outline"),
    "unsorted": ("Unsorted", "tray-full"),
    "misfits": ("Misfits", "puzzle-remove-outline"),
    "proposed": ("Proposed", "lightbulb-on-outline"),
    "map": ("Map", "chart-scatter-plot"),
    "mix": ("Latest mix", "auto-fix"),
    "split": ("Unfinished split", "content-cut"),
}
_OPENING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Delete)  # on a destination
_PLUS = 48  # pixels at the end of the heading that make a new playlist


class Sidebar(QTreeWidget):
    playlist_menu_wanted = Signal(object, object)  # a playlist's id, and a point of the screen
    destination_menu_wanted = Signal(object, object)  # a Destination, and a point of the screen

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setAccessibleName("Places")
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setIndentation(14)
        self._session = session
        self._playlists: list[Playlist] | None = None
        self._destinations: dict[Place, Destination] = {}
        self._syncing = Status()
        self._items: dict[Place, QTreeWidgetItem] = {}
        self._place = Place("library")
        self._has_mix = False
        self._target: QTreeWidgetItem | None = None
        self.setItemDelegate(RowPainter(self))
        self.setAcceptDrops(True)
        self.setDragEnabled(True)
        self.setAutoExpandDelay(600)
        self.setExpandsOnDoubleClick(False)
        self.currentItemChanged.connect(self._visit)
        self.itemClicked.connect(self._clicked)
        session.subscribe(self, {"tracks", "playlists", "smart", "destinations", "synced"}, self.refresh)
        session.working.connect(self._note_work)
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
        before = self._destinations.keys()
        self._destinations = {Place("destination", each.id): each for each in destinations.every(library)}
        if (every := playlists.every(library)) != self._playlists or self._destinations.keys() != before:
            self._playlists = every
            self._build(every)
        self._show_destinations()
        counts = {
            Place("playlist", playlist_id): size for playlist_id, size in playlists.sizes(library).items()
        }
        counts |= {Place("library"): tracks.count(library), Place("unsorted"): search.unsorted_count(library)}
        for place in counts.keys() & self._items.keys():
            self._items[place].setData(0, COUNT, f"{counts[place]:,}")

    def _note_work(self, job: str, status: Status) -> None:
        if job in ("sync", ""):
            self._syncing = status
            self._show_destinations()

    def _show_destinations(self) -> None:
        for place, destination in self._destinations.items():
            word, icon_name, sentence = destination_commands.state_of(destination)
            if (work := self._syncing).subject == destination.id:
                word, icon_name = f"{work.done / max(1, work.total):.0%}", "sync"
            item = self._items[place]
            item.setText(0, destination.name)
            item.setData(0, ICON, icon_name)
            item.setData(0, COUNT, word)
            item.setData(0, Qt.ItemDataRole.AccessibleDescriptionRole, sentence)
            item.setToolTip(0, as_tooltip(f"{destination.folder}\n{sentence}"))

    def _build(self, every: Sequence[Playlist]) -> None:
        closed = {place for place, item in self._items.items() if item.childCount() and not item.isExpanded()}
        scroll = self.verticalScrollBar().value()
        self.blockSignals(True)
        self.clear()
        self._items, self._target = {}, None
        for page, (name, icon_name) in PAGES.items():
            self._add(Place(page), name, icon_name)
        if self._destinations:
            self._add(Place("new destination"), "Destinations", "").setFlags(Qt.ItemFlag.ItemIsEnabled)
        for place in self._destinations:
            self._add(place, "", "sync")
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
            kind = (
                "playlist-star"
                if playlist.rule
                else "playlist-music-outline"
                if playlist.learn
                else "playlist-remove"
            )
            self._add(Place("playlist", playlist.id), playlist.name, kind, parent)
        self.blockSignals(False)
        self.verticalScrollBar().setValue(scroll)
        self.mark(self._place)

    def _add(
        self, place: Place, name: str, icon_name: str, parent: QTreeWidgetItem | None = None
    ) -> QTreeWidgetItem:
        item = self._items[place] = QTreeWidgetItem(parent or self.invisibleRootItem(), [name])
        item.setData(0, ICON, icon_name)
        return item

    def _place_of(self, item: QTreeWidgetItem | None) -> Place:
        """Below the last playlist is as good as the heading: a place to make a new one."""
        return next((place for place, each in self._items.items() if each is item), Place("new"))

    def _visit(self, item: QTreeWidgetItem | None) -> None:
        if (place := self._place_of(item)) != self._place and place.page in (*PAGES, "playlist"):
            self._session.going.emit(place)

    def _clicked(self, item: QTreeWidgetItem) -> None:
        page = (place := self._place_of(item)).page
        is_on_plus = self.width() - self.mapFromGlobal(QCursor.pos()).x() < _PLUS
        if page == "new" and is_on_plus:
            playlist_commands.new(self._session)
        elif page == "destination" or (page == "new destination" and is_on_plus):
            DestinationDialog(self._session, self._destinations.get(place)).open()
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
        elif (
            event.key() in _OPENING_KEYS
            and (place := self._place_of(self.currentItem())) in self._destinations
        ):
            self._clicked(self._items[place])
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
        elif place in self._destinations:
            self.destination_menu_wanted.emit(self._destinations[place], event.globalPos())

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._target:
            with QPainter(self.viewport()) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(COLOURS["accent"])
                painter.drawRoundedRect(self.visualItemRect(self._target).adjusted(1, 1, -1, -1), 6, 6)

    def startDrag(self, actions: Qt.DropAction) -> None:
        if (place := self._place_of(self.currentItem())).page == "playlist":
            drag = QDrag(self)
            drag.setMimeData(dragging.pack_playlist(self._session.library, place.subject))
            drag.setPixmap(self.viewport().grab(self.visualItemRect(self._items[place])))
            drag.exec(Qt.DropAction.CopyAction)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if not dragging.accept(event) and dragging.playlist_in(self._session.library, event.mimeData()):
            event.accept()

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        super().dragMoveEvent(event)  # scrolls near the edges, and opens folders
        place = self._place_of(self.itemAt(event.position().toPoint()))
        is_playlist = dragging.playlist_in(self._session.library, event.mimeData())
        takers = ("destination", "new destination") if is_playlist else ("playlist", "new")
        self._target = self._items[place] if place.page in takers else None
        if is_playlist:
            event.setDropAction(Qt.DropAction.CopyAction)
            event.setAccepted(self._target is not None)
        elif dragging.accept(event) and not self._target and dragging.is_from_sidecut(event.mimeData()):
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
        if playlist_id := dragging.playlist_in(self._session.library, event.mimeData()):
            event.accept()
            if place in self._destinations:
                destination_commands.send(self._session, self._destinations[place], playlist_id)
            elif place.page == "new destination":
                DestinationDialog(self._session, start=[playlist_id]).open()
        elif place.page == "playlist":
            song_commands.receive(self._session, place.subject, load, move=dragging.wants_move(event))
        elif not isinstance(load, DragPayload):
            library_commands.receive_files(self._session, load)
        elif place.page == "new":
            playlist_commands.new(self._session, load.entries)
