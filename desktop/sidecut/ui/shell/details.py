"""Everything about the selected song: its facts, playlists, terms and artist."""

import html
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication, QFormLayout, QLabel, QLayout, QLineEdit, QScrollArea, QWidget

from sidecut.library import playlists, problems, terms, tracks
from sidecut.library.tracks import Track
from sidecut.ui.services.session import Session
from sidecut.ui.songs.columns import STANDARD, Row
from sidecut.ui.songs.table import SongTable
from sidecut.ui.widgets.parts import SPRING, choice, choose, column, label, named, panel, row, tool
from sidecut.work.lookup import artists

if TYPE_CHECKING:
    from sidecut.work.lookup.artists import About

_COVER = 120
_SETTLE_MS = 60  # a held arrow key passes many songs


class Details(QScrollArea):
    def __init__(self, session: Session) -> None:
        super().__init__(widgetResizable=True)
        self.setObjectName("aside")
        self.setAccessibleName("Song details")
        self.setMinimumWidth(230)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._session = session
        self._track_id = 0
        self._shown: object = ()
        self._track: Track | None = None
        self._soon = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._soon.timeout.connect(self._refresh)
        session.selected.connect(self.follow)
        session.subscribe(self, SongTable.topics | {"playlists", "lookups", "namesakes"}, self._refresh_soon)
        session.covers.arrived.connect(self._show_cover)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def follow(self, table: SongTable | None) -> None:
        current = table.current() if table else None
        self._track_id = current.track_id if current else 0
        self._refresh_soon()

    def _refresh_soon(self) -> None:
        if self.isVisible():
            self._soon.start()

    def _refresh(self) -> None:
        library, track_id = self._session.library, self._track_id
        track = self._track = tracks.by_id(library, [track_id]).get(track_id)
        held_by = [playlist.name for playlist in playlists.holding(library, [track_id])]
        sources = terms.with_sources(library, [track_id]).get(track_id, {})
        about = artists.about(library, track) if track else []
        on_file = list(problems.notes(library, track.raw_path).values()) if track else []
        if self._shown == (facts := (track, held_by, sources, about, on_file)):
            return  # building it again would take away a half-typed term
        self._shown, was_typing = facts, QApplication.focusWidget() in self.findChildren(QLineEdit)
        parts: list[QWidget | QLayout] = [label("Select a song to see its details.", "quiet", wrap=True)]
        if track:
            self._cover = QLabel()
            parts = [self._cover, label(track.name, "heading", wrap=True), _facts(track)]
            parts += [label(note, "quiet", wrap=True) for note in (*_notes(track), *on_file)]
            parts += [label("Playlists", "heading"), label("\n".join(held_by) or "In none yet", wrap=True)]
            parts += [label("Terms", "heading"), self._terms(sources)]
            parts += [self._artist(each) for each in about if each.summary or each.namesakes]
        if old := self.takeWidget():
            old.deleteLater()
        self.setWidget(panel(column(*parts, SPRING, margins=(16, 16, 12, 16), gap=10)))
        self._show_cover()
        if was_typing and track:
            self._adding.setFocus()

    def _show_cover(self) -> None:
        if self._track:
            self._cover.setPixmap(self._session.covers.get(self._track, _COVER, self.devicePixelRatio()))

    def _terms(self, sources: dict[str, str]) -> QLayout:
        adding = self._adding = named(QLineEdit(placeholderText="Add a term"), "Add a term")
        adding.returnPressed.connect(lambda: self._correct(adding.text(), keep=True))
        rows = [
            row(
                label(term),
                SPRING,
                label(source, "quiet"),
                tool("Remove this term", partial(self._correct, term, keep=False), "close", size=12),
            )
            for term, source in sources.items()
        ]
        return column(*rows, adding, gap=2)

    def _correct(self, term: str, *, keep: bool) -> None:
        with self._session.edit("Add Term" if keep else "Remove Term") as edit:
            terms.correct(edit, self._track_id, term, keep=keep)

    def _artist(self, about: "About") -> QLayout:
        parts: list[QWidget] = [label(about.name, "heading")]
        if about.namesakes:
            options = {each.id: f"{each.name}: {each.description}".strip(": ") for each in about.namesakes}
            question = "Which one is it?" if about.namesakes[1:] else "Not identified"
            unknown = "None of these" if about.artist_id else question
            box = choice(
                "Which artist", {"": unknown, **options}, lambda: self._pick(about.name, box.currentData())
            )
            box.setSizeAdjustPolicy(box.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            choose(box, about.artist_id)
            parts.append(box)
        if about.summary:
            link = f'<a href="{html.escape(about.link)}">{html.escape(about.credit)}</a>'
            parts += [label(about.summary, wrap=True), QLabel(link, openExternalLinks=True, wordWrap=True)]
        return column(*parts)

    def _pick(self, artist: str, artist_id: str) -> None:
        with self._session.edit("Pick Artist") as edit:
            terms.pick_namesake(edit, artist, artist_id)


def _facts(track: Track) -> QFormLayout:
    form = QFormLayout(verticalSpacing=4)
    for each in STANDARD[1:]:
        if text := each.text(Row(0, track.id, track, None)):
            form.addRow(label(each.heading, "quiet", wrap=True), label(text, wrap=True))
    return form


def _notes(track: Track) -> list[str]:
    notes = [track.raw_path.decode(errors="replace").replace("/", "/\u200b")]  # lets a long path wrap
    if track.state != "present":
        notes.append(f"The file is {track.state}. It keeps its playlists until it is back.")
    if track.spoken:
        notes.append("This is an audiobook or a podcast, so it is never suggested.")
    if track.descriptor_json is None:
        notes.append(f"Not analysed: {track.error}" if track.error else "Not analysed yet.")
    return notes
