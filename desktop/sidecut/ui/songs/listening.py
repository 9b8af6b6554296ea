"""Keeps a list of songs and the player in step: edits reach the queue, and the selection follows the song."""

from collections.abc import Hashable
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject

from sidecut.library.search import Ids
from sidecut.ui.services.player import Player

if TYPE_CHECKING:
    from sidecut.ui.songs.table import SongTable


class Listening(QObject):
    def __init__(self, table: "SongTable", player: Player) -> None:
        super().__init__(table)
        self._table, self._player = table, player
        self._token = object()
        self._heard = 0  # the track id
        player.started.connect(self._select_heard)

    @property
    def heard(self) -> int | None:
        """The song in the player, if it was started from this list."""
        player = self._player
        return player.track.id if player.track and player.source == self._source else None

    def detach(self) -> None:
        """The table is about to show another list. What plays from this one plays on."""
        self._token = object()

    def play(self, *, preview: bool) -> None:
        table = self._table
        if len(shown := self._open(table.songs.shown)):
            rows, source = table.selected_rows(), self._source
            first = len(self._open(table.songs.shown[: rows[0]])) if len(rows) else 0
            if len(rows) and table.songs.shown[rows[0]] in table.painter.faded:
                self._player.play(table.songs.shown[rows[:1]], preview=preview)
            else:
                self._player.play(
                    shown, first, preview=preview, source=source, listed=self._open(table.songs.ids)
                )

    def report(self) -> None:
        """The list has changed."""
        songs = self._table.songs
        self._player.follow(self._source, self._open(songs.ids), self._open(songs.shown))

    @property
    def _source(self) -> Hashable:
        return self._table.playlist_id or self._token

    def _open(self, ids: Ids) -> Ids:
        """Without the faded rows, which are dealt with and only hold their places."""
        faded = self._table.painter.faded
        return ids[~np.isin(ids, list(faded))] if faded else ids

    def _select_heard(self, asked: bool) -> None:
        """When a song merely ends, a selection that the user has made elsewhere is left alone."""
        if (heard := self.heard) is None:
            return
        table, before, self._heard = self._table, self._heard, heard
        selected = table.songs.shown[table.selected_rows()].tolist()
        rows = np.flatnonzero(table.songs.shown == heard)
        if len(rows) and selected != [heard] and (asked or selected in ([], [before])):
            row = int(rows[np.abs(rows - table.currentIndex().row()).argmin()])
            table.select([row])
            table.scrollTo(table.songs.index(row, max(0, table.columnAt(0))))
