"""The two passes of analysis. Each hands the waiting tracks to workers, and stores what they find."""

import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from functools import partial
from typing import TypeVar

from sidecut.library import files, folders, settings, sounds, taggings
from sidecut.library.database import Library
from sidecut.scan.drives import Drives
from sidecut.sound import analysis, tagger
from sidecut.work.ingest import analyser, mel_bank, tagger_weights
from sidecut.work.ingest.analyser import Request
from sidecut.work.ingest.file_pool import FilePool
from sidecut.work.ingest.upgrades import retry_after_upgrade
from sidecut.work.process.pool import default_workers
from sidecut.work.process.progress import Progress, unwatched

Result = TypeVar("Result")

_STORE_EVERY = 1.0  # seconds of work that quitting can lose
_TRACKS_A_TAGGER = 150  # loading PyTorch in one more worker costs as much as tagging 20 tracks


def waiting(library: Library) -> list[int]:
    """The tracks that lack features, the most wanted first."""
    retry_after_upgrade(library)
    return sounds.waiting(library, analysis.VERSION)


def analyse(
    library: Library,
    track_ids: Sequence[int] | None = None,
    *,
    workers: int = 0,
    progress: Progress = unwatched,
) -> dict[str, int]:
    """Analyse these tracks, or all that are waiting. One whose file is out of reach goes offline."""
    track_ids = waiting(library) if track_ids is None else track_ids
    if not track_ids:
        return {"analysed": 0, "failed": 0, "offline": 0}
    store = partial(sounds.store, library, version=analysis.VERSION)
    return _run(library, track_ids, analyser.analyse, store, _workers(library, workers), progress)


def untagged(library: Library) -> list[int]:
    """The analysed tracks that the tagger has not heard, the most wanted first."""
    return taggings.waiting(library, tagger.VERSION)


def tag(
    library: Library, track_ids: Sequence[int], *, workers: int = 0, progress: Progress = unwatched
) -> int:
    """Run the tagger on these tracks, and count those that it heard. It may raise `NoWeightsError`."""
    if not track_ids:
        return 0
    weights = tagger_weights.find(settings.load(library).tagger_folder)
    tagger_weights.read(weights)
    store = partial(taggings.store, library, version=tagger.VERSION)
    work = partial(analyser.tag, weights, mel_bank.load())
    workers = min(_workers(library, workers), len(track_ids) // _TRACKS_A_TAGGER + 1)
    return _run(library, track_ids, work, store, workers, progress)["analysed"]


def _workers(library: Library, asked: int) -> int:
    return asked or settings.load(library).workers or default_workers()


def _run(
    library: Library,
    track_ids: Sequence[int],
    work: Callable[[Request], Result],
    store: Callable[[Mapping[int, Result | str]], None],
    workers: int,
    progress: Progress,
) -> dict[str, int]:
    counts = Counter(analysed=0, failed=0, offline=0)
    tracks = files.identities(library, track_ids)
    id_of = {Request(tracks[id_].path, tracks[id_]): id_ for id_ in track_ids if id_ in tracks}
    pool = FilePool(work, Request, Drives(folders.drives(library)), workers)
    unsaved: dict[int, Result | str] = {}
    unreached: list[Request] = []
    saved_at = time.monotonic()
    progress(done := 0, len(id_of))
    try:
        with closing(pool.run(list(id_of))) as batches:
            for request, outcome in (pair for batch in batches for pair in batch):
                if isinstance(outcome, OSError):
                    unreached.append(request)
                elif not isinstance(outcome, Exception):
                    unsaved[id_of[request]] = outcome
                    counts["failed" if isinstance(outcome, str) else "analysed"] += 1
                if time.monotonic() - saved_at > _STORE_EVERY:
                    store(unsaved)
                    unsaved, saved_at = {}, time.monotonic()
                progress(done := done + 1, len(id_of))
    finally:
        store(unsaved)
        counts["offline"] = files.set_offline(
            library, [request.track for request in unreached if request.track]
        )
    pool.raise_if_any_was_passed_over()
    return counts
