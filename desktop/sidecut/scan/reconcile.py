"""Bringing the library into line with the disk. A scan adds and updates; it never deletes a track."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from sidecut.library import files, playlist_files, playlists, settings
from sidecut.library.database import Library
from sidecut.library.files import File
from sidecut.library.tracks import State
from sidecut.scan.moves import Claim, LooseTracks
from sidecut.scan.rows import Row, Unreadable
from sidecut.scan.walk import Listing

#: Reads files, and gives the results in batches as they come.
Reader = Callable[[Sequence[File]], Iterable[Sequence[Row | Unreadable]]]

_UPDATES_AT_ONCE = 100


def reconcile(library: Library, listing: Listing, read: Reader) -> dict[str, int]:
    """Store what `listing` found, and count it. Only new and changed files are opened."""
    known = files.known(library)
    unreadable = files.unreadable(library)
    problems = dict(listing.unreadable)
    states: dict[State, list[int]] = {"present": [], "missing": [], "offline": []}
    owners: dict[bytes, int] = {}  # of the files that have changed
    to_read = []
    for file in listing.audio:
        track_id, size, modified, state = known.pop(file.path, (0, 0, 0, "present"))
        if state != "present":
            states["present"].append(track_id)
        if track_id and (size, modified) == (file.size, file.modified):
            continue
        if file in unreadable:
            problems[file] = unreadable[file]
            continue
        to_read.append(file)
        if track_id:
            owners[file.path] = track_id

    away = _out_of_reach(library, listing)
    gone: dict[int, State] = {}
    for path, (track_id, _, _, state) in known.items():
        gone[track_id] = "offline" if path.startswith(away) else "missing"
        if gone[track_id] != state:
            states[gone[track_id]].append(track_id)
    for state, track_ids in states.items():
        files.set_state(library, track_ids, state)

    counts = Counter(added=0, changed=0, moved=0)
    if to_read:
        new_roots = {root_id for root_id in files.roots(library) if files.is_vacant(library, root_id)}
        loose = LooseTracks(files.identities(library, [*owners.values(), *gone]), gone, new_roots)
        placement = _Placement(library, loose, owners)
        for batch in read(to_read):
            problems.update(each for each in batch if isinstance(each, Unreadable))
            placement.take([each for each in batch if isinstance(each, dict)])
        counts.update(placement.settle())
    if twins := files.listed_with_twins(library):  # a move that was made by copying, and deleting later
        playlists.hand_over(library, twins)
    files.set_unreadable(library, problems)
    playlist_files.set_found(library, listing.playlists)
    return {
        **counts,
        "missing": len(files.in_state(library, "missing")),
        "offline": len(files.in_state(library, "offline")),
        "unreadable": len(problems),
    }


def _out_of_reach(library: Library, listing: Listing) -> tuple[bytes, ...]:
    """The paths under which a file that was not seen may still exist: an empty mount point, say."""
    before = {os.fsencode(path) for path in settings.recall(library, "mounts") or ()}
    if not listing.mounts <= before:
        settings.remember(library, "mounts", [os.fsdecode(path) for path in before | listing.mounts])
    folders = (os.path.join(path, b"") for path in before.union(files.roots(library).values()))
    empty = [folder for folder in folders if not any(file.path.startswith(folder) for file in listing.audio)]
    return (*empty, *(os.path.join(file.path, b"") for file in listing.unreadable))


class _Placement:
    """Gives each new or changed file its track: the one it always had, one that moved here, or a new one."""

    def __init__(self, library: Library, loose: LooseTracks, owners: dict[bytes, int]) -> None:
        self._library = library
        self._loose = loose
        self._owners = owners
        self._replaced: list[Row] = []  # other audio under a known name
        self._placed: set[int] = set()
        self._counts: Counter[str] = Counter()

    def take(self, rows: list[Row]) -> None:
        new, claims = [], []
        for row in rows:
            if owner := self._owners.get(row["path"]):
                if not (claim := self._loose.claim_in_place(owner, row)):
                    self._replaced.append(row)
                    continue
            elif not (claim := self._loose.claim_moved(row) or self._loose.claim_converted(row)):
                new.append(row)
                continue
            claims.append((claim, row))
        files.add(self._library, new)
        self._counts["added"] += len(new)
        for start in range(0, len(claims), _UPDATES_AT_ONCE):
            self._store(claims[start : start + _UPDATES_AT_ONCE])

    def settle(self) -> Counter[str]:
        """Deal with names that now hold other audio: files that were swapped, renumbered or replaced."""
        claims = {row["path"]: self._loose.claim_moved(row) for row in self._replaced}
        while True:
            placed = self._placed.union(claim.track_id for claim in claims.values() if claim)
            # A track that found its audio nowhere else keeps its name, whatever is there now.
            staying = {path: self._owners[path] for path in claims if self._owners[path] not in placed}
            if not staying:
                break
            claims |= {path: Claim(owner, same_audio=False) for path, owner in staying.items()}
        with self._library.writing():
            self._store([(claim, row) for row in self._replaced if (claim := claims[row["path"]])])
            new = [row for row in self._replaced if not claims[row["path"]]]
            files.add(self._library, new)
        return self._counts + Counter(added=len(new))

    def _store(self, claims: list[tuple[Claim, Row]]) -> None:
        with self._library.writing():
            files.vacate(self._library, [claim.track_id for claim, _ in claims])
            for (track_id, same_audio), row in claims:
                files.update(self._library, track_id, row, same_audio=same_audio)
                self._placed.add(track_id)
                self._counts["changed" if self._owners.get(row["path"]) == track_id else "moved"] += 1
