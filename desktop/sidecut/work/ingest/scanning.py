"""The scan: walk the music folders, read what is new, and store it. One scan runs at a time."""

from collections.abc import Iterator, Sequence
from contextlib import closing

from sidecut.library import folders, playlists, settings, tracks
from sidecut.library.database import Library
from sidecut.library.files import File, Row
from sidecut.scan import reading
from sidecut.scan.drives import Drives
from sidecut.scan.reconcile import reconcile
from sidecut.scan.walk import walk
from sidecut.work.ingest.file_pool import FilePool
from sidecut.work.ingest.upgrades import retry_after_upgrade
from sidecut.work.lookup import artists
from sidecut.work.process.pool import default_workers
from sidecut.work.process.progress import Progress, unwatched

_BATCH = 200  # files to a transaction: few enough that an edit in the window never waits long


def scan(library: Library, *, progress: Progress = unwatched) -> dict[str, int]:
    """Scan every music folder. While they are being listed, the total given to `progress` is 0."""
    with library.scan_lock(lambda: progress(0, 0)):
        retry_after_upgrade(library)
        drives = Drives(folders.drives(library))
        listing = walk(folders.roots(library), drives, lambda found: progress(found, 0))
        folders.remember_drives(library, listing.mounts)
        pool = FilePool(reading.read, File, drives, settings.load(library).workers or default_workers())

        def read(to_read: Sequence[File]) -> Iterator[Sequence[tuple[File, Row | str | Exception]]]:
            done = 0
            with closing(pool.run(to_read, batch_size=_BATCH)) as batches:
                for batch in batches:
                    yield batch
                    progress(done := done + len(batch), len(to_read))

        counts = reconcile(library, listing, read, drives)
        if counts["added"] or counts["changed"] or counts["moved"]:
            artists.apply_stored(library)
            if playlists.with_unmatched(library):
                from sidecut.exchange.importing import match_late_arrivals  # most scans need no matcher

                match_late_arrivals(library)
    pool.raise_if_any_was_passed_over()
    return {"tracks": tracks.count(library), **counts, "not_answering": len(drives.stalled)}
