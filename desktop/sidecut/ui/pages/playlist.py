"""A playlist, with either its suggestions or a second playlist beside it."""

from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt

from sidecut.library import playlists, tracks
from sidecut.library.playlists import Playlist
from sidecut.ui.commands import playlists as playlist_commands
from sidecut.ui.commands import songs as commands
from sidecut.ui.dialogs.export import ExportDialog
from sidecut.ui.dialogs.unmatched import UnmatchedDialog
from sidecut.ui.pages.page import Page
from sidecut.ui.pages.suggestions import SuggestionList
from sidecut.ui.services.session import Session
from sidecut.ui.songs.columns import POSITION, STANDARD
from sidecut.ui.songs.dragging import DragPayload
from sidecut.ui.songs.table import SongTable
from sidecut.ui.widgets.parts import button, choice, choose, column, panel, panes, row


class PlaylistTable(SongTable):
    def __init__(self, session: Session, name: str, shown: tuple[str, ...]) -> None:
        super().__init__(session, name, [POSITION, *STANDARD], shown=shown)
        self.receiver = self._receive
        self.keys = dict.fromkeys(
            [Qt.Key.Key_Delete, Qt.Key.Key_Backspace], lambda: commands.remove(session, self.payload())
        )

    def show_playlist(self, playlist_id: int) -> None:
        if playlist_id != self.playlist_id:
            self.start_afresh()
        self.playlist_id = playlist_id
        is_smart = playlists.is_smart(self._session.library, playlist_id)
        self.hint = (
            "No song fits its rule so far."
            if is_smart
            else "Drag songs here from the library, or from a file manager."
        )
        self.show_songs(playlists.entries(self._session.library, playlist_id))

    def _receive(self, load: DragPayload | list[Path], at: int | None, move: bool) -> None:
        if (
            isinstance(load, DragPayload)
            and load.playlist_id == self.playlist_id
            and not self.is_in_own_order
        ):
            self._session.say("To reorder, clear the search and click # for the playlist's own order")
        elif self.playlist_id:
            commands.receive(self._session, self.playlist_id, load, at, move)


class PlaylistPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.playlist = Playlist(0, "")
        self.table = PlaylistTable(session, "Playlist", ("title", "artist", "album", "duration"))
        self.other = PlaylistTable(session, "Second playlist", ("title", "artist"))
        self.other.hide()
        self.tables = [self.table]
        self.suggestions = SuggestionList(session)
        self._listed: list[Playlist] | None = None
        self.beside = choice("Show beside the playlist", {}, self._show_beside)
        self.beside.setSizeAdjustPolicy(self.beside.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._match = button(
            "Match…", lambda: UnmatchedDialog(session, [self.playlist]).open(), "help-circle-outline"
        )
        self.split = button("Split", lambda: playlist_commands.split(session, self.playlist), "content-cut")
        self.export = button(
            "Export", lambda: ExportDialog(session, [self.playlist]).open(), "export-variant"
        )
        self._order = button(
            "Order", lambda: playlist_commands.order(session, self.playlist), "chart-bell-curve"
        )
        self._rule = button(
            "Rule…", lambda: playlist_commands.edit_rule(session, self.playlist), "playlist-star"
        )
        aside = self._aside = panel(
            column(row(self.beside, margins=(10, 10, 10, 6)), self.suggestions, self.other, gap=0), "aside"
        )
        aside.setMinimumWidth(240)
        self.table.setMinimumWidth(340)
        heading = self.heading(self._rule, self._match, self.split, self._order, self.export)
        both = panes((self.table, 640), (aside, 420))  # both give way as the page narrows
        self.fill_with(heading, both)

    def open(self, subject: int) -> None:
        self.playlist = playlists.get(self.session.library, subject)
        super().open(subject)

    def refresh(self) -> None:
        every = playlists.by_name(self.session.library)
        playlist = next((each for each in every if each.id == self.playlist.id), None)
        if playlist is None:
            self.session.go("library")
            return
        self.playlist = playlist
        self.table.show_playlist(playlist.id)
        ids = self.table.songs.ids
        unmatched = int((ids == 0).sum())
        missing = int(np.isin(ids, tracks.in_state(self.session.library, "missing")).sum())
        notes = [
            f"{unmatched:,} not found" if unmatched else "",
            f"{missing:,} missing" if missing else "",
            f"follows “{playlist.rule}”" if playlist.rule else "" if playlist.learn else "not learned from",
            "kept out of the rest" if playlist.apart else "",
            playlist.conditions and f"suggestions fit “{playlist.conditions}”",
        ]
        self.title.setText(playlist.name)
        self.subtitle.setText(" · ".join(filter(None, [self.amount(ids), *notes])))
        self._match.setVisible(unmatched > 0)
        self.split.setEnabled(len(ids) - unmatched > 1)
        self._order.setEnabled(len(ids) - unmatched > 2 and not playlist.rule)
        self._rule.setVisible(bool(playlist.rule))
        self._aside.setVisible(not playlist.rule)
        if (others := [each for each in every if each.id != playlist.id]) != self._listed:
            self._list_others(others)
        if self.beside.currentData():
            self._show_beside()

    def ask(self) -> None:
        if self.playlist.rule:  # sooner than the background job, which waits for scans and analysis
            self.session.recommender.ask(
                lambda recommender: recommender.refresh_smart_playlists(),
                lambda _: self.session.look_for_changes(),
                key="smart",
            )
        else:
            self._show_beside()

    def _list_others(self, every: list[Playlist]) -> None:
        self._listed, chosen = every, self.beside.currentData()
        self.beside.clear()
        self.beside.addItem("Suggested songs", "")
        for each in every:
            self.beside.addItem(each.name, str(each.id))
        choose(self.beside, chosen)

    def _show_beside(self) -> None:
        other = self.beside.currentData()
        self.other.setVisible(bool(other))
        self.suggestions.setVisible(not other)
        if other:
            self.other.show_playlist(int(other))
        else:
            self.suggestions.follow(self.playlist.id, is_empty=not self.table.songs.ids.any())
