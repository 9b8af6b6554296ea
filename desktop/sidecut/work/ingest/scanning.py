"""The scan: walk the music folders, read what is new, and store it as it comes."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from sidecut.errors import SidecutError, explain
from sidecut.library import backups, files, playlists, settings, tracks
from sidecut.library.database import Library
from sidecut.library.files import File
from sidecut.scan import rows
from sidecut.scan.reconcile import reconcile
from sidecut.scan.rows import Row, Unreadable
from sidecut.scan.walk import walk
from sidecut.work.lookup import artists
from sidecut.work.process import children
from sidecut.work.process.progress import Progress, unwatched

_BATCH = 250  # files to a transaction: few enough that an edit in the window never waits long
_WORTH_A_POOL = 2_000  # files; starting the workers takes as long as reading about a thousand
_BATCH_SECONDS = 600


def add_folders(library: Library, folders: Iterable[Path]) -> None:
    for path in [existing_folder(folder) for folder in folders]:
        files.add_root(library, path)


def existing_folder(folder: Path) -> bytes:
    if not folder.is_dir():
        raise SidecutError(f"{folder} is not a folder")
    return os.fsencode(os.path.abspath(folder))


def scan(library: Library, *, progress: Progress = unwatched) -> dict[str, int]:
    """Scan every music folder. While they are being listed, the total given to `progress` is 0."""
    listing = walk(files.roots(library), lambda found: progress(found, 0))
    workers = settings.load(library).workers or children.default_workers()
    counts = reconcile(library, listing, partial(_read, workers=workers, progress=progress))
    if counts["added"] or counts["changed"] or counts["moved"]:
        artists.apply_stored(library)
        _match_unmatched(library)
    return {"tracks": tracks.count(library), **counts}


def relink(library: Library, root_id: int, folder: Path) -> None:
    old, new = files.roots(library)[root_id], existing_folder(folder)
    paths = [track.raw_path for track in tracks.by_id(library, files.in_root(library, root_id)).values()]
    if paths and not any(os.path.exists(os.path.join(new, os.path.relpath(path, old))) for path in paths):
        raise SidecutError(
            f"None of those songs is in {folder}. If their names changed too, add that folder."
        )
    files.relink_root(library, root_id, new)


def forget(library: Library, track_ids: Sequence[int], *, root_id: int | None = None) -> None:
    backups.take(library)
    files.forget(library, track_ids, root_id=root_id)
    _match_unmatched(library)


def _match_unmatched(library: Library) -> None:
    if playlists.with_unmatched(library):
        from sidecut.exchange.importing import match_late_arrivals  # most scans need no matcher

        match_late_arrivals(library)


def _read(to_read: Sequence[File], *, workers: int, progress: Progress) -> Iterator[list[Row | Unreadable]]:
    size = _BATCH if len(to_read) >= _WORTH_A_POOL else _BATCH // 5
    batches = [to_read[start : start + size] for start in range(0, len(to_read), size)]
    done = 0
    for results in _in_pool(batches, workers) if size == _BATCH else map(rows.read, batches):
        yield results
        done += len(results)
        progress(done, len(to_read))


def _in_pool(batches: list[Sequence[File]], workers: int) -> Iterator[list[Row | Unreadable]]:
    """Results in the order of the batches, so that tracks get their ids in the order of their paths."""
    start = partial(children.Child, rows.__name__)
    early = {}
    due = (batch[0] for batch in batches)
    awaited = next(due)
    for batch, outcome in children.each(start, "read", batches, workers=workers, timeout=_BATCH_SECONDS):
        if not isinstance(outcome, list):
            reason = explain(outcome) if isinstance(outcome, Exception) else "The folder stopped answering"
            outcome = [Unreadable.for_now(file, reason) for file in batch]
        early[batch[0]] = outcome
        while awaited in early:
            yield early.pop(awaited)
            awaited = next(due, awaited)
