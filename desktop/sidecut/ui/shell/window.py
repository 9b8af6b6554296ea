"""The main window. It only arranges the views."""

from collections.abc import Callable

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QDialog, QLineEdit, QMainWindow, QStackedWidget

from sidecut.library import folders, playlists
from sidecut.library.database import Library
from sidecut.library.topics import Topic
from sidecut.ui.commands import library as commands
from sidecut.ui.pages.drafts import MixPage, ProposedPage
from sidecut.ui.pages.duplicates import DuplicatesPage
from sidecut.ui.pages.library import LibraryPage
from sidecut.ui.pages.map import MapPage
from sidecut.ui.pages.misfits import MisfitsPage
from sidecut.ui.pages.page import Page
from sidecut.ui.pages.playlist import PlaylistPage
from sidecut.ui.pages.queue import QueuePage
from sidecut.ui.pages.report import ReportPage
from sidecut.ui.pages.split import SplitPage
from sidecut.ui.pages.unsorted import UnsortedPage
from sidecut.ui.pages.welcome import WelcomePage
from sidecut.ui.services.session import Place, Session
from sidecut.ui.shell.details import Details
from sidecut.ui.shell.menus import Menus
from sidecut.ui.shell.notices import Banner, Toast
from sidecut.ui.shell.places import PinnedPlaces
from sidecut.ui.shell.player_bar import PlayerBar
from sidecut.ui.shell.query_bar import QueryBar
from sidecut.ui.shell.sidebar import Sidebar
from sidecut.ui.songs import dragging
from sidecut.ui.songs.table import SongTable
from sidecut.ui.widgets import theme
from sidecut.ui.widgets.parts import column, fit_to_screen, label, named, panel, panes
from sidecut.ui.widgets.theme import icon

_PAGES: dict[str, Callable[[Session], Page]] = {  # each is made when it is first visited
    "library": LibraryPage,
    "playlist": PlaylistPage,
    "unsorted": UnsortedPage,
    "misfits": MisfitsPage,
    "proposed": ProposedPage,
    "mix": MixPage,
    "map": MapPage,
    "duplicates": DuplicatesPage,
    "split": SplitPage,
    "report": ReportPage,
    "queue": QueuePage,
}
_REMEMBERED = ("unsorted", "misfits", "proposed", "map", "duplicates")


