"""The queue: the song that is playing, and those to come."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox

from sidecut.library.playlists import Entry
from sidecut.ui.commands import playlists as playlist_commands
from sidecut.ui.pages.page import Page
from sidecut.ui.services.session import Session
from sidecut.ui.songs.columns import POSITION, STANDARD
from sidecut.ui.songs.dragging import DragPayload
from sidecut.ui.songs.table import SongTable
from sidecut.ui.widgets.parts import button, row


class QueueTable(SongTable):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Queue", [POSITION, *STANDARD])
        self.hint = "Play a song, or right-click one and choose Play Next."
        self.receiver = self._receive
        self.keys = dict.fromkeys([Qt.Key.Key_Delete, Qt.Key.Key_Backspace], self._remove)
        self._player = session.player

    @property
    def first(self) -> int:
        """The queue's index of the first row."""
        return max(0, self._player.queue.index)

    def play(self, *, preview: bool = False) -> None:
        if preview:
            super().play(preview=True)
        elif len(self.songs.shown):
            chosen = self.current()
            self._player.jump(self.first + (chosen.position if chosen else 0))

    def _chosen(self) -> list[int]:
        return [self.first + position for position in self.payload().positions]

    def _remove(self) -> None:
        self._player.queue_edited(self._player.queue.remove(self._chosen()))

    def _receive(self, load: DragPayload | list[Path], at: int | None, move: bool) -> None:
        """Songs can be dragged only from this table, since no other is on show."""
        queue = self._player.queue
        moving = [index for index in self._chosen() if index != queue.index]
        if moving and at is not None and load == self.payload():
            queue.move(moving, max(self.first + at, queue.index + 1))
            self._player.queue_edited()


class QueuePage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Queue")
        self.table = QueueTable(session)
        self.tables = [self.table]
        self.similar = QCheckBox("When the queue ends, go on with similar songs")
        self.similar.clicked.connect(lambda on: session.player.choose(similar=on))
        self._clear = button("Clear", self._clear_ahead, "playlist-remove")
        self._keep = button("Keep as Playlist", self._keep_all)
        self.fill_with(
            self.heading(self._clear, self._keep), self.table, row(self.similar, margins=(20, 8, 16, 8))
        )
        session.player.queue_changed.connect(self._refresh_if_shown)

    def refresh(self) -> None:
        player = self.session.player
        ids = player.queue.ids[self.table.first :]
        self.table.show_songs(ids)
        repeat = {"off": "", "all": "repeats", "one": "repeats one song"}[player.queue.repeat]
        notes = [self.amount(ids), "shuffled" if player.queue.is_shuffled else "", repeat]
        self.subtitle.setText(" · ".join(filter(None, notes)))
        self.similar.setChecked(player.goes_on)
        self._clear.setEnabled(len(player.queue.ids) > player.queue.index + 1)
        self._keep.setEnabled(bool(len(ids)))

    def _refresh_if_shown(self) -> None:
        if self.isVisible():
            self.refresh()

    def _clear_ahead(self) -> None:
        player = self.session.player
        player.queue.remove([index for index in range(len(player.queue.ids)) if index != player.queue.index])
        player.queue_edited()

    def _keep_all(self) -> None:
        playlist_commands.new(self.session, [Entry(each) for each in self.table.songs.ids.tolist() if each])
