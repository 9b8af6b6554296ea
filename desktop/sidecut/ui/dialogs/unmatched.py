"""The entries that matched no track, where the user picks the track for each."""

import re
from collections.abc import Sequence
from pathlib import PureWindowsPath

from PySide6.QtWidgets import QApplication, QLineEdit

from sidecut.library import playlists, search
from sidecut.library.playlists import Playlist, Reference
from sidecut.phrases import counted
from sidecut.ui.dialogs.questions import Dialog, Listing
from sidecut.ui.services.session import Session
from sidecut.ui.songs.table import SongTable
from sidecut.ui.widgets.parts import label, named

_MOST_SHOWN = 2_000


class UnmatchedDialog(Dialog):
    def __init__(self, session: Session, among: Sequence[Playlist], summary: str = "") -> None:
        super().__init__(session, "Unmatched Songs", size=(760, 620))
        self._among = among
        self._waiting: list[tuple[Playlist, Reference]] = []
        self.listing = Listing("Unmatched entries", ["Entry", "Playlist"])
        self.search = named(QLineEdit(placeholderText="Search your library"), "Search your library")
        self.table = SongTable(session, "Songs to pick from")
        self.table.doubleClicked.disconnect()
        self.table.doubleClicked.connect(self._pick)
        self.search.textChanged.connect(self.table.search)
        self.listing.currentItemChanged.connect(self._look_for_current)
        use = self.offer("Use This Song", self._pick)
        use.setEnabled(False)
        self.table.selectionModel().selectionChanged.connect(
            lambda: use.setEnabled(bool(self.table.current()))
        )
        self.offer("Copy the List", self._copy, default=False)
        note = "These keep their places, and are matched when their songs arrive. Or pick the song for one:"
        heading = label(summary or "Songs that were not found", "heading", wrap=True)
        self.lay_out(heading, label(note, "quiet"), self.listing, self.search, self.table, closing="Done")
        self.table.show_songs(search.every(session.library))
        self._fill()

    def _fill(self) -> None:
        found = {
            (playlist, reference): None
            for playlist in self._among
            for track_id, reference in playlists.entries(self.session.library, playlist.id)
            if reference and not track_id
        }
        self._waiting = list(found)[:_MOST_SHOWN]
        self.listing.fill([(reference.label, playlist.name) for playlist, reference in self._waiting])

    def _look_for_current(self) -> None:
        """Search for the entry's words, leaving out each that would find nothing."""
        if self.listing.current_row < 0:
            return
        reference = self._waiting[self.listing.current_row][1]
        name = reference.title or re.sub(r"^\d+\W+", "", PureWindowsPath(reference.location).stem)
        query = ""
        for word in search.searchable(f"{name} {reference.artist}")[:8]:
            if len(search.matching(self.session.library, f"{query} {word}")):
                query = f"{query} {word}".strip()
        self.search.setText(query)

    def _copy(self) -> None:
        from sidecut.exchange.song_lists import to_get

        lines = to_get(self.session.library, (playlist.id for playlist in self._among))
        QApplication.clipboard().setText("\n".join(lines))
        self.session.say(f"Copied a list of {counted(len(lines), 'song')} to get")

    def _pick(self) -> None:
        if (row := self.table.current()) and self.listing.current_row >= 0:
            playlist, reference = self._waiting[self.listing.current_row]
            with self.session.edit("Match Song") as edit:
                playlists.resolve(edit, playlist.id, {reference: row.track_id})
            self._fill()
            if not self._waiting:
                self.accept()
