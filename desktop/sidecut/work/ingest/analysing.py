"""Analysis: hand each waiting track to a worker, and store what it heard or why it could not."""

import os
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import islice

from sidecut.errors import SidecutError
from sidecut.library import files, settings, sounds
from sidecut.library.database import Library
from sidecut.library.sounds import StoredAnalysis
from sidecut.sound import analysis
from sidecut.work.ingest.filter_banks import filter_banks
from sidecut.work.process import children
from sidecut.work.process.children import Child, CrashError, Overdue
from sidecut.work.process.progress import Progress, unwatched

TRACK_SECONDS = 60.0

_ANALYSER = "sidecut.work.ingest.analyser:Analyser"
_STORE_EVERY = 1.0  # seconds of work that quitting can lose
_MOST_MISSES = 3  # files out of reach in a row, after which their whole music folder is taken to be


def analyse(
    library: Library, *, workers: int = 0, most: int | None = None, progress: Progress = unwatched
) -> dict[str, int]:
    """Analyse the tracks that lack features, or the `most` that are first in the queue."""
    waiting = sounds.waiting(library, analysis.VERSION)
    ids = {os.fsdecode(path): track_id for track_id, path in islice(waiting.items(), most)}
    counts = Counter(analysed=0, failed=0, offline=0)
    if not ids:
        return counts
    patience = _Patience(library)
    outcomes = children.each(
        partial(Child, _ANALYSER, filter_banks()),
        "hear",
        patience.worth_trying(ids),
        workers=workers or settings.load(library).workers or children.default_workers(),
        timeout=TRACK_SECONDS,
    )
    unsaved: dict[int, StoredAnalysis | str] = {}
    saved_at = time.monotonic()
    progress(0, len(waiting))
    try:
        with closing(outcomes):
            for path, outcome in outcomes:
                verdict = _verdict(outcome)
                # A file that is simply gone costs no wait, and says nothing of the others.
                patience.note(path, stalled=verdict is None and not isinstance(outcome, FileNotFoundError))
                if verdict is None:
                    patience.lost.append(path)
                else:
                    unsaved[ids[path]] = verdict
                    counts["failed" if isinstance(verdict, str) else "analysed"] += 1
                if time.monotonic() - saved_at > _STORE_EVERY:
                    sounds.store(library, unsaved, analysis.VERSION)
                    unsaved, saved_at = {}, time.monotonic()
                progress(counts.total() + len(patience.lost), len(waiting))
    finally:
        sounds.store(library, unsaved, analysis.VERSION)
        files.set_state(library, [ids[path] for path in patience.lost], "offline")
    return {**counts, "offline": len(patience.lost)}


def _verdict(outcome: object) -> StoredAnalysis | str | None:
    """The analysis, or why the file has none, or None if it was out of reach and is to be tried again."""
    match outcome:
        case Overdue(busy):
            return f"Decoding did not finish within {TRACK_SECONDS:.0f} seconds" if busy else None
        case tuple():
            return StoredAnalysis._make(outcome)
        case CrashError():
            return "The decoder crashed on this file"
        case PermissionError():
            return "There is no permission to read this file"
        case OSError():
            return None
        case SidecutError():
            return str(outcome)
    return f"The analysis failed ({outcome})"


class _Patience:
    """Gives up on a music folder that has stopped answering, instead of waiting on each of its tracks."""

    def __init__(self, library: Library) -> None:
        self.lost: list[str] = []
        self._misses = {os.path.join(os.fsdecode(root), ""): 0 for root in files.roots(library).values()}

    def worth_trying(self, paths: Iterable[str]) -> Iterator[str]:
        for path in paths:
            if any(misses >= _MOST_MISSES and path.startswith(root) for root, misses in self._misses.items()):
                self.lost.append(path)
            else:
                yield path

    def note(self, path: str, *, stalled: bool) -> None:
        for root in filter(path.startswith, self._misses):
            self._misses[root] = self._misses[root] + 1 if stalled else 0
