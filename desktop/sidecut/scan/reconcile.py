"""Bringing the library into line with the disk. A scan never loses a track, or anything that refers to one.

New files that can be no known track are added as they are read, so that songs appear during a first scan.
All others wait until the last file is read, and are then matched at once by `identity.match`.
"""

import os
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from sidecut import paths
from sidecut.library import files, folders, playlist_files, problems, tracks
from sidecut.library.database import Library
from sidecut.library.files import File, Identity, Row
from sidecut.scan import copies, folder_moves, identity
from sidecut.scan.drives import Drives, StalledError
from sidecut.scan.folder_moves import Move
from sidecut.scan.identity import Match
from sidecut.scan.walk import Listing

#: Reads files, and gives them in batches as they come: each with its row, or with why it is at fault, or with
#: the error that kept it from being read this time.
Reader = Callable[[Sequence[File]], Iterable[Sequence[tuple[File, Row | str | Exception]]]]

_SEPARATOR = os.fsencode(os.sep)
_UPDATES_AT_ONCE = 200  # few enough that an edit in the window never waits long


def reconcile(library: Library, listing: Listing, read: Reader, drives: Drives) -> dict[str, int]:
    """Store what `listing` found, and count it. Only new and changed files are opened."""
    scan = _Scan(library, listing, drives)
    if scan.to_read:
        scan.read(read)
    scan.deal_with_unseen()
    scan.follow_folders()
    problems.set_unreadable(library, scan.unreadable)
    problems.set_notes(library, listing.skipped | dict.fromkeys(listing.cue_images, problems.CUE_IMAGE))
    playlist_files.set_found(library, listing.playlists, scan.is_offline)
    return {
        **scan.counts,
        "missing": len(tracks.in_state(library, "missing")),
        "offline": len(tracks.in_state(library, "offline")),
        "unreadable": len(scan.unreadable),
    }


