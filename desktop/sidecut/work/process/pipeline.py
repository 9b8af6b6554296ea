"""The background jobs behind an open window. They run in a child process, so that the window only draws."""

import math
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from sidecut.errors import SidecutError
from sidecut.library import backups, folders, settings, sounds, taggings, tracks
from sidecut.library.database import Library
from sidecut.sound import analysis, tagger
from sidecut.work import services, smart_playlists
from sidecut.work.ingest import analysing, heard_words, scanning, training, word_vectors
from sidecut.work.ingest.file_pool import PassedOverError
from sidecut.work.lookup import artists
from sidecut.work.process.children import Child
from sidecut.work.process.progress import Progress, Stage, Status
from sidecut.work.process.scheduler import Interrupted, Job, Scheduler
from sidecut.work.process.watcher import FolderWatcher
from sidecut.work.recommend import generations
from sidecut.work.recommend.results import Ranking
from sidecut.work.sync.background import Syncer

_REPORT_EVERY = 0.25  # seconds
_RESCAN_SECONDS = 1_800.0  # network shares tell of no changes
_OFFLINE_SECONDS = 120.0
_FAILED_LOOKUP_SECONDS = 3_600.0
_DEVICE_SECONDS = 3.0
_FIRST_ROUND, _LARGEST_ROUND = 150, 3_000  # tracks
_FIT_SPACING = 30  # while songs keep changing, times as long as fitting them takes


