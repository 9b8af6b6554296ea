"""The commands that look after the library and the installation."""

import codecs
import os
from collections.abc import Collection
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any

import typer

from sidecut import paths
from sidecut.cli.context import back_up, opened
from sidecut.cli.ingest import scan
from sidecut.cli.terminal import Json, say, show, show_counts
from sidecut.errors import SidecutError
from sidecut.library import backups, destinations, folders, playlists, tracks
from sidecut.library import settings as stored
from sidecut.library.database import Library
from sidecut.library.edits import editing
from sidecut.phrases import counted

_MIRROR = "mirror_folder"  # no stored setting, but a short way to save one destination
_SWITCHES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def relink(context: typer.Context, old: Path, new: Path, as_json: Json = False) -> None:
    """Say that a music folder has moved. Its tracks keep their playlists and features."""
    from sidecut.work import music_folders

    library = opened(context)
    music_folders.relink(library, _root(library, old), new)
    scan(context, as_json=as_json)


def forget(
    context: typer.Context,
    folder: Annotated[Path | None, typer.Argument(help="A music folder, with all its tracks.")] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do it. Without this, only say what would go.")] = False,
    as_json: Json = False,
) -> None:
    """Forget the missing tracks, or a whole music folder. No file is deleted."""
    library = opened(context)
    root = _root(library, folder) if folder else None
    track_ids = folders.tracks_only_in(library, root) if root else tracks.in_state(library, "missing")
    touched = [playlist.name for playlist in playlists.holding(library, track_ids)]
    say(f"{counted(len(track_ids), 'track')}, in these playlists: {', '.join(touched) or 'none'}")
    if yes:
        from sidecut.work import music_folders

        music_folders.forget_folder(library, root) if root else music_folders.forget(library, track_ids)
    else:
        say("Nothing is forgotten until you give --yes")
    show_counts({"forgotten": len(track_ids) if yes else 0}, as_json)


def restore(
    context: typer.Context,
    number: Annotated[int | None, typer.Argument(min=1, help="A backup's number in the list.")] = None,
    playlist: Annotated[str, typer.Option(help="Bring back this playlist, beside today's.")] = "",
    everything: Annotated[bool, typer.Option("--all", help="Put the backup in the library's place.")] = False,
    as_json: Json = False,
) -> None:
    """List the backups or one backup's playlists, or bring back a playlist or everything."""
    known = backups.listed(context.obj)
    if number is None and not playlist and not everything:
        rows = [(index, f"{backups.taken(each):%Y-%m-%d %H:%M}") for index, each in enumerate(known, 1)]
        show([{"number": index, "taken": taken} for index, taken in rows], as_json, ("Backup", "Taken"), rows)
        return
    if (number := number or 1) > len(known):
        raise SidecutError(f"There is no backup {number}; the library has {counted(len(known), 'backup')}")
    backup = known[number - 1]
    if everything:
        say(f"The replaced library is kept as {backups.restore_all(context.obj, backup)}")
        scan(context, as_json=as_json)
    elif playlist:
        from sidecut.work import restoring

        restored = restoring.prepare(library := opened(context), backup, playlist)
        with editing(library, "Restore") as edit:
            name = restoring.store(edit, restored).name
        back_up(library)
        show({"name": name}, as_json, (), [("restored as", name)])
    else:
        sizes = [(each.name, size) for each, size in backups.contents(backup)]
        show([{"name": name, "songs": size} for name, size in sizes], as_json, ("Playlist", "Songs"), sizes)


def settings(
    context: typer.Context,
    changes: Annotated[list[str] | None, typer.Argument(metavar="KEY=VALUE")] = None,
    as_json: Json = False,
) -> None:
    """Show the settings, or change some."""
    from sidecut.work.sync import devices

    library = opened(context, create=bool(changes))
    before = chosen = stored.load(library)
    keys, mirror_folder = [*asdict(chosen), _MIRROR], None
    for change in changes or ():
        key, equals, text = change.partition("=")
        if not equals or key not in keys:
            raise typer.BadParameter(f"{change} is not KEY=VALUE with a key of {', '.join(keys)}")
        if key == _MIRROR:
            mirror_folder = text
        else:
            chosen = replace(chosen, **{key: _value(key, text)})
    if changes:
        with library.writing():
            stored.save(library, chosen)
            if mirror_folder is not None or (chosen.export_preset, chosen.server_root) != (
                before.export_preset,
                before.server_root,
            ):
                devices.set_mirror(library, mirror_folder)
    shown = asdict(replace(chosen, lastfm_key=chosen.lastfm_key and "(set)"))
    mirror = destinations.find(library, devices.MIRROR)
    shown[_MIRROR] = str(mirror.folder) if mirror else ""
    show(shown, as_json, (), shown.items())


def add_to_menu() -> None:
    """Add Sidecut to the applications menu (Linux and other XDG desktops)."""
    from sidecut.work.menu_entry import install

    say(f"Wrote {install()}")


def _value(key: str, text: str) -> Any:
    default = getattr(stored.Settings, key)
    if key == "tag_encoding" and text:
        try:
            return b"\xff".decode(text, errors="replace") and codecs.lookup(text).name
        except LookupError:
            raise typer.BadParameter(f"{key} takes an encoding, such as cp1251") from None
    if (choices := _choices(key)) and text not in choices:
        raise typer.BadParameter(f"{key} takes one of {', '.join(choices)}")
    if key == "tagger_folder" and text:
        return os.path.abspath(text)
    if isinstance(default, str):
        return text
    if type(default) is int and text.isdecimal():
        return int(text)
    if type(default) is not int and text.lower() in _SWITCHES:
        return _SWITCHES[text.lower()]
    raise typer.BadParameter(f"{key} takes {'a number' if type(default) is int else 'yes or no'}")


def _choices(key: str) -> Collection[str]:
    if key.endswith("_method"):
        from sidecut.taste import split, suggest

        return split.METHODS if key == "split_method" else suggest.METHODS
    if key == "export_preset":
        from sidecut.exchange import styles

        return styles.PRESETS
    return ()


def _root(library: Library, folder: Path) -> bytes:
    roots = folders.roots(library)
    for root in roots:
        if os.path.normcase(root) == os.path.normcase(paths.absolute(folder)):
            return root
    known = ", ".join(map(paths.for_display, roots))
    raise SidecutError(f"{folder} is not one of the music folders, which are: {known}")
