"""Bringing a destination up to date with the playlists. `exchange.incoming` is the other direction.

The order of the steps keeps every playlist there playable at every moment: songs are copied, then playlists
are written, and only then does anything go. A file that was edited there is left until its edit is merged.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from sidecut import names
from sidecut.errors import SidecutError, explain
from sidecut.exchange import atomic, copies_folder, exporting, incoming
from sidecut.exchange.exporting import Outcome, Plan
from sidecut.library import copies, destinations, playlist_files
from sidecut.library.copies import Record
from sidecut.library.database import Library
from sidecut.library.destinations import Destination, Status
from sidecut.work.process.progress import Progress, unwatched
from sidecut.work.sync import devices
from sidecut.work.sync.exports import workers_of

_MOST_NOTES = 50
_PLAYLISTS = (".m3u", ".m3u8", ".pls", ".xspf", ".wpl")


@dataclass
class Report:
    status: Status
    written: int = 0  # playlist files
    copied: int = 0  # songs
    removed: int = 0  # files of both kinds


def push(
    library: Library, destination_id: int, *, overwrite: bool = False, progress: Progress = unwatched
) -> Report:
    """Write what is new, remove what is no longer needed, and record how it went."""
    report = Report(Status("absent"))
    if not (seen := destinations.get(library, destination_id)):
        return report
    with atomic.sole_writer(seen.folder, lambda: progress(0, 0)):
        destination = destinations.get(library, destination_id)  # as the sync that went first has left it
        if not destination or destination.folder != seen.folder:
            return report
        if overwrite:
            destination = destination._replace(options=replace(destination.options, overwrite=True))
        try:
            if devices.is_there(destination):
                _push(library, destination, report, progress)
        except (SidecutError, OSError) as error:
            report.status = Status("failed", [explain(error)])
        destinations.set_status(library, destination, report.status)
    return report


def edited_files(library: Library) -> list[incoming.EditedFile]:
    """Those that the window merges."""
    active = [each for each in destinations.every(library) if not each.paused and devices.is_there(each)]
    return incoming.edited(library, active, imported=True)


def replace_files_in_the_way(library: Library, destination: Destination) -> None:
    """Take the user's word that the next sync may replace the files that its last one met."""
    for file in _plan(library, destination).files:
        if file.found and file.path.name in destination.status.in_the_way:
            incoming.give_way(library, file.path, file.found, file.playlist.id)


def _push(library: Library, destination: Destination, report: Report, progress: Progress) -> None:
    plan = _plan(library, destination)
    if (lacking := plan.lacking_bytes()) and lacking <= sum(each.size for each in _unneeded(library, plan)):
        _step(library, destination, _without_new_songs(plan), report, progress)  # makes the room
        destination = _with_files_of_now(library, destination)
        plan, report.written = _plan(library, destination), 0
    outcome = _step(library, destination, plan, report, progress)
    destination = _with_files_of_now(library, destination)
    edited = (
        {file.path for file in incoming.edited(library, [destination], imported=False)}
        if outcome.in_the_way
        else ()
    )
    in_the_way = [file.path.name for file in outcome.in_the_way if file.path not in edited]
    notes = [f"{name} is in the way, and Sidecut did not write it" for name in in_the_way]
    notes += [
        f"{file.path.name} has an edit that is not merged"
        for file in outcome.in_the_way
        if file.path in edited
    ]
    notes += [f"{file.playlist.name}: some songs cannot be reached" for file in outcome.waiting]
    notes += outcome.failed
    is_whole = not notes
    notes += [f"{file.playlist.name}: left out {line}" for file in outcome.files for line in file.left_out]
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES:] = [f"and {len(notes) - _MOST_NOTES:,} more"]
    report.status = Status("synced" if is_whole else "incomplete", notes, in_the_way)


def _with_files_of_now(library: Library, destination: Destination) -> Destination:
    return destination._replace(files=(destinations.get(library, destination.id) or destination).files)


def _plan(library: Library, destination: Destination) -> Plan:
    ids = {playlist.id for playlist in destinations.playlists_of(library, destination)}
    plan = exporting.plan(library, ids, destination.folder, destination.options, both_ways=True)
    if destination.options.overwrite and plan.conflicts:
        edited = {file.path for file in incoming.edited(library, [destination], imported=False)}
        return replace(plan, conflicts=[path for path in plan.conflicts if path in edited])
    return plan


