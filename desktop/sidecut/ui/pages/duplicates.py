"""The songs that the library has more than once, and which copy the playlists use. No file is touched."""

from collections import Counter
from dataclasses import replace
from itertools import chain

import numpy as np
from PySide6.QtCore import Qt

from sidecut import paths
from sidecut.errors import explain
from sidecut.library import playlists
from sidecut.phrases import counted
from sidecut.ui.pages.page import Page
from sidecut.ui.services.session import Session
from sidecut.ui.songs.columns import STANDARD, TITLE, Column, Row
from sidecut.ui.songs.table import SongTable
from sidecut.ui.widgets.parts import button


class DuplicatesPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Duplicates")
        self._copies: dict[int, list[int]] = {}  # of each track's song, best first
        self._uses: Counter[int] = Counter()
        columns = [
            Column("rank", "Copy", 64, self._rank, strong=lambda row: self._rank(row).startswith("1 ")),
            replace(TITLE, under=_path, width=520),
            *STANDARD[1:],
            Column("format", "Format", 140, lambda row: row.track.encoding if row.track else ""),
            Column("uses", "Playlists", 76, lambda row: str(self._uses[row.track_id] or ""), number=True),
        ]
        self.table = SongTable(session, "Duplicates", columns, shown=("title", "artist", "duration"), lines=2)
        self.table.hint = "Looking…"
        self.table.keys = {Qt.Key.Key_U: self._use}
        self.tables = [self.table]
        use = button("Use This Copy in All Playlists", self._use, "swap-horizontal")
        use.setToolTip("Put the selected copy wherever another copy of its song is (U). No file is deleted.")
        self.fill_with(self.heading(use), self.table)

    def refresh(self) -> None:
        self._uses = Counter(chain.from_iterable(playlists.members(self.session.library).values()))
        self.table.show_songs(np.array(list(self._copies), np.int64))

    def ask(self) -> None:
        self.session.recommender.ask(
            lambda recommender: recommender.duplicates(),
            self._show,
            key="duplicates",
            failed=lambda error: self._show([], explain(error)),
        )

    def _show(self, groups: list[list[int]], hint: str = "No song is in the library twice.") -> None:
        self._copies = {copy: copies for copies in groups for copy in copies}
        self.table.hint = hint
        self.subtitle.setText(
            f"{counted(len(groups), 'song')} in {counted(len(self._copies), 'file')}, best copy first"
        )
        self.refresh()

    def _rank(self, row: Row) -> str:
        copies = self._copies[row.track_id]
        return f"{copies.index(row.track_id) + 1} of {len(copies)}"

    def _use(self) -> None:
        """Where several copies of a song are selected, the best of them is used."""
        selected = set(self.table.payload().track_ids)
        chosen = {
            min(selected.intersection(copies), key=copies.index)
            for copies in map(self._copies.__getitem__, selected)
        }
        if not chosen:
            self.session.say("Select the copy to use")
            return
        with self.session.edit("Use Copy in All Playlists") as edit:
            changed = playlists.substitute(
                edit, {other: best for best in chosen for other in self._copies[best]}
            )
        self.session.say(
            f"Changed {counted(changed, 'playlist')}" if changed else "No playlist has another copy"
        )


def _path(row: Row) -> str:
    return paths.for_display(row.track.raw_path) if row.track else ""
