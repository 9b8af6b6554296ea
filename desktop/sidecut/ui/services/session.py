"""What every view shares: the open library, news of its changes, undo, the child processes and the player."""

import logging
import math
import threading
import time
from collections.abc import Callable, Iterator, Set
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from sidecut.errors import SidecutError, explain
from sidecut.library import settings, topics
from sidecut.library.database import Library, default_path
from sidecut.library.edits import Edit, editing
from sidecut.library.settings import Settings
from sidecut.library.topics import Topic
from sidecut.library.undo import Step, UndoStack
from sidecut.ui.services.background import Remote, TaskQueue
from sidecut.ui.services.covers import Covers
from sidecut.ui.services.player import Player
from sidecut.ui.services.rankings import Rankings
from sidecut.work import services
from sidecut.work.process.children import Child
from sidecut.work.process.progress import Status
from sidecut.work.recommend.results import EDIT_TOPICS, SONG_TOPICS

# Watching the file instead would miss writes on macOS and Windows, and through a link.
_KEEP_MS = 10_000
_POLL_MS = 400
# While songs keep changing, the recommender loads them again after this many times as long as loading takes.
_RELOAD_SPACING = 10
_LEAST_RELOAD_SECONDS = 2.0


def demo_path() -> Path:
    return default_path().parent / "demo" / "demo.db"


class Place(NamedTuple):
    """A page, and what it is to show."""

    page: str
    subject: Any = None


class Session(QObject):
    changed = Signal(set)  # the topics that were written, here or by another process
    recommendations_changed = Signal()  # the recommender may answer differently now
    undo_changed = Signal()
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
        self.undo_stack = UndoStack()
        self.covers = Covers(self)
        self.player = Player(self)
        self.recommender = Remote(self, partial(services.recommender, allow_outdated=True), library.path)
        self.rankings = Rankings(self, self.recommender)
        self.file_tasks = Remote(self, services.file_tasks, library.path)
        self._pipeline: Child | None = None
        self._tasks = TaskQueue(self)
        self._revisions = library.revisions()
        self._songs_have_changed, self._reload_at = False, 0.0
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self.look_for_changes)
        self._poll.start()
        self._keeping = QTimer(self, interval=_KEEP_MS)
        self._keeping.timeout.connect(self._keep_fits)
        self._keeping.start()

    def start(self) -> None:
        """Begin the background work."""
        self._pipeline = Child(
            services.pipeline,
            self.library.path,
            report=lambda *news: self._tasks.post(partial(self.working.emit, *news)),
        )
        threading.Thread(target=self._listen, args=[self._pipeline], daemon=True).start()

    def pause(self, paused: bool) -> None:
        if self._pipeline:
            self._pipeline.send("pause", paused)

    def close(self) -> None:
        for timer in self.window.findChildren(QTimer):  # or a view would read the closed library
            timer.stop()
        self.blockSignals(True)
        self._tasks.close()
        for remote in self.findChildren(Remote):
            remote.close()
        self.player.close()
        if self._pipeline:
            self._pipeline.kill()
        with suppress(SidecutError):
            self.library.consolidate()
        self.library.close()

    def subscribe(self, view: QObject, its_topics: Set[Topic], refresh: Callable[[], object]) -> None:
        """Call `refresh` after each change in these topics, for as long as `view` exists."""
        self.changed.connect(_Subscription(view, its_topics, refresh).notify)

    def look_for_changes(self) -> None:
        before, self._revisions = self._revisions, self.library.revisions()
        if changed := topics.changed(before, self._revisions):
            self.changed.emit(changed)
        self._songs_have_changed |= bool(changed & {*SONG_TOPICS, "fits"})
        if self._songs_have_changed and time.monotonic() >= self._reload_at:
            self._reload_songs()
        if changed & EDIT_TOPICS:
            self.recommendations_changed.emit()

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
        self.undo_stack.push(Step(label, undo, redo))
        self.undo_changed.emit()

    def undo(self) -> None:
        self._take_step("Undone", self.undo_stack.undo)

    def redo(self) -> None:
        self._take_step("Redone", self.undo_stack.redo)

    @property
    def settings(self) -> Settings:
        return settings.load(self.library)

    def change_settings(self, **changes: Any) -> None:
        settings.save(self.library, replace(self.settings, **changes))
        self.look_for_changes()

    def recall(self, key: str) -> Any:
        return settings.recall(self.library, key)

    def remember(self, key: str, value: object) -> None:
        """Keep a preference, if the library can be written: its loss is not worth a message."""
        with suppress(SidecutError):
            settings.remember(self.library, key, value)

    def _take_step(self, verb: str, take: Callable[[], Step]) -> None:
        try:
            self.say(f"{verb}: {take().label}")
        except SidecutError as error:
            self.complain(error)
        self.undo_changed.emit()
        self.look_for_changes()

    def _reload_songs(self) -> None:
        def reloaded(seconds: float | None) -> None:
            self._reload_at = time.monotonic() + max(_LEAST_RELOAD_SECONDS, _RELOAD_SPACING * (seconds or 0))
            if seconds is not None:
                self.rankings.renew()
                self.recommendations_changed.emit()

        self._songs_have_changed, self._reload_at = False, math.inf
        if self.recommender.has_started:
            self.recommender.ask(lambda it: it.drop_stale_songs(), reloaded, failed=lambda _: reloaded(0))
        else:
            reloaded(0)

    def _keep_fits(self) -> None:
        if self.recommender.has_started and not self.recommender.tasks.busy:
            self.recommender.ask(lambda it: it.keep(), failed=lambda _: None)

    def _listen(self, pipeline: Child) -> None:
        try:
            while True:
                pipeline.receive()
        except Exception as error:
            notice = f"Background work has stopped until Sidecut is restarted. {explain(error)}"
            self._tasks.post(partial(self.working.emit, "", Status(notice=notice)))


class _Subscription(QObject):
    def __init__(self, view: QObject, its_topics: Set[Topic], refresh: Callable[[], object]) -> None:
        super().__init__(view)
        self._topics, self._refresh = its_topics, refresh

    def notify(self, changed: set[Topic]) -> None:
        if changed & self._topics:
            self._refresh()
