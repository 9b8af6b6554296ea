"""Every song, to be browsed by artist, album, genre or folder."""

from PySide6.QtCore import QStringListModel, Qt, QTimer
from PySide6.QtWidgets import QListView

from sidecut.library import search
from sidecut.library.search import Groups
from sidecut.ui.pages.page import Page
from sidecut.ui.services.session import Session
from sidecut.ui.songs.table import SongTable
from sidecut.ui.widgets.parts import button, choice, named, panes

_FACETS = {
    "": "All songs",
    "artist": "By artist",
    "album": "By album",
    "genre": "By genre",
    "folder": "By folder",
}
_REGROUP_MS = 2_000  # at most this often during a scan
_SHOWN = ("title", "artist", "album", "genre", "year", "tempo", "key", "rating", "duration")


class LibraryPage(Page):
    topics = SongTable.topics

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Library")
        self.table = SongTable(session, "Library", shown=_SHOWN)
        self.tables = [self.table]
        self._groups: Groups | None = None
        self._labels = QStringListModel(self)
        self.browser = named(QListView(uniformItemSizes=True), "Browse")
        self.browser.hide()
        self.browser.setModel(self._labels)
        self.browser.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.browser.setLayoutMode(QListView.LayoutMode.Batched)
        self.browser.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.browser.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.browser.selectionModel().currentChanged.connect(self._show_songs)
        self.facet = choice("Browse", _FACETS, self._browse)
        self._split = button("Split", self._split_group, "content-cut")
        self._split.hide()
        self._regroup = QTimer(self, singleShot=True, interval=_REGROUP_MS)
        self._regroup.timeout.connect(self._browse)
        session.subscribe(self, {"tracks"}, self._regroup_soon)
        self.fill_with(self.heading(self._split, self.facet), panes((self.browser, 220), (self.table, 0)))

    def refresh(self) -> None:
        self._show_songs()

    def _regroup_soon(self) -> None:
        if self.facet.currentData() and not self._regroup.isActive():
            self._regroup.start()

    def _browse(self) -> None:
        facet = self.facet.currentData()
        self.browser.setVisible(bool(facet))
        self._split.setVisible(bool(facet))
        if facet:
            self.session.file_tasks.ask(
                lambda file_tasks: file_tasks.groups(facet), self._show_groups, key="groups"
            )
        else:
            self.session.file_tasks.tasks.cancel("groups")
            self._show_groups(None)

    def _show_groups(self, groups: Groups | None) -> None:
        labels, before = groups.labels if groups else [], self.browser.currentIndex().data()
        unchanged = self._groups and self._groups.labels == labels
        self._groups = groups
        if not unchanged:
            self._labels.setStringList(labels)
            self.browser.setCurrentIndex(self._labels.index(labels.index(before) if before in labels else 0))
        self._show_songs()

    def _show_songs(self) -> None:
        chosen = self.browser.currentIndex()
        grouped = self._groups and chosen.isValid()
        ids = (
            self._groups.members(chosen.row())
            if self._groups and grouped
            else search.every(self.session.library)
        )
        self.title.setText(chosen.data() if grouped else "Library")
        self.subtitle.setText(self.amount(ids))
        self.table.show_songs(ids, hint="Songs appear here as they are found.")

    def _split_group(self) -> None:
        self.session.go("split", (self.title.text(), self.table.songs.ids.tolist()))
