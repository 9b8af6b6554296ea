"""The commands that take playlists in and out."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from sidecut.cli.context import back_up, opened
from sidecut.cli.terminal import Json, progress_bar, say, show
from sidecut.errors import SidecutError
from sidecut.library import playlists
from sidecut.library.edits import editing
from sidecut.phrases import counted, megabytes


def _flag(name: str, help: str) -> Any:
    return typer.Option(name, help=help)


def import_(
    context: typer.Context,
    files: Annotated[list[Path], typer.Argument(metavar="FILE...")],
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


def export(
    context: typer.Context,
    to: Annotated[Path, typer.Option(metavar="FOLDER", help="Where to write.")],
    names: Annotated[list[str] | None, typer.Argument(metavar="[PLAYLIST]...")] = None,
    everything: Annotated[bool, _flag("--all", "Export every playlist.")] = False,
    preset: Annotated[str, typer.Option(help="computer, car, windows or server.")] = "computer",
    root: Annotated[str, typer.Option(help="The music folder's path on the server.")] = "",
    m3u: Annotated[bool, _flag("--m3u", "Name the files .m3u.")] = False,
    bom: Annotated[bool, _flag("--bom", "Start with a byte order mark.")] = False,
    crlf: Annotated[bool, _flag("--crlf", "End lines as Windows does.")] = False,
    backslashes: Annotated[bool, _flag("--backslashes", "Write \\ between folders.")] = False,
    absolute: Annotated[bool, _flag("--absolute", "Write whole paths.")] = False,
    copy: Annotated[bool, _flag("--copy", "Copy the songs too, as for a USB stick.")] = False,
    mp3: Annotated[bool, _flag("--mp3", "Copy the songs, converting other formats to MP3.")] = False,
    overwrite: Annotated[
        bool, _flag("--overwrite", "Replace playlist files that are not Sidecut's.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Write each playlist as NAME.m3u8."""
    from sidecut.exchange import exporting, styles

    if everything == bool(names):
        raise typer.BadParameter("name some playlists, or give --all")
    library = opened(context)
    chosen = (
        playlists.every(library) if everything else [playlists.named(library, name) for name in names or ()]
    )
    asked: dict[str, Any] = {"bom": bom, "crlf": crlf, "backslashes": backslashes, "absolute": absolute}
    asked |= {"root": root, "suffix": m3u and ".m3u"}
    style = replace(styles.preset(preset, root=root), **{key: value for key, value in asked.items() if value})
    plan = exporting.plan(library, [each.id for each in chosen], to, style, copy=copy or mp3, as_mp3=mp3)
    if plan.conflicts and not overwrite:
        raise SidecutError(f"{plan.objection}; give --overwrite to replace it")
    if plan.copies:
        say(f"Copying {counted(len(plan.copies), 'song')}, {megabytes(plan.bytes_to_copy)}")
    with progress_bar("Copying") as progress:
        written = exporting.write(library, plan, overwrite=overwrite, progress=progress)
    for file in written:
        for line in file.left_out:
            say(f"{file.playlist.name}: left out {line}")
    paths = [str(file.path) for file in written]
    show(paths, as_json, (), zip(paths))
