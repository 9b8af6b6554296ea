"""Rolling backups of what cannot be computed again.

A backup is itself a library, with everything that the user made and only the tracks that this refers to.
So restoring all is a copy and a rescan, and the migrations serve old backups too.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from sidecut.errors import SidecutError
from sidecut.library import destinations, playlists, settings, topics
from sidecut.library.database import WITHOUT_SECRETS, DamagedLibraryError, Library, backup_folder, is_in_use
from sidecut.library.playlists import Playlist
from sidecut.library.topics import Topic
from sidecut.library.tracks import HAS_USER_DATA, REFERRING_TABLES

#: A change in any of these is worth a backup. Plays alone are worth one a day.
TOPICS: frozenset[Topic] = frozenset({"playlists", "feedback", "namesakes", "destinations"})

_KEEP_LATEST = 3
_KEEP_PERIODS = 6  # of ten minutes
_KEEP_DAYS = 14
_NAME = "%Y-%m-%d %H.%M.%S.%f.db"
_KEPT_WHOLE = (
    *("roots", "playlists", "merge_bases", "exports", "playlist_files", "exclusions", "namesakes"),
    *("destinations", "copies", "import_stamps", "halves", "revisions", "sqlite_sequence"),
)


def listed(path: Path) -> list[Path]:
    """The backups of the library at `path`, newest first. Other files in their folder are ignored."""
    times = {}
    for file in filter(Path.is_file, backup_folder(path).glob("*.db")):
        with suppress(ValueError):
            times[file] = taken(file)
    return sorted(times, key=times.__getitem__, reverse=True)


def taken(backup: Path) -> datetime:
    return datetime.strptime(backup.name, _NAME)


@contextmanager
def opened(backup: Path) -> Iterator[Library]:
    """A checked copy of a backup, in today's format. The backup itself is never changed."""
    with TemporaryDirectory() as scratch, ExitStack() as stack:
        is_sound = False
        with suppress(DamagedLibraryError):
            library = stack.enter_context(Library(shutil.copyfile(backup, Path(scratch, "backup.db"))))
            is_sound = bool(library.revisions()) and library.value("PRAGMA integrity_check") == "ok"
        if not is_sound:
            raise SidecutError(
                f"The backup of {taken(backup):%Y-%m-%d %H:%M} is damaged or empty; try another"
            )
        yield library


def newest_sound(path: Path) -> Path | None:
    for backup in listed(path):
        with suppress(SidecutError, OSError), opened(backup):
            return backup
    return None


def keep_up(library: Library) -> None:
    """Back up, if the user has made anything since the last backup."""
    saved: topics.Revisions = {}
    is_recent = False
    for newest in listed(library.path)[:1]:
        with suppress(SidecutError, OSError), opened(newest) as backup:
            saved, is_recent = backup.revisions(), datetime.now() - taken(newest) < timedelta(days=1)
    changed = topics.changed(saved, library.revisions())
    if changed & TOPICS or ("plays" in changed and not is_recent):
        take(library)


def take(library: Library) -> Path:
    target = backup_folder(library.path) / datetime.now().strftime(_NAME)
    partial = target.with_suffix(".partial")
    try:
        with Library(partial) as backup, backup.copying_from(library) as db:
            for table in REFERRING_TABLES:
                db.execute(f"INSERT INTO main.{table} SELECT * FROM live.{table}")
            db.execute(f"INSERT INTO main.tracks SELECT * FROM live.tracks WHERE {HAS_USER_DATA}")
            db.execute(
                """INSERT INTO main.merged_tracks SELECT * FROM live.merged_tracks
                   WHERE track_id IN (SELECT id FROM main.tracks)"""
            )
            db.execute(f"INSERT INTO main.settings SELECT key, {WITHOUT_SECRETS} FROM live.settings")
            db.execute("DELETE FROM main.sqlite_sequence")
            for table in _KEPT_WHOLE:
                db.execute(f"INSERT INTO main.{table} SELECT * FROM live.{table}")
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
    _thin(library.path)
    return target


def contents(backup: Path) -> list[tuple[Playlist, int]]:
    """A backup's playlists, each with its number of songs."""
    with opened(backup) as library:
        sizes = playlists.sizes(library)
        return [(playlist, sizes[playlist.id]) for playlist in playlists.every(library)]


def restore_all(path: Path, backup: Path) -> Path:
    """Put a backup in the place of the library. Returns where the old one went."""
    aside = backup_folder(path) / datetime.now().strftime("replaced %Y-%m-%d %H.%M.%S.%f.sqlite")
    real = Path(os.path.realpath(path))  # a link to the library stays a link
    partial = real.with_name(f"{real.name}.partial")
    with opened(backup) as restored:
        if is_in_use(path):
            raise SidecutError("The library is open elsewhere; close Sidecut's window and try again")
        key = ""
        with suppress(SidecutError), Library(path) as replaced:
            key = settings.load(replaced).lastfm_key
        # A yes to look-ups in the backup may have been taken back since.
        settings.save(restored, replace(settings.load(restored), online=None, lastfm_key=key))
        destinations.forget_merge_bases(restored)
        restored.close()
        shutil.copyfile(restored.path, partial)
    for suffix in ("", "-wal", "-shm"):
        if os.path.exists(f"{real}{suffix}"):
            shutil.move(f"{real}{suffix}", f"{aside}{suffix}")
    partial.replace(real)
    return aside


def _thin(path: Path) -> None:
    """Keep the latest few, and the last of each recent period and day, so a burst pushes out none."""
    backups = listed(path)
    periods = {taken(backup).timestamp() // 600: backup for backup in reversed(backups)}
    days = {taken(backup).date(): backup for backup in reversed(backups)}
    keep = {*backups[:_KEEP_LATEST], *[*periods.values()][-_KEEP_PERIODS:], *[*days.values()][-_KEEP_DAYS:]}
    for backup in set(backups) - keep:
        backup.unlink(missing_ok=True)
