"""The commands that list what the library holds."""

import typer

from sidecut.cli.context import opened
from sidecut.cli.terminal import Json, show
from sidecut.library import playlists as stored_playlists
from sidecut.library import problems as stored_problems
from sidecut.library import tracks as stored_tracks
from sidecut.phrases import clock


def tracks(context: typer.Context, as_json: Json = False) -> None:
    """List the tracks."""
    every = stored_tracks.every(opened(context))
    result = [
        {
            "path": track.path,
            "title": track.name,
            "artist": track.artist,
            "album": track.album,
            "genres": track.genres,
            "year": track.year,
            "duration": track.duration,
            "state": track.state,
            "features": track.descriptors,
            "terms": track.terms,
            "plays": track.plays,
            "rating": track.rating,
            "added": track.added,
            "error": track.error,
        }
        for track in (every if as_json else ())
    ]
    rows = ((t.name, t.artist, t.album, t.year, clock(t.duration), t.state, t.path) for t in every)
    show(result, as_json, ("Title", "Artist", "Album", "Year", "Time", "State", "Path"), rows)


def playlists(context: typer.Context, as_json: Json = False) -> None:
    """List the playlists."""
    library = opened(context)
    with library.snapshot():
        songs = {
            playlist: [entry.track_id for entry in stored_playlists.entries(library, playlist.id)]
            for playlist in stored_playlists.every(library)
        }
        known = stored_tracks.by_id(library, {i for ids in songs.values() for i in ids if i and as_json})
    result = [
        {"name": playlist.name, "folder": playlist.folder, "tracks": [i and known[i].path for i in ids]}
        for playlist, ids in (songs.items() if as_json else ())
    ]
    rows = ((playlist.name, len(ids), ids.count(None), playlist.folder) for playlist, ids in songs.items())
    show(result, as_json, ("Name", "Songs", "Unmatched", "Folder"), rows)


def problems(context: typer.Context, as_json: Json = False) -> None:
    """List the files that could not be read or analysed, each with the reason."""
    found = stored_problems.every(opened(context)).items()
    result = [{"path": path, "reason": reason} for path, reason in found]
    show(result, as_json, ("Reason", "Path"), ((reason, path) for path, reason in found))
