"""What can be done with the songs that are selected, in whichever list the user last worked."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal

from PySide6.QtCore import QObject, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication

from sidecut.errors import SidecutError
from sidecut.library import feedback, tracks
from sidecut.library.feedback import Exclusion
from sidecut.library.playlists import Entry
from sidecut.library.tracks import Track
from sidecut.ui.commands import library as library_commands
from sidecut.ui.commands import songs
from sidecut.ui.dialogs.path import PathDialog
from sidecut.ui.pages.drafts import MixRequest
from sidecut.ui.services.session import Session
from sidecut.ui.songs import dragging
from sidecut.ui.songs.dragging import DragPayload
from sidecut.ui.songs.table import SongTable

_MOST_TERMS = 6
_MOST_FOLDERS = 3


class Selection(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.table: SongTable | None = None
        self._session = session
        session.selected.connect(self._follow)

    @property
    def payload(self) -> DragPayload:
        return self.table.payload() if self.table else DragPayload([])

    @property
    def track(self) -> Track | None:
        row = self.table.current() if self.table else None
        return row.track if row else None

    def on_table(self, act: Callable[[SongTable], object]) -> None:
        if self.table:
            act(self.table)

    def play(self, *, preview: bool = False) -> None:
        self.on_table(lambda table: table.play(preview=preview))

    def enqueue(self, *, first: bool) -> None:
        ids, player = self._track_ids(1), self._session.player
        player.queue.play_next(ids) if first else player.queue.add(ids)
        player.queue_edited()
        what = songs.describe(self._session, list(map(Entry, ids)))
        self._session.say(f"Playing next: {what}" if first else f"Added {what} to the queue")

    def copy(self) -> None:
        if entries := self.payload.entries:
            QApplication.clipboard().setMimeData(dragging.pack(self._session.library, DragPayload(entries)))

    def cut(self) -> None:
        self.copy()
        self.remove()

    def paste(self, open_playlist: int | None) -> None:
        """Paste after the selected song, or at the end of the playlist."""
        table, data = self.table, QApplication.clipboard().mimeData()
        playlist_id = (table and table.playlist_id) or open_playlist
        if data and playlist_id:
            row = table.current() if table and table.playlist_id and table.is_in_own_order else None
            at = row.position + 1 if row else None
            if (load := dragging.unpack(self._session.library, data)) or not data.text().strip():
                songs.receive(self._session, playlist_id, load, at)
            else:
                songs.paste_text(self._session, playlist_id, data.text(), at)

    def send(self, *, move: bool) -> None:
        if not (payload := self.payload).entries:
            raise SidecutError("Select a song first")
        songs.pick_playlists(self._session, payload, move=move)

    def remove(self) -> None:
        songs.remove(self._session, self.payload)

    def rate(self, stars: float) -> None:
        with self._session.edit("Rate") as edit:
            feedback.rate(edit, self._track_ids(1), stars)

    def nudge(self, step: int) -> None:
        table, payload = self.table, self.payload
        if table and table.playlist_id and table.receiver and payload.positions:
            to = payload.positions[0] - 1 if step < 0 else payload.positions[-1] + 2
            table.receiver(payload, min(max(0, to), len(table.songs.ids)), False)
            table.scrollTo(table.currentIndex())

    def request(self, kind: Literal["mix", "similar"]) -> None:
        self._session.go("mix", MixRequest(kind, self._track_ids(1)))

    def path(self) -> None:
        PathDialog(self._session, self._track_ids(0)).open()

    def split(self) -> None:
        self._session.go("split", ("the selection", self._track_ids(2)))

    def open_folder(self) -> None:
        if track := self.track:
            QDesktopServices.openUrl(QUrl(Path(track.path).parent.as_uri()))

    def forget(self) -> None:
        library = self._session.library
        away = {*tracks.in_state(library, "missing"), *tracks.in_state(library, "offline")}
        library_commands.forget(self._session, sorted(away.intersection(self.payload.track_ids)))

    def exclusions(self) -> dict[str, list[Exclusion]]:
        """The ways to keep the selection out of suggestions, by their menu texts."""
        if (track := self.track) is None:
            return {}
        ids = self.payload.track_ids
        ways = {"These Songs" if ids[1:] else "This Song": [Exclusion("track", str(each)) for each in ids]}
        for folder in Path(track.path).parents[:_MOST_FOLDERS]:
            ways[f"The Folder “{folder.name}”"] = [feedback.folder_exclusion(str(folder))]
        return ways | {
            f"Everything “{term}”": [Exclusion("term", term)] for term in track.terms[:_MOST_TERMS]
        }

    def _track_ids(self, least: int) -> list[int]:
        if len(ids := list(dict.fromkeys(self.payload.track_ids))) < least:
            raise SidecutError("Select a song first" if least == 1 else "Select two or more songs first")
        return ids

    def _follow(self, table: SongTable) -> None:
        if table.window() is self._session.window:
            self.table = table
