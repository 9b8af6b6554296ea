"""Running a function on many audio files in worker processes, and telling whose fault each failure is.

| The worker                       | Whose fault | The outcome                                               |
|----------------------------------|-------------|-----------------------------------------------------------|
| raises `SidecutError`, or spins  | the file's  | the reason, to be stored                                  |
| crashes                          | the file's  | the same, if a sound sample file does not crash it too    |
| raises `OSError`, or stalls      | the drive's | the error; the file is tried again next time              |
| raises anything else             | Sidecut's   | the error; one message at the end, or at once if the      |
|                                  |             | sample file fails too                                     |
"""

import logging
import os
import random
import wave
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Generic, TypeVar

from sidecut import paths
from sidecut.errors import SidecutError, UnexpectedError
from sidecut.phrases import counted
from sidecut.scan import drives as stalls
from sidecut.scan.drives import Drives, StalledError
from sidecut.work.process import pool
from sidecut.work.process.children import CrashError, portable
from sidecut.work.process.pool import Overdue

Item = TypeVar("Item", bound=tuple[Any, ...])  # a file's path, and whatever else the function needs
Result = TypeVar("Result")

CPU_SECONDS = 60.0  # for one call


class PassedOverError(SidecutError):
    """The work is done, but for some files that met a bug."""


class FilePool(Generic[Item, Result]):
    def __init__(
        self,
        function: Callable[[Item], Result],
        item_at: Callable[[bytes], Item],
        drives: Drives,
        workers: int,
    ) -> None:
        """`item_at` makes an item for the sample file."""
        self._function, self._item_at, self._drives, self._workers = function, item_at, drives, workers
        self._has_passed_self_test = False
        self._unexpected: list[tuple[bytes, UnexpectedError]] = []

    def run(
        self, items: Sequence[Item], *, batch_size: int = 1
    ) -> Generator[list[tuple[Item, Result | str | Exception]], None, None]:
        """Yield the items in order, a batch at a time, each with its outcome."""
        skipped: list[Item] = []

        def batches() -> Iterator[list[Item]]:
            for start in range(0, len(items), batch_size):
                batch: list[Item] = []
                for item in items[start : start + batch_size]:
                    (skipped if self._drives.is_stalled(item[0]) else batch).append(item)
                if batch:
                    yield batch

        with closing(self._in_workers(batches())) as calls:
            for batch, outcome in calls:
                if isinstance(outcome, list) or len(batch) == 1:
                    outcomes = outcome if isinstance(outcome, list) else [outcome]
                    yield [
                        (item, self._judge(item[0], each)) for item, each in zip(batch, outcomes, strict=True)
                    ]
                else:  # one at a time, to find the file that took its batch down
                    yield [pair for single in self.run(batch) for pair in single]
        if skipped:
            yield [(item, StalledError(item[0])) for item in skipped]

    def raise_if_any_was_passed_over(self) -> None:
        if self._unexpected:
            path, error = self._unexpected[0]
            raise PassedOverError(
                f"A fault in Sidecut kept it from {counted(len(self._unexpected), 'file')}, such as "
                f"{paths.for_display(path)}; they will be tried again ({error})"
            )

    def _in_workers(self, batches: Iterator[list[Item]]) -> Generator[tuple[list[Item], Any], None, None]:
        limits = pool.Limits(stalls.STALL_SECONDS, CPU_SECONDS)
        return pool.each(partial(_on_each, self._function), batches, workers=self._workers, limits=limits)

    def _judge(self, path: bytes, outcome: Result | Exception | Overdue) -> Result | str | Exception:
        if isinstance(outcome, Overdue):
            spun = SidecutError(f"Decoding did not finish within {CPU_SECONDS:.0f} seconds")
            outcome = spun if outcome.busy else StalledError(path)
        # A file that is gone or locked costs no wait, and says nothing of its drive.
        if not isinstance(outcome, FileNotFoundError | PermissionError):
            self._drives.note(path, stalled=isinstance(outcome, OSError))
        if isinstance(outcome, CrashError):
            self._self_test()
            return "The decoder crashed on this file"
        if isinstance(outcome, UnexpectedError):
            if not self._unexpected:
                logging.error("Unexpected error on %r", path, exc_info=outcome)
            self._self_test()
            self._unexpected.append((path, outcome))
        return str(outcome) if isinstance(outcome, SidecutError) else outcome

    def _self_test(self) -> None:
        """Stop the work if the function fails even on a file that is known to be sound."""
        if not self._has_passed_self_test:
            with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
                sample = self._item_at(os.fsencode(_write_sample(Path(scratch, "sample.wav"))))
                ((_, outcome),) = self._in_workers(iter([[sample]]))
            failure = outcome[0] if isinstance(outcome, list) else outcome
            if isinstance(failure, Exception):
                raise SidecutError(
                    f"This installation of Sidecut cannot read audio ({failure}). "
                    "Your files are not at fault: update or reinstall Sidecut, and they will be tried again"
                )
            self._has_passed_self_test = True


def _on_each(function: Callable[[Item], Result], batch: list[Item]) -> list[Result | Exception]:
    outcomes: list[Result | Exception] = []
    for item in batch:
        try:
            outcomes.append(function(item))
        except Exception as error:
            outcomes.append(portable(error))
    return outcomes


def _write_sample(path: Path) -> Path:
    """Four seconds of noise."""
    with wave.open(str(path), "wb") as sample:
        sample.setparams((1, 2, 16_000, 0, "NONE", ""))
        sample.writeframes(random.Random(0).randbytes(4 * 16_000 * 2))
    return path
