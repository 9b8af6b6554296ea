"""Rolling backups of what cannot be computed again.

A backup is itself a library, with everything that the user made and only the tracks that this refers to.
So restoring all is a copy and a rescan, and the migrations serve old backups too.
"""

import os
import shutil
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from sidecut.errors import SidecutError
from sidecut.library import playlists, settings, tracks
from sidecut.library.database import Library, backup_folder, is_in_use
from sidecut.library.edits import Edit
from sidecut.library.playlists import Entry, Playlist, Reference

_KEEP_LATEST = 3
_KEEP_PERIODS = 6  # of ten minutes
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


def keep_up(library: Library) -> None:
    """Back up, if the user has made anything since the last backup."""
    saved = {}
    for newest in listed(library.path)[:1]:
        with suppress(SidecutError), Library(newest) as backup:
            saved = backup.revisions()
    now = library.revisions()
    if any(now.get(topic) != saved.get(topic) for topic in ("playlists", "opinions")):
        take(library)


def take(library: Library) -> Path:
    target = backup_folder(library.path) / datetime.now().strftime(_NAME)
    partial = target.with_suffix(".partial")
    try:
        with Library(partial) as backup, backup.copying_from(library) as db:
            db.execute("INSERT INTO roots SELECT * FROM live.roots")
            db.execute(f"INSERT INTO tracks SELECT * FROM live.tracks WHERE {_TRACKS_THAT_MATTER}")
            db.execute("DELETE FROM main.sqlite_sequence")
            for table in ("sqlite_sequence", *_KEPT_WHOLE):
                db.execute(f"INSERT INTO main.{table} SELECT * FROM live.{table}")
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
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
    # An id alone proves nothing: the library may have been built anew since.
    now = tracks.by_id(edit.library, were)
    entry_for = {}
    for id_, was in were.items():
        same = id_ in now and (now[id_].added, now[id_].label) == (was.added, was.label)
        found = id_ if same else tracks.id_at(edit.library, was.path)
        entry_for[id_] = Entry(found, None if found else Reference.to(was))
    content = [entry_for[entry.track_id] if entry.track_id else entry for entry in content]
    return playlists.create(edit, playlist.name, content, folder=playlist.folder, learn=playlist.learn)


def restore_all(path: Path, backup: Path) -> Path:
    """Put a backup in the place of the library. Returns where the old one went."""
    Library(backup).close()
    if is_in_use(path):
        raise SidecutError("The library is open elsewhere; close Sidecut's window and try again")
    aside = backup_folder(path) / datetime.now().strftime("replaced %Y-%m-%d %H.%M.%S.%f.sqlite")
    partial = Path(shutil.copy(backup, aside.with_suffix(".partial")))
    for suffix in ("", "-wal", "-shm"):
        if os.path.exists(f"{path}{suffix}"):
            os.replace(f"{path}{suffix}", f"{aside}{suffix}")
    partial.replace(path)
    with Library(path) as restored:  # a yes in the backup may have been taken back since
        settings.save(restored, replace(settings.load(restored), online=None))
    return aside


def _thin(path: Path) -> None:
    """Keep the latest few, and the last of each recent period and day, so a burst pushes out none."""
    backups = listed(path)
    periods = {taken(backup).timestamp() // 600: backup for backup in reversed(backups)}
    days = {taken(backup).date(): backup for backup in reversed(backups)}
    keep = {*backups[:_KEEP_LATEST], *[*periods.values()][-_KEEP_PERIODS:], *[*days.values()][-_KEEP_DAYS:]}
    for backup in set(backups) - keep:
        backup.unlink(missing_ok=True)
