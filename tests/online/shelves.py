"""Filling a library with tracks that have tags and no files."""

from sidecut.library import files, playlists, tracks
from sidecut.library.edits import editing


def shelve(library, *tags, playlist=None):
    """Add a track for each `files.Tags`, and return their ids. They go into `playlist` if one is named."""
    files.add_root(library, b"/music")
    (root_id,) = files.roots(library)
    first = tracks.count(library)
    paths = [b"/music/%d.flac" % number for number in range(first, first + len(tags))]
    rows = [
        files.row_for(files.File(path, root_id, 1, 1), its, b"")
        for path, its in zip(paths, tags, strict=True)
    ]
    files.add(library, rows)
    ids = [tracks.id_at(library, path.decode()) for path in paths]
    if playlist:
        with editing(library, "Add") as edit:
            playlists.create(edit, playlist, map(playlists.Entry, ids))
    return ids


def track(library, track_id):
    return tracks.by_id(library, [track_id])[track_id]
