"""The commands that list what the library holds."""

from typing import Annotated

import typer

from sidecut.cli.context import opened, up_to_date
from sidecut.cli.terminal import Json, show
from sidecut.library import playlists as stored_playlists
from sidecut.library import problems as stored_problems
from sidecut.library import tracks as stored_tracks
from sidecut.phrases import clock


def tracks(context: typer.Context, as_json: Json = False) -> None:
    """List the tracks."""
    from sidecut.library import taggings

    every = stored_tracks.every(library := opened(context))
    heard = taggings.words(library, [track.id for track in every if as_json])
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
            "features": track.descriptors if track.descriptor_json else None,
            "bpm": track.descriptors.get("tempo"),
            "key": track.descriptors.get("key"),
            "gain": track.gain,
            "terms": track.terms,
            "sound_terms": [t for t in heard[track.id] if t in track.terms] if track.id in heard else None,
            "plays": track.plays,
            "rating": track.rating,
            "added": track.added,
            "last_played": track.last_played,
            "error": track.error,
        }
        for track in (every if as_json else ())
    ]
    rows = ((t.name, t.artist, t.album, t.year, clock(t.duration), t.state, t.path) for t in every)
    show(result, as_json, ("Title", "Artist", "Album", "Year", "Time", "State", "Path"), rows)


def playlists(context: typer.Context, as_json: Json = False) -> None:
    """List the playlists."""
    library = up_to_date(context)
    with library.snapshot():
        songs = {
            playlist: [entry.track_id for entry in stored_playlists.entries(library, playlist.id)]
            for playlist in stored_playlists.every(library)
        }
        known = stored_tracks.by_id(library, {i for ids in songs.values() for i in ids if i and as_json})
    result = [
        {
            "name": playlist.name,
            "folder": playlist.folder,
            "rule": playlist.rule or None,
            "conditions": playlist.conditions or None,
            "apart": bool(playlist.apart),
            "tracks": [i and known[i].path for i in ids],
        }
        for playlist, ids in (songs.items() if as_json else ())
    ]
    rows = (
        (playlist.name, len(ids), ids.count(None), playlist.folder, playlist.rule)
        for playlist, ids in songs.items()
    )
    show(result, as_json, ("Name", "Songs", "Unmatched", "Folder", "Rule"), rows)


def problems(context: typer.Context, as_json: Json = False) -> None:
    """List what could not be read or analysed, was skipped, or is an album in one file, with the reason."""
    found = stored_problems.every(opened(context)).items()
    result = [{"path": path, "reason": reason} for path, reason in found]
    show(result, as_json, ("Reason", "Path"), ((reason, path) for path, reason in found))


def unmatched(
    context: typer.Context,
    names: Annotated[list[str] | None, typer.Argument(metavar="PLAYLIST")] = None,
    as_json: Json = False,
) -> None:
    """List the songs that these playlists, or any, name and the library lacks."""
    from sidecut.exchange.song_lists import to_get

    library = opened(context)
    chosen = [stored_playlists.named(library, name) for name in names or ()] or stored_playlists.every(
        library
    )
    lines = to_get(library, (playlist.id for playlist in chosen))
    show(lines, as_json, (), zip(lines))