class _Scan:
    def __init__(self, library: Library, listing: Listing, drives: Drives) -> None:
        self._library, self._listing, self._drives = library, listing, drives
        self.counts = Counter(added=0, changed=0, moved=0)
        self.unreadable = {File(path): reason for path, reason in listing.unreadable.items()}
        self.is_offline = paths.within([*listing.unreachable, *_empty_drives(library, listing)])
        self.to_read: list[File] = []
        self._known = files.known(library)
        self._unseen = dict(self._known)  # the tracks whose paths hold no file, or a changed one
        self._added: list[bytes] = []
        self._returned: list[int] = []  # the tracks that were away and are present again
        self._moves: list[Move] = []
        self._sort_listing()

    def _sort_listing(self) -> None:
        failed_before = problems.unreadable(self._library)
        for file in self._listing.audio:
            known = self._known.get(file.path)
            if known and known[2:] == file[1:] and known[1] != "forgotten":
                del self._unseen[file.path]
                if known[1] != "present":
                    self._returned.append(known[0])
            elif file in failed_before:
                self.unreadable[file] = failed_before[file]
            else:
                self.to_read.append(file)
        files.set_state(self._library, self._returned, "present")

        # Where an original may have come back, the copy that stood in for it is matched anew.
        stand_in_for = files.standing_in(self._library) if self.to_read else {}
        self._contested = {stand_in_for[file.path] for file in self.to_read if file.path in stand_in_for}
        for path in sorted(self._contested - self._unseen.keys()):
            self._unseen[path] = self._known[path]
            self.to_read.append(File(path, *self._known[path][2:]))

    def read(self, read: Reader) -> None:
        loose = files.identities(self._library, (track_id for track_id, *_ in self._unseen.values()))
        lengths = sorted(track.duration for track in loose.values())
        may_take = self._rule_for_offline_tracks()
        waiting: list[Row] = []
        for batch in read(self.to_read):
            new: list[Row] = []
            untouched = []
            for row in self._rows_among(batch):
                owner = self._known.get(row["path"])
                if not owner:
                    (waiting if _has_near(lengths, row["duration"]) else new).append(row)
                elif row["path"] not in self._contested and identity.is_untouched(
                    loose[owner[0]], files.identity_of(row)
                ):
                    untouched.append((row, Match(owner[0], same_audio=True)))
                else:
                    waiting.append(row)
            self._add(new)
            self._place(untouched, loose)

        found = [files.identity_of(row) for row in waiting]
        matches, undecided = identity.match(loose, found, self._drives, may_take=may_take)
        self._place([(row, matches[row["path"]]) for row in waiting if row["path"] in matches], loose)
        self._add([row for row in waiting if row["path"] not in matches and row["path"] not in undecided])

    def _rows_among(self, batch: Sequence[tuple[File, Row | str | Exception]]) -> Iterable[Row]:
        for file, outcome in batch:
            if isinstance(outcome, str):
                self.unreadable[file] = outcome
            elif not isinstance(outcome, Exception):
                yield outcome
            elif isinstance(outcome, OSError) and not isinstance(outcome, StalledError | FileNotFoundError):
                # With no size on record, the next scan tries again.
                self.unreadable[File(file.path)] = outcome.strerror or str(outcome)

    def _rule_for_offline_tracks(self) -> Callable[[Identity, Identity], bool]:
        """An offline file may still exist. Another takes its track only if it seems to have been moved."""
        vacant = (root for root in folders.roots(self._library) if not folders.tracks_in(self._library, root))
        is_in_new_root = paths.within(vacant if any(map(self.is_offline, self._unseen)) else [])
        return lambda track, file: (
            not self.is_offline(track.path)
            or self._known[track.path][1] in ("missing", "forgotten")  # it was gone before its drive was
            or file.modified == track.modified
            or file.path == track.former_path
            or is_in_new_root(file.path)
        )

    def _add(self, rows: list[Row]) -> None:
        for start in range(0, len(rows), _UPDATES_AT_ONCE):
            with self._library.writing():
                for row in (some := rows[start : start + _UPDATES_AT_ONCE]):
                    if row["path"] in self._known:
                        files.vacate(self._library, row["path"])
                files.add(self._library, some)
        self._added += [row["path"] for row in rows]
        self.counts["added"] += len(rows)

    def _place(self, matched: list[tuple[Row, Match]], loose: dict[int, Identity]) -> None:
        for start in range(0, len(matched), _UPDATES_AT_ONCE):
            with self._library.writing():
                for row, (track_id, same_audio) in matched[start : start + _UPDATES_AT_ONCE]:
                    was = loose.pop(track_id)
                    stands_in = self.is_offline(was.path) and was.touched != row["touched"]
                    files.place(self._library, track_id, row, same_audio=same_audio, stands_in=stands_in)
                    if was.path != row["path"]:
                        self._moves.append(Move(was.path, row["path"], may_return=stands_in))
                    state = self._unseen.pop(was.path)[1]
                    self._returned += [track_id] * (state != "present")
                    kind = "changed" if was.path == row["path"] else "moved"
                    self.counts["added" if state == "forgotten" else kind] += 1

    def deal_with_unseen(self) -> None:
        """Each track that no file has claimed is offline, or else takes a copy of its file, or is missing."""
        if not self._unseen:
            return
        listed = {file.path for file in self._listing.audio}
        renamed = {move.new for move in self._moves}
        taken = renamed.union(self._added)
        offline, gone, long_gone, skipped = [], [], [], []
        is_skipped = paths.within(self._listing.skipped)
        for path, (track_id, state, *_) in self._unseen.items():
            if state in ("missing", "forgotten"):
                long_gone.append(track_id)
            elif self.is_offline(path) or self._drives.is_stalled(path):
                offline += [track_id] * (state == "present")
            elif is_skipped(path) and not files.with_user_data(self._library, [track_id]):
                skipped.append(track_id)
            elif path in taken or path not in listed:
                gone.append(track_id)
        files.set_state(self._library, offline, "offline")
        if skipped:
            files.forget(self._library, skipped)
        moves, missing = copies.merge_with_copies(self._library, gone, self._drives, renamed=renamed)
        files.set_state(self._library, missing, "missing")
        if self._returned:
            moves += copies.merge_with_copies(self._library, long_gone, self._drives, among=self._returned)[0]
        self._moves += moves
        self.counts["moved"] += len(moves)

    def follow_folders(self) -> None:
        is_in_root = paths.within(folders.roots(self._library))

        @cache
        def is_gone(folder: bytes) -> bool:
            return is_in_root(folder) and (folder not in self._listing.folders or self.is_offline(folder))

        folder_moves.follow(self._library, self._moves, added=self._added, is_gone=is_gone)


def _empty_drives(library: Library, listing: Listing) -> list[bytes]:
    """A drive with no audio at all is taken for the mount point of one that is unplugged."""
    with_audio = sorted(
        {paths.prefix(folder) for folder in {f.path.rpartition(_SEPARATOR)[0] for f in listing.audio}}
    )

    def has_audio(drive: bytes) -> bool:
        at = bisect_left(with_audio, start := paths.prefix(drive))
        return at < len(with_audio) and with_audio[at].startswith(start)

    return [drive for drive in folders.drives(library) if not paths.is_audio(drive) and not has_audio(drive)]


def _has_near(lengths: list[float], duration: float) -> bool:
    at = bisect_left(lengths, duration - identity.SAME_LENGTH)
    return at < len(lengths) and lengths[at] < duration + identity.SAME_LENGTH
