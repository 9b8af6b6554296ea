"""Rolling backups of what cannot be computed again.

A backup is itself a library, with everything that the user made and only the tracks that this refers to.
So restoring all is a copy and a rescan, and the migrations serve old backups too.
"""

import os
import shutil
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

from sidecut.errors import SidecutError
from sidecut.library import playlists, tracks
from sidecut.library.database import Library, backup_folder
from sidecut.library.edits import Edit
from sidecut.library.playlists import Entry, Playlist, Reference

_INTERVAL = timedelta(minutes=10)
_KEEP_LATEST = 6
_KEEP_DAYS = 14
_NAME = "%Y-%m-%d %H.%M.%S.%f.db"
_KEPT_WHOLE = (
    *("playlists", "entries", "dismissals", "imports", "exports", "playlist_files", "exclusions"),
    *("term_edits", "namesakes", "settings", "revisions"),
)
_TRACKS_THAT_MATTER = """
    plays OR rating OR id IN (
        SELECT track_id FROM live.entries UNION SELECT track_id FROM live.dismissals
        UNION SELECT track_id FROM live.term_edits
        UNION SELECT CAST(value AS INTEGER) FROM live.exclusions WHERE kind = 'track'
    )"""


def listed(path: Path) -> list[Path]:
    """The backups of the library at `path`, newest first."""
    return sorted(backup_folder(path).glob("????-??-?? ??.??.??.*.db"), reverse=True)


def taken(backup: Path) -> datetime:
    return datetime.strptime(backup.name, _NAME)


def keep_up(library: Library) -> float | None:
    """Back up what the user has made since the last backup, or return the seconds until that is due.

    Backups are spaced out, so that a burst of mistakes does not push out every good one.
    """
    saved, wait = {}, timedelta()
    for newest in listed(library.path)[:1]:
        with suppress(SidecutError), Library(newest) as backup:
            saved = backup.revisions()
        if "playlists" in saved:
            wait = taken(newest) + _INTERVAL - datetime.now()
    now = library.revisions()
    if all(now.get(topic) == saved.get(topic) for topic in ("playlists", "opinions")):
        return None
    if timedelta() < wait <= _INTERVAL:
        return wait.total_seconds()
    take(library)
    return None


def take(library: Library) -> Path:
    target = backup_folder(library.path) / datetime.now().strftime(_NAME)
    partial = target.with_suffix(".partial")
    with Library(partial) as backup:
        backup.read("ATTACH ? AS live", [os.fsencode(library.path)])
        with backup.snapshot():  # unlike `writing`, this takes no lock on the live library
            backup.read("INSERT INTO roots SELECT * FROM live.roots")
            backup.read(f"INSERT INTO tracks SELECT * FROM live.tracks WHERE {_TRACKS_THAT_MATTER}")
            backup.read("DELETE FROM main.sqlite_sequence")
            for table in ("sqlite_sequence", *_KEPT_WHOLE):
                backup.read(f"INSERT INTO main.{table} SELECT * FROM live.{table}")
    partial.replace(target)
    _thin(library.path)
    return target


def contents(backup: Path) -> list[tuple[Playlist, int]]:
    """A backup's playlists, each with its number of songs."""
    with Library(backup) as library:
        sizes = playlists.sizes(library)
        return [(playlist, sizes[playlist.id]) for playlist in playlists.every(library)]


def restore_playlist(edit: Edit, backup: Path, name: str) -> Playlist:
    """Bring back one playlist as it was, beside any that has its name now."""
    with Library(backup) as then:
        playlist = playlists.named(then, name)
        content = playlists.entries(then, playlist.id)
        were = tracks.by_id(then, playlists.track_ids(content))
    forgotten = were.keys() - tracks.by_id(edit.library, were).keys()
    content = [
        Entry(None, Reference.to(were[entry.track_id])) if entry.track_id in forgotten else entry
        for entry in content
    ]
    return playlists.create(edit, playlist.name, content, folder=playlist.folder, learn=playlist.learn)


def restore_all(path: Path, backup: Path) -> Path:
    """Put a backup in the place of the library, which must be closed. Returns where the old one went."""
    Library(backup).close()
    aside = backup_folder(path) / datetime.now().strftime("replaced %Y-%m-%d %H.%M.%S.%f.sqlite")
    partial = Path(shutil.copy(backup, aside.with_suffix(".partial")))
    for suffix in ("", "-wal", "-shm"):
        if os.path.exists(f"{path}{suffix}"):
            os.replace(f"{path}{suffix}", f"{aside}{suffix}")
    partial.replace(path)
    return aside


def _thin(path: Path) -> None:
    """Keep the latest few backups, and the last one of each of the latest days that have any."""
    backups = listed(path)
    daily = {taken(backup).date(): backup for backup in reversed(backups)}
    keep = {*backups[:_KEEP_LATEST], *list(daily.values())[-_KEEP_DAYS:]}
    for backup in set(backups) - keep:
        backup.unlink(missing_ok=True)
