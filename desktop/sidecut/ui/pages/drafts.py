"""Playlists that are not kept yet: those proposed, and a mix, a path or similar songs. All can be edited."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QSpinBox

from sidecut.errors import explain
from sidecut.library import tracks
from sidecut.library.playlists import Entry
from sidecut.ui.commands import playlists as commands
from sidecut.ui.pages.page import Page
from sidecut.ui.services.session import Session
from sidecut.ui.songs.columns import POSITION, STANDARD
from sidecut.ui.songs.dragging import DragPayload
from sidecut.ui.songs.table import SongTable
from sidecut.ui.widgets.parts import button, named, panes, tool
from sidecut.work.recommend.results import Draft

if TYPE_CHECKING:
    from sidecut.work.recommend.recommender import Recommender

_PROPOSALS = 12
_NAMES = {"mix": "{first} mix", "path": "From {first} to {last}", "similar": "Like {first}"}


class MixRequest(NamedTuple):
    kind: Literal["mix", "path", "similar"]
    seeds: list[int]
    disliked: tuple[int, ...] = ()


class _DraftPage(Page):
    def __init__(self, session: Session, title: str = "") -> None:
        super().__init__(session, title)
        self.draft = Draft("", [])
        shown = ("title", "artist", "album", "duration")
        self.table = SongTable(session, "Draft", [POSITION, *STANDARD], shown=shown)
        self.table.keys = {Qt.Key.Key_Delete: self._remove}
        self.table.receiver = self._receive
        self.tables = [self.table]
        self.play = button("Play", self.table.play, "play")
        self.keep = button("Keep as Playlist", self._keep, primary=True)

    def refresh(self) -> None:
        self.show_draft(self.draft)

    def show_draft(self, draft: Draft, hint: str | None = None) -> None:
        self.draft = draft
        self.table.show_songs(list(map(Entry, draft.track_ids)), hint=hint)
        self.title.setText(draft.name)
        amount = self.amount(self.table.songs.ids) if draft.track_ids else ""
        self.subtitle.setText(" · ".join(filter(None, [amount, draft.why])))
        self.play.setEnabled(bool(draft.track_ids))
        self.keep.setEnabled(bool(draft.track_ids))

    def _remove(self) -> None:
        leaving = set(self.table.payload().track_ids)
        self._edit("Remove from Draft", [each for each in self.draft.track_ids if each not in leaving])

    def _receive(self, load: DragPayload | list[Path], at: int | None, move: bool) -> None:
        if isinstance(load, DragPayload):
            songs, arriving = self.draft.track_ids, dict.fromkeys(load.track_ids)
            at = len(songs) if at is None else at
            before, after = (
                [each for each in part if each not in arriving] for part in (songs[:at], songs[at:])
            )
            self._edit("Rearrange Draft", [*before, *arriving, *after])

    def _edit(self, label: str, track_ids: list[int]) -> None:
        """Change the draft's list in place, so that a proposal stays edited while another is shown."""
        songs = self.draft.track_ids

        def fill(ids: list[int]) -> None:
            songs[:] = ids
            self.show_draft(self.draft)

        if track_ids != songs:
            self.session.record(label, partial(fill, songs.copy()), partial(fill, track_ids))
            fill(track_ids)

    def _keep(self) -> None:
        commands.new(self.session, list(map(Entry, self.draft.track_ids)), name=self.draft.name)


class ProposedPage(_DraftPage):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.drafts: list[Draft] = []
        self._shown: list[Draft] = []
        self._list = named(QListWidget(), "Proposed playlists")
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._list.currentRowChanged.connect(self._choose)
        again = button("Look Again", self._ask, "refresh")
        self.fill_with(self.heading(again, self.play, self.keep), panes((self._list, 240), (self.table, 0)))

    def ask(self) -> None:
        if not self.drafts:  # those on show may have been edited
            self._ask()

    def _ask(self) -> None:
        shown = self._shown
        self._answered([], "Looking for playlists in your library…")
        self.session.recommender.ask(
            lambda recommender: recommender.propose(_PROPOSALS, shown),
            self._found,
            key="propose",
            failed=lambda error: self._answered([], explain(error)),
        )

    def _found(self, drafts: list[Draft]) -> None:
        if drafts or not self._shown:
            self._shown = [*self._shown, *drafts]
            self._answered(drafts)
        else:
            self._shown = []
            self.session.say("Those were all that Sidecut finds, so here are the first again")
            self._ask()

    def _answered(
        self, drafts: list[Draft], hint: str = "Sidecut needs more songs to find playlists in."
    ) -> None:
        self.drafts = drafts
        self._list.clear()
        self._list.addItems([draft.name for draft in drafts])
        self._list.setVisible(bool(drafts))
        self.show_draft(Draft("Proposed", []), hint)
        self._list.setCurrentRow(0)

    def _choose(self, index: int) -> None:
        if 0 <= index < len(self.drafts):
            self.table.start_afresh()
            self.show_draft(self.drafts[index])


class MixPage(_DraftPage):
    """A mix, a path or the similar songs, as asked for from any list."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._request = MixRequest("mix", [])
        self._length = named(QSpinBox(minimum=3, maximum=500, suffix=" songs"), "Length")
        self._length.setKeyboardTracking(False)
        self._length.setValue(25)
        self._length.valueChanged.connect(self._ask)
        self.more = tool("More like the selected songs", lambda: self._steer(liked=True), "thumb-up-outline")
        self.less = tool(
            "Less like the selected songs", lambda: self._steer(liked=False), "thumb-down-outline"
        )
        self.fill_with(self.heading(self._length, self.more, self.less, self.play, self.keep), self.table)

    def open(self, subject: MixRequest | None) -> None:
        """Answer a new request, or show the last one again."""
        if subject is None:
            return
        self._request = subject
        self.more.setVisible(subject.kind == "mix")
        self.less.setVisible(subject.kind == "mix")
        known = tracks.by_id(self.session.library, subject.seeds)
        name = _NAMES[subject.kind].format(
            first=known[subject.seeds[0]].name, last=known[subject.seeds[-1]].name
        )
        self.table.start_afresh()
        self.show_draft(Draft(name, []), "Finding songs…")
        self._ask()

    def _steer(self, *, liked: bool) -> None:
        chosen, (kind, seeds, disliked) = self.table.payload().track_ids, self._request
        others = [seed for seed in seeds if seed not in chosen]
        if not chosen or not (liked or others):
            self.session.say("Select some of the mix's other songs first")
            return
        request = (
            MixRequest(kind, others + chosen, disliked)
            if liked
            else MixRequest(kind, others, (*disliked, *chosen))
        )
        self.session.record(
            "Steer the Mix", partial(self._set_request, self._request), partial(self._set_request, request)
        )
        self._set_request(request)

    def _set_request(self, request: MixRequest) -> None:
        self._request = request
        self._ask()

    def _ask(self) -> None:
        (kind, seeds, disliked), length = self._request, self._length.value()
        questions: dict[str, Callable[[Recommender], list[int]]] = {
            "mix": lambda recommender: recommender.mix(seeds, disliked, length),
            "path": lambda recommender: recommender.path(seeds[0], seeds[-1], length),
            "similar": lambda recommender: [song.track_id for song in recommender.similar(seeds[0], length)],
        }
        self.session.recommender.ask(
            questions[kind],
            lambda ids: self.show_draft(self.draft._replace(track_ids=ids), "No song is like it so far."),
            key="mix",
            failed=lambda error: self.show_draft(self.draft._replace(track_ids=[]), explain(error)),
        )
