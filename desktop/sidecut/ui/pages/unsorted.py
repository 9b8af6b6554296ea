"""The songs that are in no playlist, each with its three best, for sorting by keyboard or by click."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt

from sidecut.errors import explain
from sidecut.library import playlists, search
from sidecut.library.playlists import Entry
from sidecut.library.search import Ids, Sort
from sidecut.phrases import counted, likelihood
from sidecut.ui.commands import songs as commands
from sidecut.ui.dialogs.accept import AcceptDialog
from sidecut.ui.pages.page import Page
from sidecut.ui.services.session import Session
from sidecut.ui.songs.columns import STANDARD, Column, Row
from sidecut.ui.songs.dragging import DragPayload
from sidecut.ui.songs.table import SongTable
from sidecut.ui.widgets.parts import button, choice
from sidecut.work.recommend.results import GOOD_FIT, WORTH_NAMING, BestPlaylists

_KEYS = (Qt.Key.Key_1, Qt.Key.Key_2, Qt.Key.Key_3)
_HOW = "Shift+Enter to listen, then 1, 2 or 3 to add"


class UnsortedPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Unsorted")
        self.best: BestPlaylists | None = None
        self._ranked: BestPlaylists | None = (
            None  # what the order rests on: rows do not move while the user sorts
        )
        self._names: dict[int, str] = {}
        self._note = _HOW
        choices = [
            Column(
                str(rank),
                heading,
                150 if rank else 220,
                partial(self._text, rank),
                flexible=True,
                names_playlist=True,
                strong=partial(self._is_good, rank),
                act=partial(self._send, rank),
            )
            for rank, heading in enumerate(["1  Best playlist", "2", "3"])
        ]
        self.table = SongTable(session, "Unsorted", [*STANDARD, *choices], shown=("title", "artist"))
        self.table.keys = {key: partial(self._send, rank) for rank, key in enumerate(_KEYS)}
        self.tables = [self.table]
        self._order = choice("Order", {"surest": "Surest first", "newest": "Newest first"}, self._reorder)
        self._accept = button("Accept All…", self._accept_all, "check-all")
        self.fill_with(self.heading(self._order, self._accept), self.table)

    def open(self, subject: None) -> None:
        self._ranked = None
        super().open(subject)

    def refresh(self) -> None:
        self._names = {playlist.id: playlist.name for playlist in playlists.every(self.session.library)}
        self._show()

    def ask(self) -> None:
        self.session.recommender.ask(
            lambda it: it.best_playlists(len(_KEYS)), self._answered, key="best", failed=self._failed
        )

    def _answered(self, best: BestPlaylists) -> None:
        self.best, self._note = (
            best,
            _HOW if best.chances.size else "Make a playlist, and Sidecut suggests songs for it",
        )
        if self._ranked is None or not self._ranked.chances.size or not self.table.current():
            self._ranked = best
        self._show()

    def _failed(self, error: Exception) -> None:
        self.best, self._note = None, explain(error)
        self._show()

    def _reorder(self) -> None:
        self._ranked = self.best
        self.table.header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        if not self.table.listening.heard:
            self.table.clearSelection()
            self.table.scrollToTop()
        self._show()

    def _show(self) -> None:
        ids = self._in_order(search.unsorted(self.session.library))
        self.table.show_songs(ids, hint="Every song is in a playlist.")
        self.subtitle.setText(f"{counted(len(ids), 'song')} in no playlist · {self._note}")
        self._accept.setEnabled(bool(self.best and self.best.chances.size))

    def _in_order(self, ids: Ids) -> Ids:
        best = self._ranked or self.best
        if self._order.currentData() == "newest" or not best or not best.chances.size or not len(ids):
            return ids[search.arrange(self.session.library, ids, sort=Sort("added", descending=True))]
        surest = np.full(max(ids.max(), best.track_ids.max()) + 1, -1, np.float32)
        surest[best.track_ids] = best.chances[:, 0]
        return ids[np.argsort(-surest[ids], kind="stable")]

    def _choice(self, rank: int, track_id: int) -> tuple[int, float] | None:
        if (best := self.best) and rank < best.chances.shape[1]:
            index = np.searchsorted(best.track_ids, track_id)
            if index < len(best.track_ids) and best.track_ids[index] == track_id:
                return int(best.playlist_ids[index, rank]), float(best.chances[index, rank])
        return None

    def _is_good(self, rank: int, row: Row) -> bool:
        return bool((option := self._choice(rank, row.track_id)) and option[1] >= GOOD_FIT)

    def _text(self, rank: int, row: Row) -> str:
        if (option := self._choice(rank, row.track_id)) is None:
            return ""
        text = (
            f"{likelihood(option[1])}  {self._names.get(option[0], '')}" if option[1] >= WORTH_NAMING else ""
        )
        return text if rank or option[1] >= GOOD_FIT else f"No good home · {text}".strip(" ·")

    def _send(self, rank: int, row: Row | None = None) -> None:
        """Add the song to its first, second or third playlist, and go on listening with the next."""
        row = row or self.table.current()
        if row and (option := self._choice(rank, row.track_id)) and option[1] >= WORTH_NAMING:
            commands.add(self.session, option[0], DragPayload([Entry(row.track_id)]))

    def _accept_all(self) -> None:
        if self.best:
            AcceptDialog(self.session, self.best).open()
