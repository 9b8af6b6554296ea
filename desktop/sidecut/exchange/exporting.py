"""Exporting playlists as M3U: `plan` says what would be written, and `write` writes it."""

import hashlib
import os
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from sidecut import names
from sidecut.errors import SidecutError
from sidecut.exchange import copying
from sidecut.exchange.atomic import replacing
from sidecut.exchange.copying import Copy
from sidecut.exchange.formats import m3u
from sidecut.exchange.matching import is_address
from sidecut.exchange.styles import Style, safe_name
from sidecut.library import files, playlist_files, playlists, tracks
from sidecut.library.database import Library
from sidecut.library.playlist_files import Exported
from sidecut.library.playlists import Playlist, Reference


class PlaylistFile(NamedTuple):
    """One playlist file, as it is to be written."""

    playlist: Playlist
    path: Path
    songs: list[tuple[Reference, Copy | None]]
    left_out: list[str]  # a line for each entry, with the reason


@dataclass(frozen=True)
class Plan:
    style: Style
    sheets: list[PlaylistFile]
    copies: list[Copy]  # those that are not there yet
    conflicts: list[Path]  # files in the way that are not Sidecut's, or were edited since

    @property
    def objection(self) -> str:
        more = f" (and {len(self.conflicts) - 1} more)" if len(self.conflicts) > 1 else ""
        return f"{self.conflicts[0]}{more} exists, and Sidecut did not write it or it was edited since"

    @property
    def bytes_to_copy(self) -> int:
        return sum(copy.size for copy in self.copies)


def plan(
    library: Library,
    playlist_ids: Collection[int],
    folder: Path,
    style: Style,
    *,
    copy: bool = False,
    as_mp3: bool = False,
) -> Plan:
    folder = Path(os.path.abspath(folder))
    roots = [Path(os.fsdecode(root)) for root in files.roots(library).values()]
    place = copying.Places(folder, roots, as_mp3=as_mp3) if copy else None
    sheets = []
    for playlist, name in _file_names(library, folder).items():
        if playlist.id in playlist_ids:
            sheet = PlaylistFile(playlist, folder / f"{name}{style.suffix}", [], [])
            _fill(library, sheet, style, [folder] if copy else roots, place)
            sheets.append(sheet)
    copies = dict.fromkeys(each for sheet in sheets for _, each in sheet.songs if each)
    conflicts = [
        sheet.path
        for sheet in sheets
        if os.path.lexists(sheet.path)
        and not _is_ours(library, sheet.path)
        and not _holds(sheet.path, _content(sheet, style))
    ]
    return Plan(style, sheets, [each for each in copies if not each.target.exists()], conflicts)


def write(
    library: Library, plan: Plan, *, overwrite: bool = False, progress: Callable[[int, int], None]
) -> list[PlaylistFile]:
    """Copy the songs, then write the playlists, so that none names a song that is not there."""
    if plan.conflicts and not overwrite:
        raise SidecutError(plan.objection)
    failed = copying.carry_out(plan.copies, progress)
    written = []
    for sheet in plan.sheets:
        lost = [f"{song.label}: {failed[copy]}" for song, copy in sheet.songs if copy in failed]
        songs = [(song, copy) for song, copy in sheet.songs if copy not in failed]
        written.append(sheet._replace(songs=songs, left_out=sheet.left_out + lost))
        content = _content(written[-1], plan.style)
        export = Exported(os.fsencode(sheet.path), _digest(content), sheet.playlist.id)
        if not _holds(sheet.path, content):
            with suppress(SidecutError):  # playlists must get out of a library that can record nothing
                playlist_files.announce_export(library, export)
            with replacing(sheet.path) as file:
                file.write(content)
        if playlist_files.exports(library, export.path) != [export]:
            with suppress(SidecutError):
                playlist_files.settle_export(library, export.path, export)
    return written


def mirror(library: Library, folder: Path, style: Style) -> list[Path]:
    """Make `folder` hold an export of every playlist. Returns the files that were in the way, untouched."""
    if not folder.is_dir():
        raise SidecutError(f"The folder for exports, {folder}, is not there")
    planned = plan(library, [playlist.id for playlist in playlists.every(library)], folder, style)
    free = [sheet for sheet in planned.sheets if sheet.path not in planned.conflicts]
    write(library, replace(planned, sheets=free, conflicts=[]), progress=lambda *_: None)
    current = {names.caseless(sheet.path.name) for sheet in planned.sheets}
    for export in playlist_files.exports(library):
        path = Path(os.fsdecode(export.path))
        if path.parent == folder and names.caseless(path.name) not in current and _is_ours(library, path):
            path.unlink()
            playlist_files.settle_export(library, export.path, None)
    return planned.conflicts


def _fill(
    library: Library, sheet: PlaylistFile, style: Style, roots: Sequence[Path], place: copying.Places | None
) -> None:
    entries = playlists.entries(library, sheet.playlist.id)
    known = tracks.by_id(library, playlists.track_ids(entries))
    for track_id, reference in entries:
        if track_id is None and reference:
            if is_address(reference.location) and reference.location.isprintable():
                sheet.songs.append((reference, None))
            else:
                sheet.left_out.append(f"{reference.label}: not in the library")
            continue
        track = known[track_id or 0]
        song = Reference.to(track)._replace(title=track.name)
        copy = place(track) if place and track.state != "missing" else None
        location = style.location(
            copy.target if copy else Path(track.path), folder=sheet.path.parent, roots=roots
        )
        if track.state == "missing":
            sheet.left_out.append(f"{song.label}: the file is missing")
        elif location is None:
            sheet.left_out.append(f"{song.label}: its path cannot be written in this style")
        else:
            sheet.songs.append((song._replace(location=location), copy))


def _file_names(library: Library, folder: Path) -> dict[Playlist, str]:
    """A name of its own for each playlist, the same whichever of them are exported.

    Where two want one name, it stays with the one that has it, or else goes to the one that is spelled so.
    """
    every = playlists.every(library)
    held = {
        (each.playlist_id, Path(os.fsdecode(each.path)).with_suffix(""))
        for each in playlist_files.exports(library)
    }

    def claim(playlist: Playlist) -> tuple[bool, bool]:
        return (playlist.id, folder / safe_name(playlist.name)) in held, safe_name(
            playlist.name
        ) == playlist.name

    taken: set[str] = set()
    chosen = {}
    for playlist in sorted(every, key=claim, reverse=True):
        tries = names.numbered(safe_name(playlist.name))
        chosen[playlist] = next(name for name in tries if names.caseless(name) not in taken)
        taken.add(names.caseless(chosen[playlist]))
    return {playlist: chosen[playlist] for playlist in every}


def _content(sheet: PlaylistFile, style: Style) -> bytes:
    return style.encode(m3u.render(song for song, _ in sheet.songs))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _holds(path: Path, content: bytes) -> bool:
    return path.is_file() and path.read_bytes() == content


def _is_ours(library: Library, path: Path) -> bool:
    digests = {export.digest for export in playlist_files.exports(library, os.fsencode(path))}
    return bool(digests) and path.is_file() and _digest(path.read_bytes()) in digests
