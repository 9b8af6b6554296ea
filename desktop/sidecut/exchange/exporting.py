"""Writing playlists as M3U: `plan` says what would be written, and `carry_out` writes it."""

import errno
import hashlib
import os
import shutil
from collections import Counter
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from sidecut import names
from sidecut.errors import SidecutError
from sidecut.exchange import copying, styles
from sidecut.exchange.atomic import flush_folder, partial_of, replacing
from sidecut.exchange.copying import Copy
from sidecut.exchange.formats import m3u
from sidecut.exchange.parsed import ParsedPlaylist, is_address, key_in_file
from sidecut.exchange.styles import Style, safe_name
from sidecut.library import copies, folders, playlist_files, playlists
from sidecut.library.copies import Original
from sidecut.library.database import Library
from sidecut.library.destinations import Options
from sidecut.library.edits import editing
from sidecut.library.playlist_files import Exported, MergeBase
from sidecut.library.playlists import Entry, Playlist, Reference
from sidecut.phrases import megabytes

_MOST_HASHED = 2**20  # bytes


class Line(NamedTuple):
    """One song of a playlist file."""

    track_id: int | None  # None for a line that is passed on as it came, such as the address of a stream
    reference: Reference
    copy: Copy | None = None


class PlaylistFile(NamedTuple):
    """One playlist file, as it is to be written."""

    playlist: Playlist
    path: Path
    found: str | None  # the digest of what is at the path
    songs: list[Line]
    left_out: list[str]  # a line for each entry, with the reason
    is_spared: bool = False  # whether the file stays as it is, because it would be left with no song

    @property
    def lines(self) -> list[str]:
        return m3u.render(song.reference for song in self.songs)


@dataclass(frozen=True)
class Plan:
    folder: Path
    options: Options
    files: list[PlaylistFile]
    copies: list[Copy]  # all that the files need
    places: copying.Places | None
    conflicts: list[Path]  # files in the way that are not Sidecut's, or were edited since

    @property
    def objection(self) -> str:
        more = f" (and {len(self.conflicts) - 1} more)" if len(self.conflicts) > 1 else ""
        return f"{self.conflicts[0]}{more} exists, and Sidecut did not write it or it was edited since"

    @property
    def due(self) -> list[Copy]:
        return [copy for copy in self.copies if copy.action == "make"]

    @property
    def bytes_to_copy(self) -> int:
        return sum(copy.size for copy in self.due)

    def lacking_bytes(self) -> int:
        """How much more room the copies need than there is. One is written beside the file it replaces."""
        replaced = [copy.replaces.size for copy in self.due if copy.replaces]
        needed = self.bytes_to_copy - sum(replaced) + max(replaced, default=0)
        return max(0, needed - shutil.disk_usage(self.folder).free) if self.due else 0


@dataclass
class Outcome:
    files: list[PlaylistFile] = field(default_factory=list)  # those that are now as planned
    written: int = 0  # how many of them were not before
    copied: int = 0
    failed: list[str] = field(default_factory=list)  # a line for each song that could not be copied
    waiting: list[PlaylistFile] = field(default_factory=list)  # those with songs that are out of reach
    in_the_way: list[PlaylistFile] = field(default_factory=list)


def plan(
    library: Library,
    playlist_ids: Collection[int],
    folder: Path,
    options: Options,
    *,
    both_ways: bool = False,
) -> Plan:
    """`both_ways` is for a destination, where songs that only it has keep their lines, and no file is emptied
    because its songs are missing here.
    """
    folder, style = Path(os.path.abspath(folder)), styles.style_of(options)
    roots, wanted = list(map(os.fsdecode, folders.roots(library))), styles.conversion_of(options)
    places = copying.Places(library, folder, roots, wanted) if options.copy or wanted else None
    spell = style.speller(str(folder), [str(folder)] if places else roots)
    with library.snapshot():
        chosen = {
            each: name for each, name in _file_names(library, folder).items() if each.id in playlist_ids
        }
        entries = {each: playlists.entries(library, each.id) for each in chosen}
        ids = dict.fromkeys(_track_of(entry) for content in entries.values() for entry in content)
        songs = copies.originals(library, filter(None, ids))
    lines = {id_: _line(songs[id_], spell, places) for id_ in ids if id_}
    files = []
    for playlist, name in chosen.items():
        path = folder / f"{name}{style.suffix}"
        files.append(file := PlaylistFile(playlist, path, digest_at(path), [], []))
        for entry in entries[playlist]:
            line = lines.get(_track_of(entry)) or _unmatched(entry, str(folder) if both_ways else None)
            file.left_out.append(line) if isinstance(line, str) else file.songs.append(line)
        if both_ways and file.found and not file.songs:
            files[-1] = file._replace(is_spared=any(entry.track_id for entry in entries[playlist]))
    ours = {_version(Path(os.fsdecode(each.path)), each.digest) for each in playlist_files.exports(library)}
    conflicts = [
        file.path
        for file in files
        if file.found is not None
        and _version(file.path, file.found) not in ours
        and file.found != _digest(style.encode(file.lines))
    ]
    needed = [line.copy for line in lines.values() if isinstance(line, Line) and line.copy]
    return Plan(folder, options, files, needed, places, conflicts)


