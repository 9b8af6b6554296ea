"""Picking playlists by typing a part of a name."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QTreeWidgetItem

from sidecut import names
from sidecut.library.playlists import Playlist
from sidecut.phrases import likelihood
from sidecut.ui.dialogs.questions import Dialog, Listing
from sidecut.ui.services.session import Session
from sidecut.ui.widgets.parts import label, named
from sidecut.work.recommend.results import WORTH_NAMING

_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class PlaylistPicker(Dialog):
    def __init__(
        self,
        session: Session,
        title: str,
        verb: str,
        among: Sequence[Playlist],
        then: Callable[[list[Playlist]], object],
        *,
        several: bool = False,
    ) -> None:
        super().__init__(session, title, size=(440, 440))
        self._among, self._then = among, then
        self._chances: Mapping[int, float] = {}
        self._shown: list[Playlist] = []
        self._ticked: dict[Playlist, None] | None = {} if several else None
        self.search = named(QLineEdit(placeholderText="Type to find a playlist"), "Find a playlist")
        self.listing = Listing("Playlists", ["", ""])
        self.listing.setFocusProxy(self.search)
        self.search.textChanged.connect(self._list)
        self.listing.itemChanged.connect(self._note_ticks)
        self.listing.itemDoubleClicked.connect(self._pick)
        self.offer(verb, self._pick)
        hint = [label("To pick several, tick them or press Shift+Enter on each.", "quiet")] if several else []
        self.lay_out(label(title, "heading"), self.search, self.listing, *hint)
        self._list()

    def rank(self, chances: Mapping[int, float]) -> None:
        """Put the likeliest first. A playlist that the user has gone to stays under the cursor."""
        row, before = self.listing.current_row, self._shown
        self._chances = chances
        self._list(cursor=before[row] if row > 0 or (row == 0 and self.search.text()) else None)

    def _list(self, *_: object, cursor: Playlist | None = None) -> None:
        typed = names.fold(self.search.text()).split()
        found = [each for each in self._among if all(word in names.fold(_path(each)) for word in typed)]
        self._shown = sorted(found, key=lambda each: (-self._chance(each), names.natural_order(_path(each))))
        self.listing.clear()
        self.listing.blockSignals(True)
        rows = [
            (_path(each), likelihood(chance) if (chance := self._chance(each)) else "")
            for each in self._shown
        ]
        for playlist, item in zip(self._shown, self.listing.fill(rows), strict=True):
            if self._ticked is not None:
                item.setCheckState(
                    0, Qt.CheckState.Checked if playlist in self._ticked else Qt.CheckState.Unchecked
                )
            if playlist == cursor:
                self.listing.setCurrentItem(item)
        self.listing.blockSignals(False)

    def _chance(self, playlist: Playlist) -> float:
        chance = self._chances.get(playlist.id, 0)
        return chance if chance >= WORTH_NAMING else 0

    def _note_ticks(self, item: QTreeWidgetItem) -> None:
        if self._ticked is not None:
            playlist = self._shown[self.listing.indexOfTopLevelItem(item)]
            self._ticked.pop(playlist, None)
            if item.checkState(0) == Qt.CheckState.Checked:
                self._ticked[playlist] = None

    def _pick(self) -> None:
        row = self.listing.current_row
        if picked := list(self._ticked or ()) or self._shown[row : row + 1]:
            self.accept()
            self._then(picked)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if event.key() in _LIST_KEYS:
            self.listing.keyPressEvent(event)
        elif is_enter and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            if self._ticked is not None and (item := self.listing.currentItem()):
                item.setCheckState(0, Qt.CheckState.Checked)
                self.search.selectAll()
        else:
            super().keyPressEvent(event)


def _path(playlist: Playlist) -> str:
    return f"{playlist.folder}/{playlist.name}" if playlist.folder else playlist.name