class Window(QMainWindow):
    def __init__(self, library: Library) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        session = self.session = Session(library, self)
        theme.choose(session.recall("theme") or "system")
        self.setWindowTitle("Sidecut demo" if session.is_demo else "Sidecut")
        self.place = Place("library")
        self._pages: dict[str, Page] = {}
        self._stack = QStackedWidget()
        self.search = named(
            QLineEdit(placeholderText="Search, or ask in words", clearButtonEnabled=True), "Search"
        )
        self.search.addAction(icon("magnify", "quiet"), QLineEdit.ActionPosition.LeadingPosition)
        self.sidebar, self.details, self.banner = Sidebar(session), Details(session), Banner(session)
        self.bar = PlayerBar(session, self.toggle_playing)
        self.welcome = WelcomePage(session)
        self.pinned = PinnedPlaces(session)
        places = column(self.pinned, self.sidebar, gap=0)
        side = panel(column(self.search, places, margins=(10, 14, 10, 0), gap=10), "side")
        self.tally = label(kind="quiet")
        self.tally.setObjectName("tally")
        self.tally.setAlignment(Qt.AlignmentFlag.AlignCenter)
        side.setMinimumWidth(170)
        self.query_bar = QueryBar(session, self.search)
        middle = column(self.banner, self.query_bar, self._stack, self.tally, gap=0)
        middle.setStretch(2, 1)
        self._panes = panes((side, 220), (panel(middle), 0), (self.details, 270))
        self._whole = column(self._panes, self.bar, gap=0)
        self._whole.setStretch(0, 1)
        self._faces = QStackedWidget()
        self._faces.addWidget(self.welcome)
        self._faces.addWidget(panel(self._whole))
        self.setCentralWidget(self._faces)
        self.toast = Toast(self)
        self.menus = Menus(self)
        self.search.textChanged.connect(self._search)
        self.search.returnPressed.connect(self._enter_results)
        session.said.connect(self.toast.say)
        session.going.connect(self._go)
        session.selected.connect(self._count_selection)
        session.subscribe(self, {"folders", "playlists"}, self._show_face)
        session.changed.connect(self._refresh_page)
        session.recommendations_changed.connect(lambda: self.page.ask())
        self._restore()

    @property
    def page(self) -> Page:
        return self._pages[self.place.page]

    @property
    def playlist_id(self) -> int | None:
        return self.place.subject if self.place.page == "playlist" else None

    def start_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def toggle_details(self) -> None:
        self.details.setVisible(self.details.isHidden())

    def toggle_playing(self) -> None:
        player = self.session.player
        player.toggle() if player.track or len(player.queue.ids) else self.menus.selection.play()

    def _go(self, place: Place) -> None:
        if place.page not in self._pages:
            self._pages[place.page] = _PAGES[place.page](self.session)
            self._stack.addWidget(self._pages[place.page])
        self.search.clear()
        self.place = place
        self._stack.setCurrentWidget(self.page)
        self.page.open(place.subject)
        table = self.menus.selection.table = next(iter(self.page.tables), None)
        self.query_bar.follow(table, is_whole_library=place.page == "library")
        self.details.follow(table)
        self._count_selection(table)
        self.pinned.mark(self.place)
        self.sidebar.mark(self.place)
        if not (self.sidebar.hasFocus() or self.pinned.hasFocus()) or QApplication.mouseButtons():
            self._focus_songs()

    def _count_selection(self, table: SongTable | None) -> None:
        if table and table.window() is not self:
            return
        ids = table.songs.shown[table.selected_rows()] if table else None
        self.tally.setText(f"Selected: {self.page.amount(ids)}" if ids is not None and len(ids) > 1 else "")
        self.tally.setVisible(bool(self.tally.text()))

    def _focus_songs(self) -> None:
        for table in self.page.tables[:1]:
            table.setFocus()

    def _enter_results(self) -> None:
        self._focus_songs()
        for table in self.page.tables[:1]:
            table.select(range(min(1, table.songs.rowCount())))

    def _search(self, text: str) -> None:
        if text and not self.page.is_searchable:
            self._go(Place("library"))
            self.search.setFocus()
            self.search.setText(text)
        self.page.search(text)

    def _refresh_page(self, changed: set[Topic]) -> None:
        if changed & self.page.topics:
            self.page.refresh()

    def _show_face(self) -> None:
        library = self.session.library
        has_music = bool(playlists.every(library) or (folders.roots(library) and not self.session.is_demo))
        self._faces.setCurrentIndex(has_music)
        self.menus.set_has_music(has_music)

    def _restore(self) -> None:
        state = self.session.recall("window") or {}
        fit_to_screen(self, 1280, 720)
        self.restoreGeometry(QByteArray.fromHex(state.get("geometry", "").encode()))
        self._panes.restoreState(QByteArray.fromHex(state.get("panes", "").encode()))
        self.details.setVisible(state.get("details", False))
        self.bar.volume.setValue(state.get("volume", 80))
        exists = any(each.id == state.get("playlist") for each in playlists.every(self.session.library))
        page = state["page"] if state.get("page") in _REMEMBERED else "library"
        self._go(Place("playlist", state["playlist"]) if exists else Place(page))
        self._show_face()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.session.signalsBlocked():
            return
        for dialog in self.findChildren(QDialog):
            dialog.reject()
        state = {
            "geometry": bytes(self.saveGeometry().data()).hex(),
            "panes": bytes(self._panes.saveState().data()).hex(),
            "details": not self.details.isHidden(),
            "volume": self.bar.volume.value(),
            "page": self.place.page,
            "playlist": self.playlist_id,
        }
        self.session.remember("window", state)
        self.hide()
        self.session.close()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self.toggle_playing()
        elif event.key() == Qt.Key.Key_Down and self.search.hasFocus():
            self._enter_results()
        elif event.key() == Qt.Key.Key_Escape:
            self.search.clear()
            self._focus_songs()
        else:
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if not dragging.is_from_sidecut(event.mimeData()):
            dragging.accept(event)

    def dropEvent(self, event: QDropEvent) -> None:
        if dragging.accept(event):
            commands.receive_files(self.session, dragging.local_files(event.mimeData()))
