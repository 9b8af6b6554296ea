"""Analysis: hand each waiting track to a worker, and store its features or why it has none."""

import time
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from functools import partial

from sidecut.library import files, folders, settings, sounds
from sidecut.library.database import Library
from sidecut.library.sounds import StoredAnalysis
from sidecut.scan.drives import Drives
from sidecut.sound import analysis
from sidecut.work.ingest import analyser
from sidecut.work.ingest.analyser import Request
from sidecut.work.ingest.file_pool import FilePool
from sidecut.work.ingest.filter_banks import filter_banks
from sidecut.work.ingest.upgrades import retry_after_upgrade
from sidecut.work.process.pool import default_workers
from sidecut.work.process.progress import Progress, unwatched

_STORE_EVERY = 1.0  # seconds of work that quitting can lose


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
    counts = Counter(analysed=0, failed=0, offline=0)
    if not track_ids:
        return counts
    tracks = files.identities(library, track_ids)
    id_of = {Request(tracks[id_].path, tracks[id_]): id_ for id_ in track_ids if id_ in tracks}
    pool = FilePool(
        partial(analyser.analyse, filter_banks()),
        Request,
        Drives(folders.drives(library)),
        workers or settings.load(library).workers or default_workers(),
    )
    unsaved: dict[int, StoredAnalysis | str] = {}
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
                    sounds.store(library, unsaved, analysis.VERSION)
                    unsaved, saved_at = {}, time.monotonic()
                progress(done := done + 1, len(id_of))
    finally:
        sounds.store(library, unsaved, analysis.VERSION)
        counts["offline"] = files.set_offline(
            library, [request.track for request in unreached if request.track]
        )
    pool.raise_if_any_was_passed_over()
    return counts
