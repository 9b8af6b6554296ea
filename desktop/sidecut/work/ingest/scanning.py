"""The scan: walk the music folders, read what is new, and store it. One scan runs at a time."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial

from sidecut.exchange.formats import is_playlist
from sidecut.library import files, folders, playlists, settings, tracks
from sidecut.library.database import Library
from sidecut.library.files import File, Row
from sidecut.scan import code_pages, reading, tags
from sidecut.scan.drives import Drives
from sidecut.scan.reconcile import reconcile
from sidecut.scan.walk import Listing, walk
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
        code_page, workers = _code_page(library), settings.load(library).workers or default_workers()
        drives = Drives(folders.drives(library))
        listing = _list(library, drives, progress)
        folders.remember_drives(library, listing.mounts)
        pool = FilePool(partial(reading.read, code_page), File, drives, workers)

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


def _list(library: Library, drives: Drives, progress: Progress) -> Listing:
    """Songs that the user has worked with are listed even in a folder that is skipped."""
    listing = walk(folders.roots(library), drives, is_playlist, lambda found: progress(found, 0))
    skipped = {
        path: id_ for each in listing.skipped for path, id_ in folders.tracks_in(library, each).items()
    }
    if used := files.with_user_data(library, skipped.values()):
        wanted = {path for path, id_ in skipped.items() if id_ in used} - {
            file.path for file in listing.audio
        }
        listing.audio += walk(sorted(wanted), drives, is_playlist, lambda _: None).audio
    return listing


def _code_page(library: Library) -> str:
    """The one to read old tags in. If that or the reader has changed, every file is read again."""
    version, last = settings.recall(library, "tag reader") or (None, "cp1252")
    # A command that is run with no language, as by cron, must not garble what the window has read.
    code_page: str = settings.load(library).tag_encoding or code_pages.of_the_system() or last
    if (version, last) != (tags.VERSION, code_page):
        with library.writing():
            files.read_again(library)
            settings.remember(library, "tag reader", [tags.VERSION, code_page])
    return code_page
