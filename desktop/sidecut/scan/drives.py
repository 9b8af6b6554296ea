"""Giving up on drives and shares that have stopped answering.

A call into a stalled share neither returns nor fails. So disk work runs in a thread, or a process, that can
be left behind, and what it stalled on is out of reach for the rest of the scan or analysis.
"""

import errno
import os
import threading
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import Future, wait
from typing import TypeVar

from sidecut import paths

Result = TypeVar("Result")

STALL_SECONDS = 20.0  # long enough for a sleeping disk to spin up
_MOST_STALLS = 3  # in a row, after which the whole drive is given up
_TICK = 0.1  # seconds


class StalledError(OSError):
    def __init__(self, path: bytes) -> None:
        super().__init__(errno.ETIMEDOUT, "It does not answer", os.fsdecode(path))


class Drives:
    def __init__(self, folders: Iterable[bytes]) -> None:
        """`folders` are those that may each be on a drive of their own."""
        self.stalled: list[bytes] = []
        self._folders = set(folders)
        self._stalls: Counter[bytes] = Counter()
        self._is_stalled = paths.within([])
        self._worker: threading.Thread | None = None
        self._touching: bytes | None = None

    def is_stalled(self, path: bytes) -> bool:
        return bool(self.stalled) and self._is_stalled(path)

    def note(self, path: bytes, *, stalled: bool) -> None:
        """Record whether a path answered."""
        if stalled or self._stalls:
            drive = paths.innermost(self._folders, path) or path
            self._stalls[drive] = self._stalls[drive] + 1 if stalled else 0
            if stalled:
                self.stalled.append(drive if self._stalls[drive] >= _MOST_STALLS else path)
                self._is_stalled = paths.within(self.stalled)

    def touch(self, path: bytes | None) -> None:
        """Within `run`: say which path the next calls go to, or None if they go to no disk."""
        if threading.current_thread() is not self._worker:
            raise SystemExit  # this thread was left behind, and its call has returned after all
        self._touching = path
        if path and self.is_stalled(path):
            raise StalledError(path)

    def run(self, work: Callable[[], Result], while_waiting: Callable[[], None] = lambda: None) -> Result:
        """Do `work` in a thread. Whenever it stalls on a path, start it again without that path."""
        try:
            while True:
                outcome: Future[Result] = Future()
                self._worker = threading.Thread(target=_fulfil, args=[outcome, work], daemon=True)
                self._touching = None
                self._worker.start()
                if path := self._wait_for_stall(outcome, while_waiting):
                    self.note(path, stalled=True)
                else:
                    return outcome.result()
        finally:
            self._worker = None

    def _wait_for_stall(self, outcome: Future[Result], while_waiting: Callable[[], None]) -> bytes | None:
        """The path on which the work has stalled, or None once it is done."""
        last, ticks = None, 0  # not the clock, which may run on while the computer sleeps
        while not wait([outcome], _TICK).done:
            while_waiting()
            last, ticks = self._touching, ticks + 1 if self._touching is last else 0
            if last and ticks * _TICK >= STALL_SECONDS:
                return last
        return None


def _fulfil(outcome: Future[Result], work: Callable[[], Result]) -> None:
    try:
        outcome.set_result(work())
    except BaseException as error:
        outcome.set_exception(error)
