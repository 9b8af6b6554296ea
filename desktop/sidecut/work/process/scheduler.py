"""Running background jobs whenever what they read has changed.

No job keeps a list of work, and nobody has to wake one. A job declares its topics, and runs when one of them
has a new revision. What is left to do is whatever the library lacks, so quitting loses nothing.
"""

import logging
import math
import threading
import time
from collections.abc import Callable, Mapping, Set
from dataclasses import dataclass
from pathlib import Path

from sidecut.errors import SidecutError, explain
from sidecut.library import topics
from sidecut.library.database import Library
from sidecut.library.topics import Revisions, Topic
from sidecut.work.process.progress import Status

_POLL_SECONDS = 0.25
_RETRY_SECONDS = 300.0  # after an error


class Interrupted(Exception):
    """Ends a run of a job at its next step. What it has stored stays, and the job is still due."""


@dataclass(frozen=True)
class Job:
    work: Callable[[Library], object]
    topics: Set[Topic]
    #: The seconds after which to run again though nothing has changed.
    period: Callable[[Library], float] = lambda _: math.inf
    rest: float = 0.0  # the least seconds from one run to the next
    waits_for: tuple[str, ...] = ()  # the jobs that go first
    #: The seconds after which a job that is due waits for those no longer.
    patience: Callable[[Library], float] = lambda _: math.inf
    can_pause: bool = False


@dataclass
class _JobState:
    seen: Revisions | None = None  # when it last started; None if it is due regardless
    ended: float = -math.inf
    due_since: float = math.inf
    failed: bool = False
    thread: threading.Thread | None = None

    @property
    def is_running(self) -> bool:
        return self.thread is not None and self.thread.is_alive()


class Scheduler:
    """Each job runs in a thread of its own, with a connection of its own. All are due at the start."""

    def __init__(self, path: Path, jobs: Mapping[str, Job], report: Callable[[str, Status], None]) -> None:
        self.paused = False
        self._path, self._jobs, self._report = path, jobs, report
        self._states = {name: _JobState() for name in jobs}
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._poll, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """Start no more runs, and wait for those under way."""
        self.paused = True
        self._stopping.set()
        self._thread.join()
        for state in self._states.values():
            if state.thread:
                state.thread.join()

    def make_due(self, name: str) -> None:
        """For a change outside the library."""
        self._states[name].seen = None

    def _poll(self) -> None:
        while not self._stopping.is_set():
            try:
                with Library(self._path) as library:
                    while not self._stopping.is_set():
                        self._start_due_jobs(library)
                        self._stopping.wait(_POLL_SECONDS)
            except Exception as error:
                self._complain(next(iter(self._jobs)), error)
                self._stopping.wait(_RETRY_SECONDS)

    def _start_due_jobs(self, library: Library) -> None:
        revisions = library.revisions()
        for name, job in self._jobs.items():
            state = self._states[name]
            now = time.monotonic()
            if state.is_running or now - state.ended < job.rest or (self.paused and job.can_pause):
                continue
            if not self._is_due(name, library, revisions):
                continue
            state.due_since = min(state.due_since, now)
            is_held = any(self._states[each].is_running for each in job.waits_for)
            if not is_held or now - state.due_since >= job.patience(library):
                state.seen, state.due_since = revisions, math.inf
                state.thread = threading.Thread(target=self._run, args=[name], daemon=True)
                state.thread.start()

    def _is_due(self, name: str, library: Library, revisions: Revisions) -> bool:
        job, state = self._jobs[name], self._states[name]
        if (seen := state.seen) is None or topics.changed(seen, revisions) & job.topics:
            return True
        return time.monotonic() - state.ended >= (_RETRY_SECONDS if state.failed else job.period(library))

    def _run(self, name: str) -> None:
        state = self._states[name]
        state.failed = False
        try:
            with Library(self._path) as library:
                self._jobs[name].work(library)
        except Interrupted:
            state.seen = None
        except Exception as error:
            state.failed = True
            self._complain(name, error)
        if not state.failed:
            self._report(name, Status())
        state.ended = time.monotonic()

    def _complain(self, name: str, error: Exception) -> None:
        if not isinstance(error, SidecutError):
            logging.error("Background work failed", exc_info=error)
        self._report(name, Status(notice=explain(error)))
