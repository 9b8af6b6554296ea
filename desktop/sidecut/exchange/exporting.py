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
from sidecut.exchange.parsed import ParsedPlaylist, key_in_file
from sidecut.exchange.styles import Style, safe_name
from sidecut.library import folders, playlist_files, playlists, tracks
from sidecut.library.database import Library
from sidecut.library.edits import editing
from sidecut.library.playlist_files import Exported, MergeBase
from sidecut.library.playlists import Entry, Playlist, Reference


class Line(NamedTuple):
    """One song of a playlist file."""

    track_id: int | None  # None for the address of a stream
    reference: Reference
    copy: Copy | None = None


class PlaylistFile(NamedTuple):
    """One playlist file, as it is to be written."""

    playlist: Playlist
    path: Path
    songs: list[Line]
    left_out: list[str]  # a line for each entry, with the reason

    @property
    def lines(self) -> list[str]:
        return m3u.render(song.reference for song in self.songs)


@dataclass(frozen=True)
class Plan:
    style: Style
    files: list[PlaylistFile]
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
    roots = [Path(os.fsdecode(root)) for root in folders.roots(library)]
    place = copying.Places(folder, roots, as_mp3=as_mp3) if copy else None
    files = []
    for playlist, name in _file_names(library, folder).items():
        if playlist.id in playlist_ids:
            files.append(PlaylistFile(playlist, folder / f"{name}{style.suffix}", [], []))
            _fill(library, files[-1], style, [folder] if copy else roots, place)
    copies = dict.fromkeys(song.copy for file in files for song in file.songs if song.copy)
    conflicts = [
        file.path
        for file in files
        if os.path.lexists(file.path)
        and not unedited_export(library, file.path)
        and not _holds(file.path, style.encode(file.lines))
    ]
    return Plan(style, files, [each for each in copies if not each.target.exists()], conflicts)


def write(
    library: Library, plan: Plan, *, overwrite: bool = False, progress: Callable[[int, int], None]
) -> list[PlaylistFile]:
    """Copy the songs, then write the playlists, so that none names a song that is not there."""
    if plan.conflicts and not overwrite:
        raise SidecutError(plan.objection)
    failed = copying.carry_out(plan.copies, progress)
    unreachable = {copy for copy in failed if not os.path.exists(copy.track.path)}
    written, spared = [], []
    for file in plan.files:
        if file.path.exists() and any(song.copy in unreachable for song in file.songs):
            spared.append(file.path.name)
            continue
        lost = [f"{song.reference.label}: {failed[song.copy]}" for song in file.songs if song.copy in failed]
        songs = [song for song in file.songs if song.copy not in failed]
        written.append(file._replace(songs=songs, left_out=file.left_out + lost))
        _write(library, written[-1], plan.style)
    if spared:
        raise SidecutError(
            f"Some songs cannot be reached, so these are left as they were: {', '.join(spared)}"
        )
    return written


def mirror(library: Library, folder: Path, style: Style) -> list[Path]:
    """Make `folder` hold an export of every playlist. Returns the files that were in the way, untouched."""
    if not folder.is_dir():
        raise SidecutError(f"The folder for exports, {folder}, is not there")
    planned = plan(library, [playlist.id for playlist in playlists.every(library)], folder, style)
    free = [file for file in planned.files if file.path not in planned.conflicts]
    write(library, replace(planned, files=free, conflicts=[]), progress=lambda *_: None)
    current = {names.caseless(file.path.name) for file in planned.files}
    for export in playlist_files.exports(library):
        path = Path(os.fsdecode(export.path))
        is_outdated = (path.parent, path.suffix) == (folder, style.suffix) and names.caseless(
            path.name
        ) not in current
        if is_outdated and unedited_export(library, path):
            path.unlink()
            playlist_files.settle_export(library, export.path, None)
    return planned.conflicts


def unedited_export(library: Library, path: Path) -> Exported | None:
    """The record of the file at `path`, if it is just as Sidecut wrote it."""
    is_m3u = path.suffix.lower() in (".m3u", ".m3u8") and path.is_file()
    alike = playlist_files.exports_of(library, _digest(path.read_bytes())) if is_m3u else []
    name = names.caseless(str(path))
    return next((export for export in alike if names.caseless(os.fsdecode(export.path)) == name), None)


def _write(library: Library, file: PlaylistFile, style: Style) -> None:
    content = style.encode(file.lines)
    export = Exported(os.fsencode(file.path), _digest(content), file.playlist.id)
    if not _holds(file.path, content):
        with suppress(SidecutError):  # playlists must get out of a library that can record nothing
            playlist_files.announce_export(library, export)
        with replacing(file.path) as target:
            target.write(content)
    if playlist_files.exports(library, export.path) != [export]:
        read_back = ParsedPlaylist(m3u.references("\n".join(file.lines)), file.path.stem)
        entries = [
            Entry(song.track_id, ref) for song, ref in zip(file.songs, read_back.references, strict=True)
        ]
        base = {key_in_file(read_back): MergeBase(file.playlist.id, entries)}
        with suppress(SidecutError), editing(library, "Export") as edit:
            playlist_files.settle_export(library, export.path, export)
            playlist_files.set_merge_bases(edit, os.path.realpath(export.path), base)


def _fill(
    library: Library, file: PlaylistFile, style: Style, roots: Sequence[Path], place: copying.Places | None
) -> None:
    with library.snapshot():
        entries = playlists.entries(library, file.playlist.id)
        known = tracks.by_id(library, playlists.track_ids(entries))
    for track_id, reference in entries:
        if track_id is None and reference:
            if is_address(reference.location) and reference.location.isprintable():
                file.songs.append(Line(None, reference))
            else:
                file.left_out.append(f"{reference.label}: not in the library")
            continue
        track = known[track_id or 0]
        song = Reference.to(track)._replace(title=track.name)
        if track.state == "missing":
            file.left_out.append(f"{song.label}: the file is missing")
            continue
        copy = place(track) if place else None
        location = style.location(
            copy.target if copy else Path(track.path), folder=file.path.parent, roots=roots
        )
        if location is None:
            file.left_out.append(f"{song.label}: its path cannot be written in this style")
        else:
            file.songs.append(Line(track.id, song._replace(location=location), copy))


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
        name = safe_name(playlist.name)
        return (playlist.id, folder / name) in held, name == playlist.name

    taken: set[str] = set()
    chosen = {}
    for playlist in sorted(every, key=claim, reverse=True):
        tries = names.numbered(safe_name(playlist.name))
        chosen[playlist] = next(name for name in tries if names.caseless(name) not in taken)
        taken.add(names.caseless(chosen[playlist]))
    return {playlist: chosen[playlist] for playlist in every}


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _holds(path: Path, content: bytes) -> bool:
    return path.is_file() and path.read_bytes() == content
