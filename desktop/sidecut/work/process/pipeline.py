"""The background work behind an open window. It runs in a child process, so the window only draws.

Three jobs each have a thread, and sleep until there is a reason to run:

- the songs: scan if the folders may have changed, then analyse and learn in rounds, so that suggestions
  improve while a long first analysis is still running;
- the look-ups, once the user has said yes;
- the safekeeping: backups, and the folder of exports.

No job keeps a list of work. What is left to do is whatever the library lacks, so quitting loses nothing
but the tracks in flight.
"""

import logging
import os
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from sidecut.errors import SidecutError, explain
from sidecut.exchange import exporting, styles
from sidecut.library import backups, files, settings, sounds
from sidecut.library.database import Library
from sidecut.sound import analysis
from sidecut.work.ingest import analysing, scanning, training
from sidecut.work.log import start_log
from sidecut.work.lookup import artists
from sidecut.work.process.children import Child
from sidecut.work.process.progress import Progress
from sidecut.work.process.status import Stage, Status
from sidecut.work.process.watcher import FolderWatcher

_REPORT_EVERY = 0.25  # seconds
_RETRY_SECONDS = 300.0
_RETRY_FAILED_SECONDS = 3_600.0
_BACKUP_SECONDS = 30.0  # at least, from one to the next
_OFFLINE_SECONDS = 120.0
_RESCAN_SECONDS = 1_800.0  # network shares tell of no changes
_FIRST_ROUND, _LARGEST_ROUND = 150, 3_000  # tracks


class _Interrupted(Exception):
    """Ends a piece of work at its next step. What it has stored stays."""


class _Job:
    """A thread that does `work` when woken, or after as many seconds as `work` last returned."""

    def __init__(self, path: Path, work: Callable[[Library], float | None], report: Callable[[Status], None]):
        self._path, self._work, self._report = path, work, report
        self._due = threading.Event()
        self.wake = self._due.set
        self.start = threading.Thread(target=self._run, daemon=True).start

    def _run(self) -> None:
        delay: float | None = 0
        while True:
            self._due.wait(delay)
            self._due.clear()
            notice = ""
            try:
                with Library(self._path) as library:
                    delay = self._work(library)
            except _Interrupted:
                delay = 0
                continue
            except Exception as error:
                if not isinstance(error, SidecutError):
                    logging.exception("Background work failed")
                delay, notice = _RETRY_SECONDS, explain(error)
            self._report(Status(notice=notice))


class Pipeline:
    def __init__(self, path: Path, *, report: Callable[[str, Status], None]) -> None:
        start_log()
        self._report = report
        self._paused = False
        self._scan_due = self._backup_due = 0.0
        self._watch = FolderWatcher(self.rescan)
        self._jobs = {
            name: _Job(path, work, partial(report, name))
            for name, work in {"songs": self._songs, "words": self._words, "safe": self._safekeeping}.items()
        }
        for job in self._jobs.values():
            job.start()

    def rescan(self) -> None:
        self._scan_due = 0.0
        self._jobs["songs"].wake()

    def pause(self, paused: bool) -> None:
        self._paused = paused
        self.wake("songs", "words")

    def wake(self, *jobs: str) -> None:
        for name in jobs:
            self._jobs[name].wake()

    def _songs(self, library: Library) -> float:
        if time.monotonic() >= self._scan_due:
            self._scan(library)
        while not self._paused:
            done = len(sounds.analysed(library, analysis.VERSION))
            most = min(max(_FIRST_ROUND, done), _LARGEST_ROUND)
            progress = self._progress("songs", "analyse", self._should_stop_listening, already=done)
            counts = analysing.analyse(library, most=most, progress=progress)
            if counts["offline"]:
                self._scan_due = min(self._scan_due, time.monotonic() + _OFFLINE_SECONDS)
            if training.is_due(library):
                self._learn(library)
            if sum(counts.values()) < most:
                break
        return max(0, self._scan_due - time.monotonic())

    def _should_stop_listening(self) -> bool:
        return self._paused or not self._scan_due

    def _scan(self, library: Library) -> None:
        self._scan_due = time.monotonic() + _RESCAN_SECONDS
        self._watch.follow([os.fsdecode(root) for root in files.roots(library).values()])
        counts = scanning.scan(library, progress=self._progress("songs", "scan", lambda: False))
        if counts["offline"]:
            self._scan_due = min(self._scan_due, time.monotonic() + _OFFLINE_SECONDS)
        self._report("scanned", Status())
        self.wake("words")

    def _learn(self, library: Library) -> None:
        self._report("songs", Status("learn"))
        with Child(training.__name__) as child:
            child.receive()
            child.call(
                "learn_at", library.path, progress=self._progress("songs", "learn", lambda: self._paused)
            )
        self._report("learned", Status())

    def _words(self, library: Library) -> float | None:
        artists.apply_stored(library)
        chosen = settings.load(library)
        if chosen.online and not self._paused:
            from sidecut.work.lookup.fetching import fetch

            def should_stop() -> bool:  # asked before every request, so taking back a yes holds at once
                return self._paused or settings.load(library) != chosen

            counts = fetch(library, progress=self._progress("words", "fetch", should_stop))
            self.wake("songs")
            if counts["found"]:
                self._report("learned", Status())
            if counts["failed"]:
                return _RETRY_FAILED_SECONDS
        return None

    def _safekeeping(self, library: Library) -> float | None:
        wait = self._backup_due - time.monotonic()
        if wait <= 0:
            backups.keep_up(library)
            self._backup_due = time.monotonic() + _BACKUP_SECONDS
        chosen = settings.load(library)
        if chosen.mirror_folder:
            style = styles.preset(chosen.export_preset, root=chosen.server_root)
            if in_the_way := exporting.mirror(library, Path(chosen.mirror_folder), style):
                notice = f"{in_the_way[0].name} was changed outside Sidecut, so it is not kept up to date"
                self._report("mirror", Status(notice=notice))
        return wait if wait > 0 else None

    def _progress(
        self, job: str, stage: Stage, should_stop: Callable[[], bool], *, already: int = 0
    ) -> Progress:
        started = time.monotonic()
        reported = 0.0

        def progress(done: int, total: int) -> None:
            nonlocal reported
            if should_stop():
                raise _Interrupted
            if (now := time.monotonic()) - reported > _REPORT_EVERY:
                reported = now
                left = (total - done) * (now - started) / done if total and done > 10 else None
                self._report(job, Status(stage, already + done, total and already + total, left))

        return progress
