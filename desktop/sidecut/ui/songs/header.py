"""The headings of a list of songs: sorting, choosing columns, and fitting them to the width."""

from collections.abc import Collection, Sequence
from functools import partial

from PySide6.QtCore import QItemSelectionModel, Qt, Signal
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QHeaderView, QMenu, QTableView

from sidecut.library.search import Sort
from sidecut.ui.services.session import Session
from sidecut.ui.songs.columns import Column

#: Below this share of their usual widths, titles are too short to read. The album then leaves them its room.
_TIGHTEST = 0.7


class Header(QHeaderView):
    sorted = Signal(object)  # a Sort, or None for the list's own order

    def __init__(
        self,
        table: QTableView,
        session: Session,
        columns: Sequence[Column],
        name: str,
        shown: Collection[str],
    ) -> None:
        """`name` is what the user's choice of columns is remembered under; `shown` is the default."""
        super().__init__(Qt.Orientation.Horizontal, table)
        table.setHorizontalHeader(self)
        # With the table's own selection, drawing a heading asks after every one of 100,000 selected rows.
        self.setSelectionModel(QItemSelectionModel(table.model(), self))
        self._session, self._columns, self._key = session, columns, f"columns {name}"
        self._shares = [float(column.width) for column in columns]
        self._table, self._fitting = table, False
        self._revealed: set[str] = set()  # shown for now, and not to be remembered
        self.setMinimumSectionSize(24)
        self.setSectionsClickable(True)
        self.setSortIndicatorShown(True)
        self.setSortIndicatorClearable(True)
        self.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self._own = {column.key for column in columns if not column.sortable}  # the page's, not the user's
        self._wanted = self._own.union(session.recall(self._key) or shown)
        for section, column in enumerate(columns):
            self.resizeSection(section, column.width)
            self.setSectionHidden(section, column.key not in self._wanted)
        self.sortIndicatorChanged.connect(self._sort)
        self.sectionResized.connect(self._resized)

    def fit(self) -> None:
        """Share the width among the flexible columns, in the proportions that they have."""
        columns, self._fitting = self._columns, True
        shown = [at for at, column in enumerate(columns) if column.key in self._wanted]
        flexible = [at for at in shown if columns[at].flexible]
        fixed = sum(self.sectionSize(at) or columns[at].width for at in shown if at not in flexible)
        room = self._table.viewport().width() - fixed
        if room < _TIGHTEST * sum(columns[at].width for at in flexible):
            shown, flexible = (
                [at for at in each if columns[at].key != "album"] for each in (shown, flexible)
            )
        for section in range(self.count()):
            self.setSectionHidden(section, section not in shown)
        total = sum(self._shares[section] for section in flexible)
        for section in flexible:
            least = columns[section].width // 3
            self.resizeSection(section, max(least, int(room * self._shares[section] / total)))
        self._fitting = False

    def reveal(self, wanted: Collection[str], *, among: Collection[str]) -> None:
        """Of the columns `among`, show only the `wanted` and those that the user has chosen."""
        self._revealed = set(wanted) - set(chosen := self._session.recall(self._key) or ())
        self._wanted = self._wanted.difference(among).union(wanted, chosen)
        self.fit()

    def fill_menu(self, menu: QMenu) -> None:
        for section, column in enumerate(self._columns):
            if column.sortable and column.key != "title":
                action = menu.addAction(column.heading, partial(self._toggle, section))
                action.setCheckable(True)
                action.setChecked(column.key in self._wanted)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.fill_menu(menu)
        menu.popup(event.globalPos())

    def _toggle(self, section: int) -> None:
        self._wanted ^= {key := self._columns[section].key}
        self._revealed.discard(key)
        self.fit()
        self._session.remember(self._key, sorted(self._wanted - self._revealed - self._own))

    def _resized(self) -> None:
        if not self._fitting:
            self._shares = [self.sectionSize(each) or share for each, share in enumerate(self._shares)]

    def _sort(self, section: int, order: Qt.SortOrder) -> None:
        if section < 0:
            self.sorted.emit(None)
        elif self._columns[section].sortable:
            self.sorted.emit(Sort(self._columns[section].key, order == Qt.SortOrder.DescendingOrder))
        else:
            self.setSortIndicator(-1, order)
