"""Lists of places to go to. Library and Unsorted have one of their own, which does not scroll."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from sidecut.library import search, tracks
from sidecut.ui.services.session import Place, Session
from sidecut.ui.shell.sidebar_rows import COUNT, ICON, RowPainter
from sidecut.ui.songs.model import Index

PAGES = {
    "library": ("Library", "music-box-multiple-outline"),
    "unsorted": ("Unsorted", "tray-full"),
    "misfits": ("Misfits", "puzzle-remove-outline"),
    "proposed": ("Proposed", "lightbulb-on-outline"),
    "map": ("Map", "chart-scatter-plot"),
    "duplicates": ("Duplicates", "content-duplicate"),
    "mix": ("Latest mix", "auto-fix"),
    "split": ("Unfinished split", "content-cut"),
}
PINNED = ("library", "unsorted")


class PlaceList(QTreeWidget):
    def __init__(self, session: Session, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setIndentation(14)
        self.setExpandsOnDoubleClick(False)
        self.setItemDelegate(RowPainter(self))
        self._session = session
        self._items: dict[Place, QTreeWidgetItem] = {}
        self._place = Place("library")
        self._is_extending = False  # Ctrl or Shift is held, which selects without going anywhere
        self.currentItemChanged.connect(self._visit)
        self.itemClicked.connect(self._clicked)

    def item(self, place: Place) -> QTreeWidgetItem:
        return self._items[place]

    def mark(self, place: Place) -> None:
        """Show which place the window is at."""
        self._place = place if place.page == "playlist" else Place(place.page)
        self.blockSignals(True)
        self.clearSelection()
        if item := self._items.get(self._place):
            parent = item.parent()
            if parent is None or parent.isExpanded():  # or Qt would unfold it
                self.setCurrentItem(item, 0, self.selectionModel().SelectionFlag.Select)
        self.blockSignals(False)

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
        place = self._place_of(item)
        if place != self._place and place.page in (*PAGES, "playlist") and not self._is_extending:
            self._session.going.emit(place)

    def _clicked(self, item: QTreeWidgetItem) -> None:
        self._visit(item)

    def _note_modifiers(self, event: QKeyEvent | QMouseEvent) -> None:
        held = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier
        takes_several = self.selectionMode() == self.SelectionMode.ExtendedSelection
        self._is_extending = takes_several and bool(event.modifiers() & held)

    def drawBranches(self, painter: QPainter, rect: QRect, index: Index) -> None:
        """A folder's own icon says whether it is open."""

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.blockSignals(True)  # Qt makes the first row current, which is no wish to go there
        super().focusInEvent(event)
        self.blockSignals(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._note_modifiers(event)
        if event.key() == Qt.Key.Key_Space:
            event.ignore()  # the window's: play or pause
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and (item := self.currentItem()):
            self._clicked(item)
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._note_modifiers(event)
        if event.button() == Qt.MouseButton.LeftButton:  # a right click asks for a menu, not a visit
            super().mousePressEvent(event)


class PinnedPlaces(PlaceList):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Library and Unsorted")
        for page in PINNED:
            self._add(Place(page), *PAGES[page])
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedHeight(len(PINNED) * self.sizeHintForRow(0))
        session.subscribe(self, {"tracks", "playlists"}, self._count)
        self._count()

    def _count(self) -> None:
        for page, count in (("library", tracks.count), ("unsorted", search.unsorted_count)):
            self._items[Place(page)].setData(0, COUNT, f"{count(self._session.library):,}")
