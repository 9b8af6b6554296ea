"""Splitting a playlist or a selection: two sides that follow the user's drags."""

from dataclasses import asdict, replace
from functools import partial
from itertools import compress
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from sidecut.errors import explain
from sidecut.library import playlists, tracks
from sidecut.library.edits import editing
from sidecut.phrases import counted
from sidecut.taste.aspects import ASPECTS
from sidecut.ui.pages.page import Page
from sidecut.ui.pages.split_choices import TRAIT_COLUMNS, Choices, trait_columns
from sidecut.ui.services.session import Session
from sidecut.ui.songs.columns import STANDARD, Column, Row
from sidecut.ui.songs.dragging import DragPayload
from sidecut.ui.songs.table import SongTable
from sidecut.ui.widgets.parts import (
    SPRING,
    button,
    choice,
    choose,
    column,
    label,
    named,
    panel,
    panes,
    row,
    tool,
)
from sidecut.ui.widgets.strip import SIDE_COLOURS, Strip
from sidecut.ui.widgets.theme import icon
from sidecut.work.recommend import split_drafts
from sidecut.work.recommend.results import Sides, Way
from sidecut.work.recommend.split_drafts import SplitDraft

_REMEMBERED = 200  # songs of a side, by which it is known again
_MARKS = {"pin": "Pinned to this side. Click to lift the pin.", "help": "Could go either way", "": ""}


class SplitPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.state = SplitDraft("")
        self.sides: Sides | None = None
        self._found: Sides | None = None  # without the user's pins and names
        self._ways: list[Way] = []
        self._ways_of: list[int] = []  # the tracks that they were asked for
        self.ways = Choices("Ways to cut it", lambda index: self._split_by(self._ways[index].aspect))
        self.parts = Choices("Set aside (click to split)", lambda index: self._split_again(2 + index))
        self.again = [button("Split Again", partial(self._split_again, side)) for side in (0, 1)]
        self._marks: dict[int, str] = {}
        self._aspect = choice("Split by", ASPECTS, lambda: self._split_by(self._aspect.currentData()))
        self.strip = Strip(lambda track_id: tracks.by_id(session.library, [track_id])[track_id].label)
        self.strip.cut_moved.connect(
            lambda cut: self._change("Move the Cut", replace(self.state, cut=cut, even=False))
        )
        self.strip.picked.connect(self._select)
        self._even = button("Make Even", self._toggle_even, "scale-balance")
        self._even.setCheckable(True)
        self._unpin = tool(
            "Lift all pins",
            lambda: self._change("Lift Pins", self.state.unpin(self.state.pinned)),
            "pin-off-outline",
        )
        self.rearrange = QCheckBox("Follow my drags")
        self.rearrange.clicked.connect(self._toggle_rearranging)
        self._keep = QCheckBox("Keep the original")
        self._keep.setChecked(True)
        self.save = button("Save Both", self._save, primary=True)
        self.names = [named(QLineEdit(), f"Name of side {letter}") for letter in "AB"]
        self._amounts = [label(kind="quiet"), label(kind="quiet")]
        marks = Column("mark", "", 30, lambda row: _MARKS[self._mark(row)], icon=self._mark)
        cited = trait_columns(lambda: [text for _, text in self.sides.traits] if self.sides else [])
        columns = [*STANDARD, *cited, marks]
        self.tables = [SongTable(session, f"Side {x}", columns, shown=("title", "artist")) for x in "AB"]
        footer = row(
            self._even, self._unpin, self.rearrange, SPRING, self._keep, margins=(16, 10, 16, 10), gap=6
        )
        footer.addWidget(button("Discard", self._discard))
        footer.addWidget(self.save)
        heading = self.heading(label("Split by", "quiet", wrap=True), self._aspect)
        self.subtitle.setWordWrap(True)
        both = panes((self._side(0), 0), (self._side(1), 0))
        self.fill_with(heading, self.ways, self.strip, both, self.parts, footer, stretch=2)

    def _side(self, side: int) -> QWidget:
        name, table = self.names[side], self.tables[side]
        name.setProperty("kind", "heading")
        name.addAction(icon("circle", SIDE_COLOURS[side]), QLineEdit.ActionPosition.LeadingPosition)
        name.textEdited.connect(partial(self._rename, side))
        table.receiver = partial(self._receive, side)
        table.keys = {
            (Qt.Key.Key_Right, Qt.Key.Key_Left)[side]: lambda: self._receive(1 - side, table.payload())
        }
        table.pressed_cell.connect(self._pressed)
        under = row(self._amounts[side], SPRING, self.again[side], margins=(20, 0, 16, 4))
        return panel(column(row(name, margins=(16, 10, 16, 2)), under, table, gap=0))

    def open(self, subject: int | tuple[str, list[int]] | None) -> None:
        """Split a playlist, or named tracks; or go on with the unfinished split."""
        stored = self.session.recall("split")
        unfinished = SplitDraft(**stored) if stored else None
        if unfinished and subject in (None, unfinished.playlist_id):
            self._begin(unfinished)
        elif subject is not None:
            if isinstance(subject, int):
                fresh = SplitDraft(playlists.get(self.session.library, subject).name, playlist_id=subject)
            else:
                fresh = SplitDraft(subject[0], track_ids=subject[1])
            self._begin(fresh)
            if unfinished and (unfinished.pins or unfinished.parts):
                self.session.record(
                    "Start Another Split", partial(self._go_to, unfinished), partial(self._go_to, fresh)
                )
                self.session.say(f"Undo brings back the unfinished split of {unfinished.name}")

    def refresh(self) -> None:
        for table in self.tables:
            table.show_songs(table.songs.ids)

    def _begin(self, state: SplitDraft) -> None:
        self._show(None, "Listening for the two sides…")
        self._set(state)

    def _go_to(self, state: SplitDraft) -> None:
        """Undo or redo a step, wherever the user is now."""
        self._set(state)
        if not self.isVisible():
            self.session.go("split")

    def _change(self, label: str, state: SplitDraft) -> None:
        if state != self.state:
            self.session.record(label, partial(self._go_to, self.state), partial(self._go_to, state))
            self._set(state)

    def _set(self, state: SplitDraft) -> None:
        self.state = state
        self.session.remember("split", asdict(state))
        self.title.setText(f"Split {state.title}")
        self.parts.fill([f"{name} · {counted(len(ids), 'song')}" for name, ids in state.parts])
        self.save.setText(f"Save All {len(state.parts) + 2}" if state.parts else "Save Both")
        choose(self._aspect, state.aspect)
        self._even.setChecked(state.even)
        self._unpin.setEnabled(bool(state.pins))
        self.rearrange.setChecked(state.frozen is None)
        self._keep.setVisible(state.playlist_id is not None)
        self.ask()

    def ask(self) -> None:
        state = self.state = self.state.after_merges(self.session.library)
        ids = playlists.track_ids(state.entries(self.session.library))
        self._allow_next_steps(False)
        self.session.recommender.ask(
            lambda recommender: recommender.split(
                ids,
                aspect=state.aspect,
                pins=state.steering,
                even=state.even,
                cut=state.cut,
                first_side=state.first_side,
            ),
            lambda sides: self._show(sides, sides.explanation),
            key="split",
            failed=lambda error: self._show(None, explain(error)),
        )
        if ids != self._ways_of:
            self._ways_of, self._ways = ids, []
            self.session.recommender.ask(
                lambda recommender: recommender.ways(ids), self._show_ways, key="ways", failed=lambda _: None
            )
        self._show_ways(self._ways)

    def _show_ways(self, ways: list[Way]) -> None:
        self._ways = ways
        lines = ["   |   ".join(map("{} ({:,})".format, way.names, way.sizes)) for way in ways]
        current = next((at for at, way in enumerate(ways) if way.aspect == self.state.aspect), -1)
        self.ways.fill(lines, current=current)

    def _allow_next_steps(self, allowed: bool) -> None:
        """Nothing is saved or set aside while the sides on show are about to change."""
        self.save.setEnabled(allowed)
        self.parts.setEnabled(allowed)
        for side, again in enumerate(self.again):
            again.setEnabled(allowed and self.sides is not None and len(self.sides.side(side)) > 1)

    def _show(self, found: Sides | None, line: str) -> None:
        self._found, sides = found, found and self.state.applied_to(found)
        if self.sides and sides and self.sides.track_ids != sides.track_ids:
            self.sides = None
        before, self.sides, pinned = self.sides, sides, self.state.pinned
        if sides and not self.state.first_side:
            self.state = replace(self.state, first_side=sides.side(0)[:_REMEMBERED])
        self.subtitle.setText(line)
        self.strip.show_sides(sides, pinned.keys())
        self._allow_next_steps(sides is not None)
        justifying = {TRAIT_COLUMNS.get(kind, "") for kind, _ in sides.traits} if sides else set()
        doubtful = compress(sides.track_ids, sides.doubtful) if sides else ()
        self._marks = dict.fromkeys(doubtful, "help") | dict.fromkeys(pinned, "pin")
        for side, table in enumerate(self.tables):
            ids = sides.side(side) if sides else []
            table.painter.highlighted = set(before.side(1 - side)) - pinned.keys() if before else set()
            table.show_songs(np.array(ids, np.int64), hint="Drag songs here." if sides else "")
            table.header.reveal(justifying, among=TRAIT_COLUMNS.values())
            self._amounts[side].setText(counted(len(ids), "song") if sides else "")
            if not self.names[side].hasFocus():
                self.names[side].setText(sides.names[side] if sides else "")

    def _mark(self, row: Row) -> str:
        return self._marks.get(row.track_id, "")

    def _receive(self, side: int, load: DragPayload | list[Path], *_: object) -> None:
        if isinstance(load, DragPayload) and self.sides:
            own = set(self.sides.track_ids).intersection(load.track_ids)
            self._change("Drag Across", self.state.pin(sorted(own), side))

    def _pressed(self, key: str, row: Row) -> None:
        if key == "mark" and self._mark(row) == "pin":
            self._change("Lift Pin", self.state.unpin([row.track_id]))

    def _select(self, track_id: int) -> None:
        for table in self.tables:
            rows = np.flatnonzero(table.songs.shown == track_id)
            if len(rows):
                table.setFocus()
                table.scrollTo(table.songs.index(int(rows[0]), 0))
            table.select(rows)

    def _rename(self, side: int, text: str) -> None:
        names = [text.strip() if each == side else name for each, name in enumerate(self.state.names)]
        self.state = replace(self.state, names=names)
        self.session.remember("split", asdict(self.state))

    def _split_by(self, aspect: str) -> None:
        self._change("Split By", replace(self.state, aspect=aspect, cut=None))

    def _split_again(self, index: int) -> None:
        if index > 1 and len(self.state.parts[index - 2][1]) < 2:
            self.session.say("It takes at least two songs to make a split")
        elif self._found:
            self.strip.setFocus()  # a name that has the focus is not replaced
            self._change("Split Again", self.state.split_again(self._found, index))

    def _toggle_even(self) -> None:
        self._change("Make Even", replace(self.state, even=not self.state.even, cut=None))

    def _toggle_rearranging(self) -> None:
        frozen = self.state.pins if self.state.frozen is None else None
        self._change("Rearranging", replace(self.state, frozen=frozen))

    def _save(self) -> None:
        if self._found:
            state, label = self.state, f"Split {self.state.name}"
            with editing(self.session.library, label) as edit:
                first, *others = split_drafts.save(
                    edit, state, self._found, keep_original=self._keep.isChecked()
                )

            def finish() -> None:
                self._finish("playlist", first.id)
                self.session.look_for_changes()

            def undo() -> None:
                edit.undo()
                self._go_to(state)

            def redo() -> None:
                edit.redo()
                finish()

            self.session.record(label, undo, redo)
            finish()
            rest = counted(len(others), "other") if state.parts else f"“{others[0].name}”"
            self.session.say(f"Saved “{first.name}” and {rest}")

    def _discard(self) -> None:
        exists = any(each.id == self.state.playlist_id for each in playlists.every(self.session.library))
        leave = partial(
            self._finish, *(("playlist", self.state.playlist_id) if exists else ("library", None))
        )
        if self.state.pins or self.state.parts:
            self.session.record("Discard Split", partial(self._go_to, self.state), leave)
        leave()

    def _finish(self, page: str, subject: int | None) -> None:
        for key in ("split", "ways"):
            self.session.recommender.tasks.cancel(key)
        self._ways_of = []
        self.session.remember("split", None)
        self.session.go(page, subject)
