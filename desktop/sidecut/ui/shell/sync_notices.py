"""Merging the edits that were made elsewhere, and what the banner asks about destinations."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QLayout

from sidecut.library import destinations
from sidecut.library.destinations import Destination
from sidecut.phrases import counted
from sidecut.ui.services.session import Session
from sidecut.ui.widgets.parts import button, row

if TYPE_CHECKING:
    from sidecut.exchange.incoming import Conflict, Incoming
    from sidecut.exchange.merging import Side

_Answers = dict[str, Callable[[], object]]


class SyncNotices(QObject):
    def __init__(self, session: Session, changed: Callable[[], None]) -> None:
        super().__init__(session)
        self._session, self._changed = session, changed
        self._conflicts: list[Conflict] = []
        self._put_off: set[str] = set()
        session.subscribe(self, {"incoming"}, self._look)
        session.subscribe(self, {"synced", "destinations"}, changed)

    def most_pressing(self) -> tuple[str, Callable[[], QLayout]] | None:
        if not (question := next((each for each in self._questions() if each[0] not in self._put_off), None)):
            return None
        text, answers = question
        answers["Later"] = partial(self._put_aside, text)
        return text, lambda: row(*(button(*each) for each in answers.items()))

    def _questions(self) -> Iterator[tuple[str, _Answers]]:
        for _, text, answers in self._conflicts:
            yield text, {name: partial(self._settle, text, side) for side, name in answers.items()}
        for destination in destinations.every(self._session.library):
            status = destination.status
            if destination.paused:
                continue
            if status.state == "failed":
                again = partial(destinations.set_paused, self._session.library, destination.id, False)
                yield f"{destination.name} could not be synced. {status.notes[0]}", {"Try Again": again}
            elif status.in_the_way:
                first, *others = status.in_the_way
                more = f" and {counted(len(others), 'other file')}" if others else ""
                text = f"{destination.name} has {first}{more}, which Sidecut did not write and leaves alone."
                yield text, {"Replace": partial(self._replace, destination)}

    def _look(self) -> None:
        self._session.file_tasks.ask(lambda tasks: tasks.prepare_incoming(), self._take_in, key="incoming")

    def _take_in(self, prepared: list["Incoming"]) -> None:
        self._conflicts = self._merge(prepared, None)
        self._changed()

    def _settle(self, text: str, keep: "Side") -> None:
        self._merge([each.incoming for each in self._conflicts if each.text == text], keep)
        self._conflicts = [each for each in self._conflicts if each.text != text]
        self._changed()

    def _merge(self, prepared: list["Incoming"], keep: "Side | None") -> list["Conflict"]:
        from sidecut.exchange import incoming

        with self._session.edit("Merge Edits from Elsewhere") as edit:
            merged, conflicts = incoming.store(edit, prepared, keep=keep)
        if merged:
            what = f"“{merged[0].playlist}”" if len(merged) == 1 else counted(len(merged), "playlist")
            places = ", ".join(sorted({each.file.place for each in merged})[:3])
            self._session.say(f"Merged the edits to {what} from {places}. Undo takes them out again.")
        return conflicts

    def _replace(self, destination: Destination) -> None:
        self._session.file_tasks.ask(lambda tasks: tasks.replace_files_in_the_way(destination))

    def _put_aside(self, text: str) -> None:
        self._put_off.add(text)
        self._changed()
