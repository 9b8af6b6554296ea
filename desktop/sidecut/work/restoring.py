"""Bringing one playlist back from a backup: `prepare` finds its songs of today, and `store` edits."""

from pathlib import Path
from typing import NamedTuple

from sidecut.library import backups, files, folders, playlists, tracks
from sidecut.library.database import Library
from sidecut.library.edits import Edit
from sidecut.library.files import Identity
from sidecut.library.playlists import Entry, Playlist
from sidecut.scan import identity
from sidecut.scan.drives import Drives


class Restored(NamedTuple):
    playlist: Playlist
    entries: list[Entry]


def prepare(library: Library, backup: Path, name: str) -> Restored:
    """A song that the library does not have becomes a forgotten track, so it is known if its file comes."""
    with backups.opened(backup) as then, library.scan_lock():
        playlist = playlists.named(then, name)
        entries = playlists.entries(then, playlist.id)
        old_ids = [track_id or (reference and reference.forgotten_id) for track_id, reference in entries]
        uids = tracks.uids(then, filter(None, old_ids))
        today = {id_: id_ for id_, uid in tracks.uids(library, uids).items() if uid == uids[id_]}
        today |= _recognised(library, files.identities(then, uids.keys() - today.keys()))
        for old_id in sorted(uids.keys() - today.keys()):
            today[old_id] = files.add_forgotten(library, files.stored_row(then, old_id))
    pairs = zip(old_ids, entries, strict=True)
    return Restored(playlist, [Entry(today[old_id]) if old_id else entry for old_id, entry in pairs])


def store(edit: Edit, restored: Restored) -> Playlist:
    """Add the playlist, beside any that has its name now."""
    return playlists.create_like(edit, *restored)


def _recognised(library: Library, old: dict[int, Identity]) -> dict[int, int]:
    """Today's id for each old track that is there under another, as in a library that was built anew."""
    nearby = files.lasting_about(library, (track.duration for track in old.values()), identity.SAME_LENGTH)
    found = identity.find_among(old, files.identities(library, nearby), Drives(folders.drives(library)))
    return {old_id: match.track_id for old_id, match in found.items()}
