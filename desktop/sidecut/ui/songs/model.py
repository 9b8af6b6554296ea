"""A list of songs for Qt. It holds only ids, and reads rows from the library as they are drawn."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from sidecut.library import search, tracks
from sidecut.library.database import Library
from sidecut.library.playlists import Entry, Reference
from sidecut.library.search import Ids, Sort
from sidecut.library.tracks import Track
from sidecut.ui.songs.columns import Column, Row
from sidecut.ui.widgets.parts import as_tooltip
from sidecut.work import finding

Index = QModelIndex | QPersistentModelIndex

_ROOT = QModelIndex()
_PAGE = 64  # rows read at a time
_MOST_CACHED = 4_000
_FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsDragEnabled
_DISPLAY, _TOOLTIP = Qt.ItemDataRole.DisplayRole.value, Qt.ItemDataRole.ToolTipRole.value


class SongModel(QAbstractTableModel):
    def __init__(
        self, parent: QObject, library: Library, rank: finding.Ranker, columns: Sequence[Column]
    ) -> None:
        super().__init__(parent)
        self.columns = columns
        self.text = ""
        self.found: finding.Found | None = None  # for the text
        self.order: Sort | None = None
        self.ids: Ids = np.zeros(0, np.int64)  # as stored
        self.positions = self.shown = self.ids  # of the rows: their places in `ids`, and their ids
        self._library, self._rank = library, rank
        self._sorted: dict[Sort, Ids] = {}  # all positions in the last order, so that typing need not sort
        self._references: dict[int, Reference] = {}
        self._tracks: dict[int, Track | None] = {}

    def fill(self, songs: Ids | Sequence[Entry]) -> None:
        """Hold these songs from now on. `arrange` shows them."""
        self._sorted = {}
        if isinstance(songs, np.ndarray):
            self.ids, self._references = songs, {}
        else:
            self.ids = np.array([entry.track_id or 0 for entry in songs], np.int64)
            self._references = {place: ref for place, (_, ref) in enumerate(songs) if ref}

    def arrange(self) -> None:
        """Search and sort again. There is no reset, so the view keeps its scroll and any drag."""
        library, text = self._library, self.text
        self.found = finding.find(library, text, self._rank, among=self.ids) if text.strip() else None
        if self.order is None:
            positions = search.arrange(library, self.ids, found=self.found and self.found.track_ids)
        else:
            if self.order not in self._sorted:
                self._sorted = {self.order: search.arrange(library, self.ids, sort=self.order)}
            positions = self._sorted[self.order]
            if self.found:
                positions = positions[np.isin(self.ids[positions], self.found.track_ids)]
        before, after = len(self.positions), len(positions)
        if after != before:
            begin = self.beginInsertRows if after > before else self.beginRemoveRows
            begin(_ROOT, min(before, after), max(before, after) - 1)
        self.positions, self.shown = positions, self.ids[positions]
        self._tracks.clear()
        if after != before:
            self.endInsertRows() if after > before else self.endRemoveRows()

    def row(self, number: int) -> Row:
        position, track_id = int(self.positions[number]), int(self.shown[number])
        if track_id not in self._tracks:
            if len(self._tracks) > _MOST_CACHED:
                self._tracks.clear()
            page = self.shown[max(0, number - _PAGE // 4) : number + _PAGE].tolist()
            self._tracks |= dict.fromkeys(page) | tracks.by_id(self._library, page)
        return Row(position, track_id, self._tracks[track_id], self._references.get(position))

    def entries(self, rows: Ids) -> list[Entry]:
        pairs = zip(self.shown[rows].tolist(), self.positions[rows].tolist(), strict=True)
        return [Entry(track_id or None, self._references.get(position)) for track_id, position in pairs]

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.positions)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _FLAGS

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _TOOLTIP) or not index.isValid():
            return None
        column, row = self.columns[index.column()], self.row(index.row())
        text = "\n".join(filter(None, [column.text(row), column.under(row)]))
        if role == _DISPLAY:
            return text
        if column.key == "title" and (not row.track or row.track.state != "present"):
            text += f"\nThe file is {row.track.state}" if row.track else "\nNot in the library"
        return as_tooltip(text) if column.flexible or column.icon(row) else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if orientation == Qt.Orientation.Horizontal:
            if role == _DISPLAY:
                return self.columns[section].heading
            if role == Qt.ItemDataRole.TextAlignmentRole:
                side = (
                    Qt.AlignmentFlag.AlignRight
                    if self.columns[section].number
                    else Qt.AlignmentFlag.AlignLeft
                )
                return side | Qt.AlignmentFlag.AlignVCenter
        return None
