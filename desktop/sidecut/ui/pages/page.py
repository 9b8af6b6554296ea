"""What every page has: a heading with its buttons, and a way to be kept up to date."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QWidget

from sidecut.library import search
from sidecut.library.search import Ids
from sidecut.library.topics import Topic
from sidecut.phrases import counted, span
from sidecut.ui.services.session import Session
from sidecut.ui.songs.table import SongTable
from sidecut.ui.widgets.parts import column, label, row

_MOST_TIMED = 5_000  # songs whose lengths are added up while the user waits


class Page(QWidget):
    #: The lists that the search box filters.
    tables: Sequence[SongTable] = ()
    #: What the page reads from the library by itself.
    topics: frozenset[Topic] = SongTable.topics | {"playlists", "smart"}

    def __init__(self, session: Session, title: str = "") -> None:
        super().__init__()
        self.setObjectName("page")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.session = session
        self.title, self.subtitle = label(title, "title"), label(kind="quiet")

    def heading(self, *controls: QWidget) -> QLayout:
        layout = row(column(self.title, self.subtitle, gap=2), *controls, margins=(20, 14, 16, 10))
        layout.setStretch(0, 1)
        return layout

    def fill_with(self, heading: QLayout, *body: QWidget | QLayout, stretch: int = 0) -> None:
        """Lay out the page. The part of `body` at `stretch` takes the height that is left."""
        layout = column(heading, *body, gap=0)
        layout.setStretch(stretch + 1, 1)
        self.setLayout(layout)

    def open(self, subject: Any) -> None:
        """The user has come to the page."""
        self.refresh()
        self.ask()

    @property
    def is_searchable(self) -> bool:
        return bool(self.tables)

    def search(self, text: str) -> None:
        for table in self.tables:
            table.search(text)

    def refresh(self) -> None:
        """One of the page's `topics` has changed while it is shown."""

    def ask(self) -> None:
        """The recommender may answer differently than it did."""

    def amount(self, ids: Ids) -> str:
        songs = counted(len(ids), "song")
        timed = 0 < len(ids) <= _MOST_TIMED
        return f"{songs} · {span(search.durations(self.session.library, ids).sum())}" if timed else songs
