"""What every view shares: the open library, the undo stack, the background processes and the player."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal
from PySide6.QtGui import QUndoStack
from PySide6.QtWidgets import QWidget

from sidecut.errors import SidecutError, explain
from sidecut.library import settings
from sidecut.library.database import Library, default_path
from sidecut.library.edits import Edit, editing
from sidecut.library.settings import Settings
from sidecut.ui.services.background import Remote, TaskQueue
from sidecut.ui.services.covers import Covers
from sidecut.ui.services.player import Player
from sidecut.ui.services.undo import Step
from sidecut.work.process.children import Child
from sidecut.work.process.status import Status

if TYPE_CHECKING:
    from sidecut.work.file_tasks import FileTasks
    from sidecut.work.recommend.recommender import Recommender

_LOOK_EVERY_MS = 500  # at most, while another process is writing


def demo_path() -> Path:
    return default_path().parent / "demo" / "demo.db"


class Place(NamedTuple):
    """A page, and what it is to show."""

    page: str
    subject: Any = None


class Session(QObject):
    changed = Signal(set)  # the topics that were written, here or by another process
    learned = Signal()  # advice that is asked for now will be better
    scanned = Signal()
    working = Signal(str, object)  # a job's name and its Status
    said = Signal(str)
    going = Signal(object)  # to a Place
    selected = Signal(object)  # in this SongTable
    menu_wanted = Signal(object)  # for the selected songs, at this point of the screen
    leaving = Signal(object)  # for the library at this Path, or None for the user's own

    def __init__(self, library: Library, window: QWidget) -> None:
        super().__init__(window)
        self.library, self.window = library, window
        self.is_demo = library.path == demo_path()
        self.undo_stack = QUndoStack(self)
        self.covers = Covers(self)
        self.player = Player(self, library, self.said.emit)
        self.recommender = self.new_recommender()
        self.file_tasks = self.new_file_tasks()
        self._revisions = library.revisions()
        self._pipeline: Child | None = None
        self._tasks = TaskQueue(self)
        self._look_soon = QTimer(self, singleShot=True, interval=_LOOK_EVERY_MS)
        self._look_soon.timeout.connect(self.look_for_changes)
        watcher = QFileSystemWatcher([f"{library.path}-wal"], self)
        watcher.fileChanged.connect(self._stirred)

    def new_recommender(self, parent: QObject | None = None) -> "Remote[Recommender]":
        return Remote(parent or self, "sidecut.work.recommend.recommender:Recommender", self.library.path)

    def new_file_tasks(self, parent: QObject | None = None) -> "Remote[FileTasks]":
        return Remote(parent or self, "sidecut.work.file_tasks:FileTasks", self.library.path)

    def start(self) -> None:
        """Begin the background work."""
        pipeline = self._pipeline = Child(
            "sidecut.work.process.pipeline:Pipeline",
            self.library.path,
            report=lambda *news: self._tasks.post(partial(self._hear, *news)),
        )
        threading.Thread(target=self._listen, args=[pipeline], daemon=True).start()

    def close(self) -> None:
        self._look_soon.stop()
        self.blockSignals(True)
        for part in (self._tasks, self.recommender, self.file_tasks, self.covers, self.player):
            part.close()
        if self._pipeline:
            self._pipeline.kill()
        with suppress(SidecutError):
            self.library.consolidate()
        self.library.close()

    def tell_pipeline(self, method: str, *args: object) -> None:
        if self._pipeline:
            self._pipeline.send(method, *args)

    def go(self, page: str, subject: object = None) -> None:
        self.going.emit(Place(page, subject))

    def say(self, text: str) -> None:
        self.said.emit(text)

    def complain(self, error: BaseException) -> None:
        if not isinstance(error, SidecutError | OSError):
            logging.error("Unexpected error", exc_info=error)
        self.say(explain(error))

    @contextmanager
    def edit(self, label: str) -> Iterator[Edit]:
        """One undo step. The views hear of it only once it is on the disk."""
        with editing(self.library, label) as edit:
            yield edit
        if edit.changed_anything:
            self.record(label, edit.undo, edit.redo)
        self.look_for_changes()

    def record(self, label: str, undo: Callable[[], None], redo: Callable[[], None]) -> None:
        def take(verb: str, act: Callable[[], None]) -> None:
            act()
            self.look_for_changes()
            self.say(f"{verb}: {label}")

        self.undo_stack.push(
            Step(label, partial(take, "Undone", undo), partial(take, "Redone", redo), self.complain)
        )

    @property
    def settings(self) -> Settings:
        return settings.load(self.library)

    def change_settings(self, **changes: Any) -> None:
        settings.save(self.library, replace(self.settings, **changes))
        self.tell_pipeline("wake", "words", "safe")
        self.look_for_changes()

    def recall(self, key: str) -> Any:
        return settings.recall(self.library, key)

    def remember(self, key: str, value: object) -> None:
        """Keep a preference, if the library can be written: its loss is not worth a message."""
        with suppress(SidecutError):
            settings.remember(self.library, key, value)

    def look_for_changes(self) -> None:
        before, self._revisions = self._revisions, self.library.revisions()
        if topics := {topic for topic, number in self._revisions.items() if before.get(topic) != number}:
            if topics & {"playlists", "opinions"}:
                self.tell_pipeline("wake", "safe")
            self.changed.emit(topics)

    def _stirred(self) -> None:
        if not self._look_soon.isActive() and not self.signalsBlocked():
            self._look_soon.start()

    def _listen(self, pipeline: Child) -> None:
        try:
            while True:
                pipeline.receive()
        except Exception as error:
            notice = f"Background work has stopped until Sidecut is restarted. {explain(error)}"
            self._tasks.post(partial(self._hear, "songs", Status(notice=notice)))

    def _hear(self, job: str, status: Status) -> None:
        self._stirred()
        if job in ("scanned", "learned"):
            self.look_for_changes()
            if self.recommender.has_started:
                self.recommender.ask(lambda recommender: recommender.catch_up(), key="catch up")
            self.learned.emit()
            if job == "scanned":
                self.scanned.emit()
        else:
            self.working.emit(job, status)
