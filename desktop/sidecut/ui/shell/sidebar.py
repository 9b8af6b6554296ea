"""The places that scroll: further pages, the destinations, and the playlists in their folders."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QCursor,
    QDrag,
    QDragEnterEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QKeyEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QTreeWidgetItem

from sidecut import names
from sidecut.library import destinations, playlists
from sidecut.library.destinations import Destination
from sidecut.library.playlists import Playlist
from sidecut.ui.commands import destinations as destination_commands
from sidecut.ui.commands import folders as folder_commands
from sidecut.ui.commands import library as library_commands
from sidecut.ui.commands import playlists as playlist_commands
from sidecut.ui.commands import songs as song_commands
from sidecut.ui.dialogs.destination import DestinationDialog
from sidecut.ui.services.session import Place, Session
from sidecut.ui.shell.places import PAGES, PINNED, PlaceList
from sidecut.ui.shell.sidebar_rows import COUNT, ICON
from sidecut.ui.songs import dragging
from sidecut.ui.songs.dragging import DragPayload
from sidecut.ui.widgets.parts import as_tooltip
from sidecut.ui.widgets.theme import COLOURS
from sidecut.work.process.progress import Status

_TAKE_SONGS = ("playlist", "folder", "new")
_TAKE_PLAYLISTS = ("destination", "new destination", "folder", "new")
_FOLDER_ICONS = ("chevron-right", "chevron-down")
_PLUS = 48  # pixels at the end of the heading that make a new playlist


class Sidebar(PlaceList):
    menu_wanted = Signal(object, object)  # for this Place, at this point of the screen

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Places")
        self._playlists: list[Playlist] | None = None
        self._destinations: dict[Place, Destination] = {}
        self._folded: set[str] = set(session.recall("folded") or ())
        self._syncing = Status()
        self._has_mix = False
        self._target: QTreeWidgetItem | None = None
        self.setSelectionMode(self.SelectionMode.ExtendedSelection)
        self.setAcceptDrops(True)
        self.setDragEnabled(True)
        self.setAutoExpandDelay(600)
        self.itemExpanded.connect(self._note_folding)
        self.itemCollapsed.connect(self._note_folding)
        session.subscribe(self, {"playlists", "smart", "destinations", "synced"}, self.refresh)
        session.working.connect(self._note_work)
        self.refresh()

    def chosen_playlists(self, *, around: Place | None = None) -> list[Playlist]:
        """Those selected, or else the open one. If `around` is not among them, it stands alone."""
        places = {*map(self._place_of, self.selectedItems())} or {self._place}
        places = {around} if around and around not in places else places
        return [
            each for each in playlists.every(self._session.library) if Place("playlist", each.id) in places
        ]

    def mark(self, place: Place) -> None:
        self._items[Place("split")].setHidden(not self._session.recall("split"))
        self._has_mix |= place.page == "mix"
        self._items[Place("mix")].setHidden(not self._has_mix)
        super().mark(place)

    def refresh(self) -> None:
        library = self._session.library
        before = self._destinations.keys()
        self._destinations = {Place("destination", each.id): each for each in destinations.every(library)}
        if (every := playlists.every(library)) != self._playlists or self._destinations.keys() != before:
            self._playlists = every
            self._build(every)
        self._show_destinations()
        for playlist_id, size in playlists.sizes(library).items():
            if item := self._items.get(Place("playlist", playlist_id)):
                item.setData(0, COUNT, f"{size:,}")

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
        scroll = self.verticalScrollBar().value()
        self.blockSignals(True)
        self.clear()
        self._items, self._target = {}, None
        for page in (page for page in PAGES if page not in PINNED):
            self._add(Place(page), *PAGES[page])
        if self._destinations:
            self._add(Place("new destination"), "Destinations", "").setFlags(Qt.ItemFlag.ItemIsEnabled)
        for place in self._destinations:
            self._add(place, "", "sync")
        self._add(Place("new"), "Playlists", "").setFlags(Qt.ItemFlag.ItemIsEnabled)
        for each in sorted(
            every, key=lambda each: (not each.folder, names.natural_order(f"{each.folder}/{each.name}"))
        ):
            kind = "star" if each.rule else "music-outline" if each.learn else "remove"
            self._add(Place("playlist", each.id), each.name, f"playlist-{kind}", self._folder(each.folder))
        self.blockSignals(False)
        self.mark(self._place)
        self.executeDelayedItemsLayout()
        self.verticalScrollBar().setValue(scroll)

    def _folder(self, path: str) -> QTreeWidgetItem | None:
        """A folder's row, which is added when it is first needed."""
        if path and (place := Place("folder", path)) not in self._items:
            above, _, name = path.rpartition("/")
            item = self._add(place, name, _FOLDER_ICONS[path not in self._folded], self._folder(above))
            item.setFlags(Qt.ItemFlag.ItemIsEnabled)
            item.setExpanded(path not in self._folded)
        return self._items.get(Place("folder", path))

    def _note_folding(self, item: QTreeWidgetItem) -> None:
        path = self._place_of(item).subject
        self._folded.discard(path) if item.isExpanded() else self._folded.add(path)
        item.setData(0, ICON, _FOLDER_ICONS[item.isExpanded()])
        self._session.remember("folded", sorted(self._folded))

    def _clicked(self, item: QTreeWidgetItem) -> None:
        if self._is_extending:
            return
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

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Delete and (chosen := self.chosen_playlists()):
            playlist_commands.delete(self._session, *chosen)
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu_wanted.emit(self._place_of(self.itemAt(event.pos())), event.globalPos())

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._target:
            with QPainter(self.viewport()) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(COLOURS["accent"])
                painter.drawRoundedRect(self.visualItemRect(self._target).adjusted(1, 1, -1, -1), 6, 6)

    def startDrag(self, actions: Qt.DropAction) -> None:
        if (chosen := self.chosen_playlists()) and (item := self.currentItem()):
            drag = QDrag(self)
            drag.setMimeData(dragging.pack_playlists(self._session.library, [each.id for each in chosen]))
            drag.setPixmap(self.viewport().grab(self.visualItemRect(item)))
            drag.exec(Qt.DropAction.CopyAction)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if not dragging.accept(event) and dragging.playlists_in(self._session.library, event.mimeData()):
            event.accept()

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        super().dragMoveEvent(event)  # scrolls near the edges, and opens folders
        place = self._place_of(self.itemAt(event.position().toPoint()))
        are_playlists = dragging.playlists_in(self._session.library, event.mimeData())
        takers = _TAKE_PLAYLISTS if are_playlists else _TAKE_SONGS
        self._target = self._items[place] if place.page in takers else None
        if are_playlists:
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
        if dragged := dragging.playlists_in(self._session.library, event.mimeData()):
            event.accept()
            self._drop_playlists(place, dragged)
        elif place.page == "playlist":
            song_commands.receive(self._session, place.subject, load, move=dragging.wants_move(event))
        elif not isinstance(load, DragPayload):
            library_commands.receive_files(self._session, load)
        elif place.page in _TAKE_SONGS:
            playlist_commands.new(self._session, load.entries, folder=place.subject or "")

    def _drop_playlists(self, place: Place, dragged: list[Playlist]) -> None:
        if place in self._destinations:
            destination_commands.send(self._session, self._destinations[place], *dragged)
        elif place.page == "new destination":
            DestinationDialog(self._session, start=[each.id for each in dragged]).open()
        elif place.page in _TAKE_PLAYLISTS:
            folder_commands.move(self._session, dragged, place.subject or "")
