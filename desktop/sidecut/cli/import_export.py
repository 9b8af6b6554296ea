"""The commands that take playlists in and out."""

from pathlib import Path
from typing import Annotated

import typer

from sidecut.cli.context import back_up, opened, scan_if_moved, up_to_date
from sidecut.cli.export_options import with_export_options
from sidecut.cli.terminal import Json, progress_bar, say, show
from sidecut.errors import SidecutError
from sidecut.library import playlists
from sidecut.library.destinations import Options
from sidecut.library.edits import editing


def import_(
    context: typer.Context,
    files: Annotated[list[Path], typer.Argument(metavar="FILE")],
    as_json: Json = False,
) -> None:
    """Import playlists from other players and services: M3U, CSV, XML, JSON and more."""
    from sidecut.exchange import importing

    library = opened(context, create=True)
    prepared = importing.prepare(library, files)
    if prepared.errors and not prepared.playlists and not prepared.histories:
        raise SidecutError("; ".join(prepared.errors))
    for error in prepared.errors:
        say(error)
    with editing(library, "Import") as edit:
        reports = importing.store(edit, prepared)
    back_up(library)
    result = [
        {
            "name": playlist.name,
            "matched": matched,
            "unmatched": len(unmatched),
            "unmatched_entries": [reference.location or reference.label for reference in unmatched],
        }
        for playlist, matched, unmatched in reports
    ]
    for playlist, _, unmatched in () if as_json else reports:
        for reference in unmatched:
            say(f"{playlist.name}: no match for {reference.label}")
    show(result, as_json, ("Playlist", "Matched", "Unmatched"), (list(row.values())[:3] for row in result))


@with_export_options
def export(
    context: typer.Context,
    to: Annotated[Path, typer.Option(metavar="FOLDER", help="Where to write.")],
    names: Annotated[list[str] | None, typer.Argument(metavar="PLAYLIST")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Export every playlist.")] = False,
    as_json: Json = False,
    *,
    options: Options,
) -> None:
    """Write each playlist as NAME.m3u8."""
    from sidecut.work.sync import exports

    if everything == bool(names):
        raise typer.BadParameter("name some playlists, or give --all")
    library = up_to_date(context)
    chosen = (
        playlists.every(library) if everything else [playlists.named(library, name) for name in names or ()]
    )
    scan_if_moved(context, library, chosen)
    try:
        with progress_bar("Copying") as progress:
            written = exports.export(library, [each.id for each in chosen], to, options, progress=progress)
    except exports.InTheWayError as error:
        raise SidecutError(f"{error}; give --overwrite to replace it") from None
    for file in written:
        for line in file.left_out:
            say(f"{file.playlist.name}: left out {line}")
    paths = [str(file.path) for file in written]
    show(paths, as_json, (), zip(paths))
