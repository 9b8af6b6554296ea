"""How the text in the search box was read, as chips that can be changed or removed, and what it found."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLineEdit, QWidget

from sidecut.library import search
from sidecut.library.playlists import Entry
from sidecut.phrases import counted, span
from sidecut.query.model import Span, without
from sidecut.ui.commands import playlists as commands
from sidecut.ui.services.session import Session
from sidecut.ui.songs.table import SongTable
from sidecut.ui.widgets.parts import SPRING, as_menu_text, button, label, panel, row, tool

_LONGEST_CHIP = 32  # characters
_SETTLE_MS = 120  # adding up the lengths of very many songs would slow the keystroke


class QueryBar(QWidget):
    def __init__(self, session: Session, box: QLineEdit) -> None:
        super().__init__()
        self._session, self._box = session, box
        self._table: SongTable | None = None
        self._parts: list[tuple[str, tuple[Span, ...]]] = []
        self.chips = QWidget()
        self.amount = label(kind="quiet")
        self._save = button("Save as Playlist", self._save_songs)
        self._smart = button(
            "Save as Smart Playlist", lambda: commands.new_smart(session, box.text().strip())
        )
        self._row = row(self.chips, SPRING, self.amount, self._save, self._smart, margins=(20, 8, 16, 0))
        self.setLayout(self._row)
        self._soon = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._soon.timeout.connect(self._show_amount)
        self.hide()

    def follow(self, table: SongTable | None, *, is_whole_library: bool) -> None:
        if self._table:
            self._table.arranged.disconnect(self._show)
        self._table = table
        if table:
            table.arranged.connect(self._show)
        self._smart.setVisible(is_whole_library)
        self._show()

    def _show(self) -> None:
        found = self._table.songs.found if self._table else None
        self.setVisible(found is not None)
        if found is None:
            return
        if found.query.parts != self._parts:
            self._parts, old = found.query.parts, self.chips
            self.chips = panel(row(*(self._chip(*part) for part in self._parts), gap=6))
            self.chips.setMinimumWidth(1)
            self._row.replaceWidget(old, self.chips)
            old.hide()
            old.deleteLater()
        self._save.setEnabled(found.is_complete and len(found.track_ids) > 0)
        self.amount.setText(counted(len(found.track_ids), "song") if found.is_complete else "Looking…")
        self._soon.start()

    def _show_amount(self) -> None:
        if (
            self._table
            and (found := self._table.songs.found)
            and found.is_complete
            and len(ids := found.track_ids)
        ):
            seconds = search.durations(self._session.library, ids).sum()
            self.amount.setText(f"{counted(len(ids), 'song')} · {span(seconds)}")

    def _chip(self, text: str, spans: tuple[Span, ...]) -> QWidget:
        short = text if len(text) <= _LONGEST_CHIP else f"{text[: _LONGEST_CHIP - 1]}…"
        change = button(as_menu_text(short), partial(self._select, spans))
        change.setToolTip("Change this")
        remove = tool(
            f"Remove {short}", lambda: self._box.setText(without(self._box.text(), spans)), "close", size=12
        )
        remove.setToolTip("Remove this")
        return panel(row(change, remove, gap=0, margins=(0, 0, 4, 0)), "chip")

    def _select(self, spans: tuple[Span, ...]) -> None:
        """Put the cursor on the words that the chip stands for."""
        text = self._box.text()
        start, end = (
            len(text[:at].encode("utf-16-le", "surrogatepass")) // 2 for at in min(spans)
        )  # as Qt counts
        self._box.setFocus()
        self._box.setSelection(start, end - start)

    def _save_songs(self) -> None:
        if self._table:
            entries = list(map(Entry, self._table.songs.shown.tolist()))
            commands.new(self._session, entries, name=self._box.text().strip())
