"""The library as a picture, in which songs that are alike lie together."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QListWidget

from sidecut.errors import explain
from sidecut.library import playlists, tracks
from sidecut.library.playlists import Entry
from sidecut.library.search import Groups, Ids
from sidecut.phrases import counted
from sidecut.ui.commands import playlists as commands
from sidecut.ui.pages.page import Page
from sidecut.ui.services.session import Session
from sidecut.ui.widgets.canvas import Canvas
from sidecut.ui.widgets.parts import button, choice, choose, named, panes
from sidecut.ui.widgets.theme import COLOURS, SERIES
from sidecut.work import finding
from sidecut.work.recommend.results import MapLayout

_MOST_LISTED = 200
_HOW = "Songs that are alike lie together. Click to hear, scroll to zoom, Shift-drag to lasso."


class MapPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Map")
        self.subtitle.setText(_HOW)
        self._text = ""
        self._wanted = ""  # the playlist to pick in the legend, once that is filled
        self.ids: Ids = np.zeros(0, np.int64)
        self._groups: list[Ids] = []
        self.canvas = Canvas(self._describe)
        self.canvas.hint = "Drawing the map…"
        self.canvas.picked.connect(lambda index: session.player.play([int(self.ids[index])], preview=True))
        self.canvas.lassoed.connect(self._make_playlist)
        self._legend = named(QListWidget(), "Colours: select to show only these")
        self._legend.setSelectionMode(QListWidget.SelectionMode.MultiSelection)
        self._legend.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._legend.itemSelectionChanged.connect(self._colour)
        self._by = choice(
            "Colour by", {"playlist": "Colour by playlist", "genre": "Colour by genre"}, self._group
        )
        self._lasso = button(
            "Lasso", lambda: setattr(self.canvas, "lassoing", self._lasso.isChecked()), "lasso"
        )
        self._lasso.setCheckable(True)
        self.fill_with(self.heading(self._lasso, self._by), panes((self.canvas, 0), (self._legend, 190)))
        session.rankings.arrived.connect(lambda: self.search(self._text))

    @property
    def is_searchable(self) -> bool:
        return True

    def open(self, subject: int | None) -> None:
        """`subject` is a playlist to highlight."""
        if subject:
            self._wanted = playlists.get(self.session.library, subject).name
            choose(self._by, "playlist")
        super().open(subject)
        self.canvas.setFocus()

    def search(self, text: str) -> None:
        self._text = text.strip()
        self._colour()

    def ask(self) -> None:
        self.session.recommender.ask(
            lambda recommender: recommender.map_layout(), self._show, key="map", failed=self._failed
        )

    def _failed(self, error: Exception) -> None:
        self.canvas.hint = explain(error)
        self.canvas.update()

    def _show(self, layout: MapLayout) -> None:
        self.ids = layout.track_ids
        self.canvas.hint = "The map appears when there are songs."
        self.canvas.show_points(layout.points, layout.regions)
        waiting = (
            f" {counted(layout.unplaced, 'untagged song')} will join when heard." if layout.unplaced else ""
        )
        self.subtitle.setText(_HOW + waiting)
        self._group()

    def _group(self) -> None:
        library = self.session.library
        if self._by.currentData() == "genre":
            self.session.file_tasks.ask(
                lambda file_tasks: file_tasks.groups("genre"), self._list_genres, key="genres"
            )
        else:
            members, every = playlists.members(library), playlists.every(library)
            members |= {
                each.id: playlists.track_ids(playlists.entries(library, each.id))
                for each in every
                if each.rule
            }
            self._list([(each.name, np.array(members[each.id], np.int64)) for each in every])

    def _list_genres(self, groups: Groups) -> None:
        largest = np.argsort(-np.diff(groups.starts))[:_MOST_LISTED]
        self._list([(groups.labels[index], groups.members(index)) for index in largest])

    def _list(self, groups: Sequence[tuple[str, Ids]]) -> None:
        ranked = sorted(groups, key=lambda group: -len(group[1]))
        picked = {self._wanted} if self._wanted else {item.text() for item in self._legend.selectedItems()}
        self._groups, self._wanted = [ids for _, ids in ranked], ""
        self._legend.blockSignals(True)
        self._legend.clear()
        self._legend.addItems([name for name, _ in ranked])
        for index, (name, _) in enumerate(ranked):
            self._legend.item(index).setSelected(name in picked)
        self._legend.blockSignals(False)
        self._colour()

    def _colour(self) -> None:
        """Colour what the search finds, or the groups that are picked in the legend, or else the largest."""
        picked = [index.row() for index in self._legend.selectedIndexes()] or range(len(self._groups))
        chosen = {} if self._text else dict(zip(picked, map(QColor, SERIES), strict=False))
        colours = np.zeros(len(self.ids), np.uint32)
        if self._text:
            found = finding.find(self.session.library, self._text, self.session.rankings.get, among=self.ids)
            colours[np.isin(self.ids, found.track_ids)] = COLOURS["accent"].rgb()
        for index, colour in chosen.items():
            colours[np.isin(self.ids, self._groups[index])] = colour.rgb()
        for index in range(self._legend.count()):
            swatch = QPixmap(12, 12)
            swatch.fill(chosen.get(index, COLOURS["edge"]))
            self._legend.item(index).setIcon(QIcon(swatch))
        self.canvas.paint_points(colours)

    def _describe(self, index: int) -> str:
        return "".join(
            track.label for track in tracks.by_id(self.session.library, [self.ids[index]]).values()
        )

    def _make_playlist(self, indices: NDArray[np.intp]) -> None:
        if len(indices):
            name = f"{counted(len(indices), 'song')} from the map"
            commands.new(self.session, list(map(Entry, self.ids[indices].tolist())), name=name)
