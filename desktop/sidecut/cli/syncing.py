"""The commands that keep destinations in step with the playlists."""

import gc
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import typer

from sidecut.cli.context import back_up, opened, scan_if_moved, up_to_date
from sidecut.cli.export_options import has_export_options, with_export_options
from sidecut.cli.terminal import Json, progress_bar, say, show
from sidecut.errors import SidecutError
from sidecut.library import destinations, playlists
from sidecut.library.database import Library
from sidecut.library.destinations import Destination, Options
from sidecut.library.edits import editing


@with_export_options
def destination(
    context: typer.Context,
    name: Annotated[str | None, typer.Argument(metavar="NAME")] = None,
    to: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Its folder.")] = None,
    playlist: Annotated[
        list[str] | None, typer.Option(help="One that goes there; all if none is named.")
    ] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Forget it. Its files stay.")] = False,
    as_json: Json = False,
    *,
    options: Options,
) -> None:
    """Save a folder or device that `sync` keeps up to date. With no name, list them.

    Saved again with no export option, it keeps those that it has.
    """
    from sidecut.work.sync import devices

    if (to is not None and (name is None or remove)) or (remove and name is None):
        raise typer.BadParameter("give a name, and either --to or --remove")
    if to is None and (playlist or options != Options() or (name is not None and not remove)):
        raise typer.BadParameter("give a name and --to, with all the options that it is to have")
    library = opened(context)
    if name is not None:
        if to is None:
            destinations.remove(library, destinations.named(library, name).id)
        else:
            ids = [playlists.named(library, each).id for each in playlist] if playlist else None
            if earlier := destinations.find(library, name):
                if not has_export_options(context):
                    has_moved = Path(os.path.abspath(to)) != earlier.folder
                    options, ids = earlier.options, ids or (earlier.playlist_ids if has_moved else None)
                elif earlier.options.copy and not options.copy:
                    say("Without --copy, the next sync removes the songs that Sidecut has copied there")
            devices.save(library, earlier, name, to, options, ids)
        back_up(library)
    every = destinations.every(library)
    result = [
        {
            "name": each.name,
            "folder": str(each.folder),
            "playlists": None
            if each.playlist_ids is None
            else [p.name for p in destinations.playlists_of(library, each)],
            "options": asdict(each.options),
            "state": each.status.state if devices.is_there(each) else "absent",
        }
        for each in every
    ]
    rows = [
        (
            each.name,
            "all" if each.playlist_ids is None else len(row["playlists"] or ()),
            row["state"],
            each.folder,
        )
        for each, row in zip(every, result, strict=True)
    ]
    show(result, as_json, ("Destination", "Playlists", "State", "Folder"), rows)


def sync(
    context: typer.Context,
    names: Annotated[list[str] | None, typer.Argument(metavar="NAME")] = None,
    keep: Annotated[
        Literal["ours", "theirs"] | None, typer.Option(help="The side that wins a conflict.")
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace playlist files that are not Sidecut's.")
    ] = False,
    refill: Annotated[
        bool, typer.Option("--refill", help="Fill a device that was wiped or replaced.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Bring destinations up to date, both ways. With no name: all, and edits to imported files too."""
    from sidecut.work.sync import devices, syncing

    if refill and not names:
        raise typer.BadParameter("name the destination to refill")
    gc.set_threshold(100_000)  # a plan is many small tuples, none of them garbage
    library = up_to_date(context)
    for name in names or () if refill else ():
        devices.refill(library, destinations.named(library, name))
    chosen = [destinations.named(library, name) for name in dict.fromkeys(names or ())] or destinations.every(
        library
    )
    present = list(filter(devices.is_there, chosen))
    scan_if_moved(
        context, library, [one for each in present for one in destinations.playlists_of(library, each)]
    )
    merged = _merge(library, present, keep, imported=not names)
    result, failures = [], []
    for each in chosen:
        with progress_bar(f"Syncing {each.name}") as progress:
            report = syncing.push(library, each.id, overwrite=overwrite, progress=progress)
        status = report.status
        if status.state == "failed":
            failures.append(f"{each.name}: {status.notes[0]}")
            continue
        if status.state == "absent":
            advice = "If it was wiped, give its name and --refill." if each.files else "Is it plugged in?"
            say(f"{each.name} is not at {each.folder}, and is left alone. {advice}")
        for note in status.notes:
            say(f"{each.name}: {note}")
        if status.in_the_way:
            say("Give --overwrite to replace the files in the way.")
        counts = {"written": report.written, "copied": report.copied, "removed": report.removed}
        result.append({"destination": each.name, **counts, "merged": merged[each.id], "state": status.state})
    if result or not failures:
        headings = ("Destination", "Written", "Copied", "Removed", "Merged", "State")
        show(result, as_json, headings, (list(row.values()) for row in result))
    if failures:
        raise SidecutError("; ".join(failures))


def _merge(
    library: Library,
    present: Sequence[Destination],
    keep: Literal["ours", "theirs"] | None,
    *,
    imported: bool,
) -> Counter[int]:
    """Merge the edits made elsewhere, and count the changed playlists by destination."""
    from sidecut.exchange import incoming

    if not (prepared := incoming.prepare(library, incoming.edited(library, present, imported=imported))):
        return Counter()
    back_up(library)
    with editing(library, "Merge") as edit:
        merged, conflicts = incoming.store(edit, prepared, keep=keep)
    back_up(library)
    for file, playlist in merged:
        say(f"Merged the edits to “{playlist}” from {file.place}")
    for conflict in conflicts:
        say(f"{conflict.text} Give {' or '.join(f'--keep {side}' for side in conflict.answers)}.")
    return Counter(file.destination.id for file, _ in merged if file.destination)
