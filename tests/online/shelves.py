"""Filling a library with tracks that have tags and no files."""

from dataclasses import asdict

from sidecut.library import tracks
from tests import music


def shelve(library, *tags, playlist=None):
    """Add a track for each `files.Tags`, and return their ids. They go into `playlist` if one is named."""
    songs = {f"{number}.flac": asdict(its) for number, its in enumerate(tags, tracks.count(library))}
    ids = music.shelve(library, songs)
    if playlist:
        music.make_playlist(library, playlist, ids)
    return ids


def track(library, track_id):
    return tracks.by_id(library, [track_id])[track_id]