def _step(
    library: Library, destination: Destination, plan: Plan, report: Report, progress: Progress
) -> Outcome:
    try:
        outcome = exporting.carry_out(library, plan, progress=progress, workers=workers_of(library))
    finally:
        destination = _claim(library, destination, plan)
    report.written += outcome.written
    report.copied += outcome.copied
    report.removed += _remove_playlists(library, destination, plan, outcome)
    report.removed += _remove_copies(library, plan, outcome)
    return outcome


def _claim(library: Library, destination: Destination, plan: Plan) -> Destination:
    """Note the files that are now this destination's."""
    exported = {each.path for each in playlist_files.exports(library)}
    new = (file.path for file in plan.files if file.path.name not in destination.files)
    written = [path.name for path in new if os.fsencode(path) in exported and os.path.exists(path)]
    return destinations.set_files(library, destination, [*destination.files, *written])


def _without_new_songs(plan: Plan) -> Plan:
    new = {copy.song.id for copy in plan.due if not copy.replaces}
    files = [file._replace(songs=[s for s in file.songs if s.track_id not in new]) for file in plan.files]
    kept = [copy._replace(action="keep") if copy.action == "make" else copy for copy in plan.copies]
    return replace(plan, files=files, copies=kept)


def _remove_playlists(library: Library, destination: Destination, plan: Plan, outcome: Outcome) -> int:
    """Remove the unedited files of playlists that were renamed, or that no longer go there."""
    current = {file.path.name for file in plan.files}
    if not (former := set(destination.files) - current):
        return 0
    unfinished = {file.playlist.id for file in (*outcome.waiting, *outcome.in_the_way)}
    listed, removed, done = set(os.listdir(plan.folder)), 0, set()
    for name in former:
        path = plan.folder / name
        # On FAT, a name that differs from a current one only in case is that same file.
        twins = {each for each in current if names.caseless(each) == names.caseless(name)}
        export = exporting.unedited_export(library, path)
        if export and export.playlist_id in unfinished:
            continue
        if export and (not twins or {name, *twins} <= listed):
            path.unlink()
            removed += 1
        elif os.path.lexists(path) and not export:
            continue
        playlist_files.settle_export(library, os.fsencode(path), None)
        done.add(name)
    atomic.flush_folder(plan.folder)
    destinations.set_files(library, destination, set(destination.files) - done)
    return removed


def _remove_copies(library: Library, plan: Plan, outcome: Outcome) -> int:
    """Remove the copies that no playlist there names, whoever wrote that playlist."""
    if not (unneeded := _unneeded(library, plan)):
        return 0
    place, find = copies_folder.locate(library, plan.folder), copies_folder.finder(library, plan.folder)
    lines = _lines_in(plan.folder, but={file.path for file in outcome.files})
    named = {record.path for line in lines if (record := find(line))}
    going = [record for record in unneeded if record.path not in named]
    ours = [record for record in going if copies_folder.is_ours(library, record)]
    for record in ours:
        copies_folder.remove(record, place)
    if going:
        copies.drop(library, going)
    return len(ours)


def _unneeded(library: Library, plan: Plan) -> list[Record]:
    """The copies that the plan does not use, but for those whose originals are out of reach."""
    place = plan.places.folder if plan.places else copies_folder.locate(library, plan.folder)
    there = plan.places.there if plan.places else copies_folder.survey(library, place)[0]
    needed = {os.fsencode(copy.target) for copy in plan.copies}
    spare = [record for record in there if record.path not in needed]
    songs = copies.originals(library, (record.track_id for record in spare))
    return [
        record
        for record in spare
        if not (song := songs.get(record.track_id)) or song.state == "forgotten" or os.path.exists(song.path)
    ]


def _lines_in(folder: Path, *, but: set[Path]) -> Iterator[str]:
    """The locations in the playlist files in a folder, and in the folders just inside it."""
    from sidecut.exchange import reading

    found = list(folder.iterdir())
    for inner in filter(Path.is_dir, found[:]):
        with suppress(OSError):  # such as a system's own folder on the stick
            found += inner.iterdir()
    for path in set(found) - but:
        if path.suffix.lower() in _PLAYLISTS and path.is_file():
            try:
                read = reading.read(path).playlists
            except SidecutError as error:
                if isinstance(error.__cause__, OSError):  # then nobody knows which copies it needs
                    raise
                continue
            yield from (f"{path.parent.name}/{ref.location}" for each in read for ref in each.references)
