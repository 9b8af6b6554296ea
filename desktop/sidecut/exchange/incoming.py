"""Edits that were made elsewhere: to a playlist at a destination, or to a file that was imported.

`edited` is quick, `prepare` does the slow reading and matching, and `store` makes the edit.
"""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from sidecut.exchange import copies_folder, exporting, merging
from sidecut.exchange.merging import Side
from sidecut.library import destinations, playlist_files, playlists
from sidecut.library.database import Library
from sidecut.library.destinations import Destination
from sidecut.library.edits import Edit
from sidecut.library.playlist_files import Exported, MergeBase
from sidecut.library.playlists import Entry

_FEW = 2  # songs, all of which one may well replace in one edit


class EditedFile(NamedTuple):
    path: Path
    real_path: bytes  # without links, as its merge bases have it
    stamp: str
    destination: Destination | None  # None for an imported file

    @property
    def place(self) -> str:
        return self.destination.name if self.destination else self.path.name


class Change(NamedTuple):
    """One playlist of an edited file."""

    key: str
    base: MergeBase
    theirs: list[Entry] | None  # None if the file cannot be read


class Incoming(NamedTuple):
    file: EditedFile
    changes: list[Change]


class Conflict(NamedTuple):
    incoming: Incoming
    text: str
    answers: dict[Side, str]  # what keeping each side is called


class Merged(NamedTuple):
    file: EditedFile
    playlist: str


def edited(library: Library, present: Iterable[Destination], *, imported: bool) -> list[EditedFile]:
    """The files that have changed, at these destinations and perhaps among the imported ones."""
    based, found = playlist_files.with_merge_base(library), []
    written = {each[:2] for each in playlist_files.exports(library)}
    paths = {path for path, _ in written}
    for destination in present:
        for path in (destination.folder / name for name in destination.files):
            raw, digest = os.fsencode(path), exporting.digest_at(path)
            if digest and raw in paths and (raw, digest) not in written:
                file = EditedFile(path, os.path.realpath(raw), digest, destination)
                if file.real_path in based and not exporting.unedited_export(library, path):
                    found.append(file)
    if imported:
        theirs = {each.folder / name for each in destinations.every(library) for name in each.files}
        at_destinations = {os.path.realpath(os.fsencode(path)) for path in theirs}
        for raw, known in playlist_files.imported(library).items():
            path = Path(os.fsdecode(raw))
            if raw not in at_destinations and (stamp := exporting.stamp_of(path)) and stamp != known:
                found.append(EditedFile(path, raw, stamp, None))
    return found


def prepare(library: Library, files: Sequence[EditedFile]) -> list[Incoming]:
    if not files:
        return []
    from sidecut.exchange import importing  # slow to import, and most syncs have nothing to read

    read = importing.prepare(library, [file.path for file in files]).playlists
    prepared = []
    for file in files:
        theirs: dict[str, list[Entry] | None] = {
            each.key: each.entries for each in read if each.path == file.path
        }
        if file.destination:  # whatever name an app has put into the file
            theirs = {exporting.key_of(file.path): next(iter(theirs.values()), None)}
        changes = [
            Change(key, base, entries and _recognised(entries, base))
            for key, entries in theirs.items()
            if (base := playlist_files.merge_base(library, file.real_path, key))
        ]
        # If a sync has written the file meanwhile, what was read is older than these bases.
        if (exporting.digest_at if file.destination else exporting.stamp_of)(file.path) == file.stamp:
            prepared.append(Incoming(file, changes))
    return prepared


def store(
    edit: Edit, prepared: Iterable[Incoming], *, keep: Side | None = None
) -> tuple[list[Merged], list[Conflict]]:
    """Merge each file that has no conflict, or settle its conflicts for the side to `keep`."""
    library, merged, conflicts = edit.library, [], []
    for incoming in prepared:
        file, changes = incoming
        if any(playlist_files.merge_base(library, file.real_path, each.key) != each.base for each in changes):
            continue  # another sync was quicker
        results = [_merge(library, incoming, change, keep) for change in changes]
        if clashes := [each for each in results if isinstance(each, Conflict)]:
            conflicts.append(clashes[0])
            continue
        bases = {}
        for change, result in zip(changes, results, strict=True):
            if isinstance(result, _Result):
                playlist = playlists.get(library, change.base.playlist_id)
                bases[change.key] = MergeBase(playlist.id, result.base)
                if result.is_change:
                    playlists.fill(edit, playlist.id, result.entries)
                    merged.append(Merged(file, playlist.name))
        # No part of the undo step, or the file's edit would come in again after an undo.
        playlist_files.set_merge_bases(Edit(library, edit.label), file.real_path, bases)
        if not file.destination:
            playlist_files.set_stamp(library, file.real_path, file.stamp)
        elif changes:
            give_way(library, file.path, file.stamp, changes[0].base.playlist_id)
    return merged, conflicts


def give_way(library: Library, path: Path, digest: str, playlist_id: int) -> None:
    """Let the next sync replace a file, for as long as it has this digest."""
    raw = os.fsencode(path)
    with library.writing("destinations"):
        playlist_files.settle_export(library, raw, Exported(raw, digest, playlist_id))


class _Result(NamedTuple):
    entries: list[Entry]
    base: list[Entry]
    is_change: bool


def _merge(library: Library, incoming: Incoming, change: Change, keep: Side | None) -> _Result | Conflict:
    name, place = playlists.get(library, change.base.playlist_id).name, incoming.file.place
    ours = playlists.entries(library, change.base.playlist_id)
    if change.theirs is None and keep != "ours":
        return Conflict(incoming, f"“{name}” at {place} can no longer be read.", {"ours": "Replace It"})
    # An empty list is what a failed write leaves, far more often than what someone meant.
    if not change.theirs or playlists.is_smart(library, change.base.playlist_id):
        return _Result(ours, change.base.entries, False)
    before, mine, theirs = merging.align(change.base.entries, ours, change.theirs)
    if _is_another_list(before, theirs) and keep != "theirs":
        if keep:
            return _Result(ours, theirs, False)
        text = f"“{name}” at {place} has none of the songs that it had."
        return Conflict(incoming, text, {"ours": "Keep Mine", "theirs": "Take Its Songs"})
    # An imported file is never written, so its order may differ for good, and is not worth a question.
    ordered = merging.reorder(before, mine, theirs, prefer=keep if incoming.file.destination else "ours")
    if ordered is None:
        text = (
            f"“{name}” was reordered both here and at {place}. Added and removed songs are merged either way."
        )
        return Conflict(incoming, text, {"ours": "Keep My Order", "theirs": "Take Its Order"})
    entries = merging.merge(before, ordered, merging.lean(theirs))
    return _Result(entries, theirs, [each.song for each in entries] != [each.song for each in ours])


def _is_another_list(before: Sequence[Entry], theirs: Sequence[Entry]) -> bool:
    """Whether a file has more likely been overwritten, or respelled beyond recognition, than edited."""
    had, has = ({each.song for each in entries} for entries in (before, theirs))
    return bool(had) and not had & has and (len(had) > _FEW or not playlists.track_ids(theirs))


def _recognised(entries: Sequence[Entry], base: MergeBase) -> list[Entry]:
    """With the tracks of the lines that match none today, but are earlier lines in another spelling."""
    earlier = {ref.location: track_id for track_id, ref in base.entries if ref and ref.location and track_id}
    find = copies_folder.ending_finder(earlier)
    return [
        Entry(id_ or (ref and earlier.get(find(ref.location) or "")) or None, ref) for id_, ref in entries
    ]