def carry_out(
    library: Library, plan: Plan, *, progress: Callable[[int, int], None], workers: copying.Workers
) -> Outcome:
    """Copy the songs, then write the playlists, so that none names a song that is not there.

    The plan's conflicts are left alone, and so is a file that has changed since the plan was made.
    """
    device = _identity(plan.folder)
    if lacking := plan.lacking_bytes():
        raise SidecutError(f"There is no room in {plan.folder}: the songs need {megabytes(lacking)} more")
    failed = copying.carry_out(library, plan.copies, plan.places, progress, workers) if plan.places else {}
    lost = {copy.song.id: reason for copy, reason in failed.items() if not copy.replaces}
    waiting = {copy.song.id for copy in plan.copies if copy.action == "wait"}
    waiting |= {
        copy.song.id for copy in failed if copy.song.id in lost and not os.path.exists(copy.song.path)
    }
    lost |= dict.fromkeys(waiting, "it cannot be reached")
    outcome, style = Outcome(copied=len(plan.due) - len(failed)), styles.style_of(plan.options)
    outcome.failed = [f"{copy.song.name} could not be copied: {reason}" for copy, reason in failed.items()]
    settled = _settled(library)
    for file in plan.files:
        if _identity(plan.folder) != device:
            raise OSError(errno.ENODEV, "The device is gone", str(plan.folder))
        if file.path in plan.conflicts or digest_at(file.path) != file.found:
            outcome.in_the_way.append(file)
            continue
        if missed := [song for song in file.songs if song.track_id in lost]:
            reasons = [f"{song.reference.label}: {lost[song.track_id or 0]}" for song in missed]
            songs = [song for song in file.songs if song.track_id not in lost]
            file = file._replace(songs=songs, left_out=file.left_out + reasons)
        if file.is_spared or any(song.track_id in waiting for song in missed):
            outcome.waiting.append(file)
            if file.found is not None or not file.songs:
                continue
        outcome.files.append(file)
        outcome.written += _write(library, file, style, settled)
    return outcome


def unedited_export(library: Library, path: Path) -> Exported | None:
    """The record of the file at `path`, if it is just as Sidecut wrote it."""
    digest = digest_at(path) if path.suffix.lower() in (".m3u", ".m3u8") else None
    alike = playlist_files.exports_of(library, digest) if digest else []
    name = names.caseless(str(path))
    return next((export for export in alike if names.caseless(os.fsdecode(export.path)) == name), None)


def digest_at(path: Path) -> str | None:
    """None if nothing is there, and empty if that is no file."""
    return _digest(path.read_bytes()) if path.is_file() else "" if os.path.lexists(path) else None


def stamp_of(path: Path) -> str | None:
    """What differs once a file is edited. A small one is read, as FAT keeps times only to 2 s."""
    with suppress(OSError):
        if path.is_file():
            status = path.stat()
            if status.st_size > _MOST_HASHED:
                return f"{status.st_size} {status.st_mtime_ns}"
            return _digest(path.read_bytes())
    return None


def key_of(path: Path) -> str:
    """The key of an export's merge base."""
    return key_in_file(ParsedPlaylist([], name=path.stem))


def _write(library: Library, file: PlaylistFile, style: Style, settled: set[Exported]) -> bool:
    """Returns whether the file had to be written."""
    content = style.encode(lines := file.lines)
    export = Exported(os.fsencode(file.path), _digest(content), file.playlist.id)
    if is_new := export.digest != file.found:
        with suppress(SidecutError):  # playlists must get out of a library that can record nothing
            playlist_files.announce_export(library, export)
        with replacing(file.path, partial_of(file.path)) as target:
            target.write(content)
        flush_folder(file.path.parent)  # before the copies go that only the earlier file names
    if is_new or export not in settled:
        read_back = m3u.references("\n".join(lines))
        entries = [Entry(song.track_id, ref) for song, ref in zip(file.songs, read_back, strict=True)]
        base = {key_of(file.path): MergeBase(file.playlist.id, entries)}
        with suppress(SidecutError), editing(library, "Export") as edit:
            playlist_files.settle_export(library, export.path, export)
            playlist_files.set_merge_bases(edit, os.path.realpath(export.path), base)
    return is_new


def _settled(library: Library) -> set[Exported]:
    """The exports that are recorded in full: as the only one at their path, and with a merge base."""
    every, based = playlist_files.exports(library), playlist_files.with_merge_base(library)
    at_path = Counter(each.path for each in every)
    return {each for each in every if at_path[each.path] == 1 and os.path.realpath(each.path) in based}


def _track_of(entry: Entry) -> int:
    return entry.track_id or (entry.reference and entry.reference.forgotten_id) or 0


def _line(song: Original, spell: Callable[[str], str | None], places: copying.Places | None) -> Line | str:
    """A song's line, or why it has none."""
    copy = places(song) if places else None
    if not copy and song.state in ("missing", "forgotten"):
        location, reason = None, "the file is missing" if song.state == "missing" else "not in the library"
    else:
        location = "" if copy and copy.action == "wait" else spell(copy.target if copy else song.path)
        reason = "its path cannot be written in this style"
    reference = Reference(location or "", song.name, song.artist or "", duration=song.duration)
    return f"{reference.label}: {reason}" if location is None else Line(song.id, reference, copy)


def _unmatched(entry: Entry, folder: str | None) -> Line | str:
    reference = entry.reference or Reference()
    location = reference.location
    if (
        (is_address(location) or reference.base == folder)
        and location.isprintable()
        and location[:1] not in "#"
    ):
        return Line(None, reference)
    return f"{reference.label}: not in the library"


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


def _version(path: Path, digest: str) -> tuple[str, str]:
    return names.caseless(str(path)), digest


def _identity(folder: Path) -> int:
    """The device. A mount point stays when its stick is pulled, but is then on another."""
    return folder.stat().st_dev