class Pipeline:
    def __init__(self, path: Path, *, report: Callable[[str, Status], None]) -> None:
        self._report = report
        self._has_stalled_drive = self._has_failed_lookups = False
        syncer = Syncer(
            lambda destination, should_stop: self._progress(
                "sync", "sync", should_stop, subject=destination.id
            ),
            lambda: self._scheduler.make_due("sync"),
        )
        jobs = {
            "scan": Job(self._scan, {"folders", "settings"}, period=self._scan_period),
            "analysis": Job(self._analyse, {"tracks", "problems"}, waits_for=("scan",), can_pause=True),
            "tagging": Job(
                self._tag,
                {"sounds", "problems", "tracks", "feedback", "settings"},
                waits_for=("scan", "analysis"),
                can_pause=True,
            ),
            "lookups": Job(
                self._look_up,
                {"tracks", "namesakes", "settings"},
                period=lambda _: _FAILED_LOOKUP_SECONDS if self._has_failed_lookups else math.inf,
                waits_for=("scan",),
                can_pause=True,
            ),
            "word vectors": Job(
                self._train_word_vectors,
                {"tracks", "terms", "lookups"},
                waits_for=("scan", "lookups"),
                can_pause=True,
            ),
            "fits": Job(
                generations.renew,
                {*generations.TOPICS, "fits"},
                waits_for=("scan", "analysis", "tagging", "lookups", "word vectors"),
                patience=lambda library: (
                    10 + _FIT_SPACING * tracks.count(library) / generations.SONGS_A_SECOND
                ),
            ),
            "backups": Job(backups.keep_up, {*backups.TOPICS, "plays"}, rest=30),
            "smart playlists": Job(
                _refresh_smart_playlists,
                {*smart_playlists.TOPICS, "fits"},
                period=lambda _: _RESCAN_SECONDS,
                rest=1,
                waits_for=("scan", "analysis", "tagging", "fits"),
            ),
            "sync": Job(
                syncer.sync,
                {"playlists", "smart", "tracks", "destinations"},
                period=lambda _: _RESCAN_SECONDS,
                rest=2,
            ),
            "devices": Job(
                syncer.watch,
                {"destinations", "offers"},
                period=lambda _: _DEVICE_SECONDS if syncer.is_watching else math.inf,
            ),
        }
        self._scheduler = Scheduler(path, jobs, report)
        self._watcher = FolderWatcher(lambda: self._scheduler.make_due("scan"))
        self._scheduler.start()

    def pause(self, paused: bool) -> None:
        self._scheduler.paused = paused

    def close(self) -> None:
        self._scheduler.stop()
        self._watcher.close()

    def _scan(self, library: Library) -> None:
        self._watcher.follow(folders.drives(library))
        counts = scanning.scan(library, progress=self._progress("scan", "scan", lambda: False))
        self._watcher.follow(folders.drives(library))
        self._has_stalled_drive = counts["not_answering"] > 0
        if self._has_stalled_drive and not counts["offline"]:  # offline songs have a notice of their own
            raise SidecutError("A music folder does not answer. Sidecut keeps trying.")

    def _scan_period(self, library: Library) -> float:
        is_partial = self._has_stalled_drive or tracks.any_offline(library)
        return _OFFLINE_SECONDS if is_partial else _RESCAN_SECONDS

    def _analyse(self, library: Library) -> None:
        """In growing rounds, each followed by training, so that suggestions improve meanwhile."""
        tried: set[int] = set()
        error = None
        while True:
            waiting = [track_id for track_id in analysing.waiting(library) if track_id not in tried]
            done = sounds.count_analysed(library, analysis.VERSION)
            tried.update(some := waiting[: _round_size(done)])
            progress = self._progress("analysis", "analyse", self._is_paused, (done, done + len(waiting)))
            try:
                analysing.analyse(library, some, progress=progress)
            except PassedOverError as passed_over:
                error = passed_over
            if training.due(library).track_ids:
                self._in_child("analysis", _learn_sound, library)
            if some == waiting:
                break
        if error:
            raise error

    def _tag(self, library: Library) -> None:
        """In growing rounds, each followed by choosing the words."""
        heard_words.update(library)
        waiting, done = analysing.untagged(library), taggings.count(library, tagger.VERSION)
        total = done + len(waiting)
        while some := waiting[: _round_size(done)]:
            progress = self._progress("tagging", "tag", self._is_paused, (done, total))
            try:
                analysing.tag(library, some, progress=progress)
            finally:
                heard_words.update(library)
            waiting, done = waiting[len(some) :], done + len(some)

    def _train_word_vectors(self, library: Library) -> None:
        if word_vectors.is_stale(library):
            self._in_child("word vectors", _learn_words, library)

    def _in_child(self, job: str, train: Callable[..., None], library: Library) -> None:
        """The memory of PyTorch and gensim goes when the child does."""
        self._report(job, Status("learn"))
        with Child(train, library.path, progress=self._progress(job, "learn", self._is_paused)) as child:
            child.receive()

    def _look_up(self, library: Library) -> None:
        artists.apply_stored(library)
        chosen = settings.load(library)
        self._has_failed_lookups = False
        if chosen.online:
            from sidecut.work.lookup.fetching import fetch

            def should_stop() -> bool:  # asked before every request, so taking back a yes holds at once
                return self._is_paused() or settings.load(library) != chosen

            counts = fetch(library, progress=self._progress("lookups", "fetch", should_stop))
            self._has_failed_lookups = counts["failed"] > 0

    def _is_paused(self) -> bool:
        return self._scheduler.paused

    def _progress(
        self,
        job: str,
        stage: Stage,
        should_stop: Callable[[], bool],
        whole: tuple[int, int] | None = None,
        subject: int | None = None,
    ) -> Progress:
        """For one round of longer work, `whole` is what was done before it, and all that there is to do."""
        started = time.monotonic()
        reported = -math.inf

        def progress(done: int, total: int) -> None:
            nonlocal reported
            if should_stop():
                raise Interrupted
            if (now := time.monotonic()) - reported > _REPORT_EVERY:
                reported = now
                before, total = whole or (0, total)
                left = (total - before - done) * (now - started) / done if total and done > 10 else None
                self._report(job, Status(stage, before + done, total, left, subject=subject))

        return progress


def _round_size(done: int) -> int:
    return min(max(_FIRST_ROUND, done), _LARGEST_ROUND)


def _refresh_smart_playlists(library: Library) -> None:
    """The song space is loaded in a child, whose memory goes with it."""
    children: list[Child] = []
    outdated = generations.outdated(library)

    def rank(words: str) -> Ranking:
        if not children:
            child = Child(services.recommender, library.path, allow_outdated=bool(outdated))
            children.append(stack.enter_context(child))
            children[0].receive()
        ranking: Ranking = children[0].call("rank", words)
        return ranking

    with ExitStack() as stack:
        smart_playlists.refresh(library, rank, outdated=outdated)
        for child in children:
            child.call("keep")


def _learn_sound(path: Path, *, progress: Progress) -> None:
    with Library(path) as library:
        training.learn_sound(library, progress=progress)


def _learn_words(path: Path, *, progress: Progress) -> None:
    with Library(path) as library:
        progress(0, 0)
        word_vectors.learn(library)
