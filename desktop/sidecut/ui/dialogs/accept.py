"""Accepting every confident suggestion at once, after a look at what that would do."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider

from sidecut.library import playlists
from sidecut.phrases import counted, likelihood
from sidecut.ui.dialogs.questions import Dialog
from sidecut.ui.services.session import Session
from sidecut.ui.songs.columns import Column, Row, standard
from sidecut.ui.songs.table import SongTable
from sidecut.ui.widgets.parts import label, named, row
from sidecut.work.recommend import accepting
from sidecut.work.recommend.results import BestPlaylists


class AcceptDialog(Dialog):
    def __init__(self, session: Session, best: BestPlaylists) -> None:
        super().__init__(session, "Accept Suggestions", size=(760, 560))
        self._best = best
        self._names = {playlist.id: playlist.name for playlist in playlists.every(session.library)}
        self._chosen = np.zeros(0, np.intp)
        self.threshold = named(QSlider(Qt.Orientation.Horizontal), "Confidence")
        self.threshold.setMinimum(30)
        self.threshold.setMaximum(99)
        self.threshold.setValue(80)
        self.threshold.valueChanged.connect(self._preview)
        self._level = label()
        self._level.setFixedWidth(150)
        target = Column(
            "target", "Goes to", 200, self._target, flexible=True, names_playlist=True, strong=lambda _: True
        )
        self._table = SongTable(session, "Songs to add", [*standard("title", "artist"), target])
        self.add = self.offer("Add", self._add)
        heading = label("Add each song to its best playlist", "heading")
        self.lay_out(heading, row(self._level, self.threshold), self._table)
        self._preview()

    def _target(self, row: Row) -> str:
        index = self._chosen[row.position]
        name = self._names.get(self._best.playlist_ids[index, 0])
        return f"{likelihood(self._best.chances[index, 0])}  {name}"

    def _preview(self) -> None:
        self._chosen = accepting.confident(self.session.library, self._best, self.threshold.value() / 100)
        self._table.show_songs(
            self._best.track_ids[self._chosen], hint="Sidecut is not that sure of any song."
        )
        self._level.setText(f"At least {self.threshold.value()}% sure")
        self.add.setText(f"Add {counted(len(self._chosen), 'Song')}")
        self.add.setEnabled(len(self._chosen) > 0)

    def _add(self) -> None:
        with self.session.edit("Accept Suggestions") as edit:
            accepting.accept(edit, self._best, self._chosen)
        self.session.say(f"Added {counted(len(self._chosen), 'song')}")
        self.accept()
