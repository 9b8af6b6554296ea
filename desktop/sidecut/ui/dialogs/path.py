"""Picking the two ends of a path."""

from collections.abc import Sequence

from PySide6.QtWidgets import QLineEdit

from sidecut.library import search, tracks
from sidecut.ui.dialogs.questions import Dialog
from sidecut.ui.pages.drafts import MixRequest
from sidecut.ui.services.session import Session
from sidecut.ui.songs.table import SongTable
from sidecut.ui.widgets.parts import column, label, named, row

_ENDS = ("From", "To")


class PathDialog(Dialog):
    def __init__(self, session: Session, selected: Sequence[int]) -> None:
        """The first and the last of the `selected` songs are the ends to begin with."""
        super().__init__(session, "Path", size=(860, 480))
        known = tracks.by_id(session.library, ends := [*selected[:1], *selected[1:][-1:]])
        self.searches = [named(QLineEdit(placeholderText="Search your library"), end) for end in _ENDS]
        self.tables = [SongTable(session, end, shown=("title", "artist")) for end in _ENDS]
        self._go = self.offer("Find the Path", self._find)
        sides, every = [], search.every(session.library)
        for end, box, table in zip(_ENDS, self.searches, self.tables, strict=True):
            table.doubleClicked.disconnect()
            table.show_songs(every)
            table.selectionModel().selectionChanged.connect(self._check)
            box.textChanged.connect(table.search)
            box.textChanged.connect(
                lambda _, table=table: table.select(range(min(1, len(table.songs.shown))))
            )
            sides.append(column(label(end, "heading"), box, table))
        for track_id, box, table in zip(ends, self.searches, self.tables, strict=False):
            box.setText(known[track_id].label)
            if track_id not in table.songs.shown:
                box.clear()
            table.select((table.songs.shown == track_id).nonzero()[0])
            table.scrollTo(table.currentIndex())
        self.lay_out(row(*sides, gap=16))
        self.searches[len(ends) == 1].setFocus()
        self._check()

    def _ends(self) -> list[int]:
        return [each.track_id for table in self.tables if (each := table.current())]

    def _check(self) -> None:
        self._go.setEnabled(len(set(self._ends())) == 2)

    def _find(self) -> None:
        ends = self._ends()
        self.accept()
        self.session.go("mix", MixRequest("path", ends))
