"""Telling which track a newly seen file used to be."""

import os
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Set
from itertools import islice, takewhile
from typing import NamedTuple

from sidecut.library.files import Identity
from sidecut.library.tracks import State
from sidecut.scan import snippets
from sidecut.scan.rows import Row

_RETAGGED_SECONDS = 0.2  # the length of an MP3 with no header is a guess from the file's size
_CONVERTED_SECONDS = 2.0
_MOST_SUSPECTS = 30


class Claim(NamedTuple):
    track_id: int
    same_audio: bool  # if so, the track's features still hold


class LooseTracks:
    """The tracks whose file has gone or changed. Each can be claimed by one file."""

    def __init__(
        self, identities: Mapping[int, Identity], states: Mapping[int, State], new_roots: Set[int]
    ) -> None:
        self._free = dict(identities)
        self._states, self._new_roots = states, new_roots
        self._by_length = sorted((was.duration, track_id) for track_id, was in identities.items())
        self._by_key: dict[object, list[int]] = defaultdict(list)
        for track_id, was in identities.items():
            for key in _keys(was._asdict()):
                self._by_key[key].append(track_id)

    def claim_in_place(self, track_id: int, row: Row) -> Claim | None:
        """The claim of a changed file on its own track, if only its tags have changed."""
        was = self._free.get(track_id)
        if was and (_holds_audio_of(row, was) or (_as_long(row, was) and not was.snippet)):
            return self._take(track_id, same_audio=True)
        return None

    def claim_moved(self, row: Row) -> Claim | None:
        """The claim of a file on a track that had the same audio."""
        for track_id in islice(self._suspects(row), _MOST_SUSPECTS):
            was = self._free[track_id]
            untouched = (was.size, was.snippet) == (row["size"], row["snippet"]) and (
                was.modified == row["modified"] or _song(was._asdict()) == _song(row)
            )
            # An offline file may still exist. This one is only a copy of it, unless it was moved here, which
            # keeps the time of change, or the user has just named this folder.
            only_a_copy = (
                self._states.get(track_id) == "offline"
                and was.modified != row["modified"]
                and row["root_id"] not in self._new_roots
            )
            if not only_a_copy and (untouched or _holds_audio_of(row, was)):
                return self._take(track_id, same_audio=True)
        return None

    def claim_converted(self, row: Row) -> Claim | None:
        """The claim of a file on the one missing track that is the same song: an MP3 now ripped to FLAC."""
        key = _song(row) if row["title"] and row["artist"] else os.path.splitext(row["path"])[0]
        alike = [
            track_id
            for track_id in self._by_key.get(key, ())
            if track_id in self._free
            and self._states.get(track_id) == "missing"
            and abs(self._free[track_id].duration - row["duration"]) < _CONVERTED_SECONDS
        ]
        return self._take(alike[0], same_audio=False) if len(alike) == 1 else None

    def _suspects(self, row: Row) -> Iterator[int]:
        """Free tracks that may be this file's, the likeliest first."""
        start = bisect_left(self._by_length, (row["duration"] - _RETAGGED_SECONDS, 0))
        following = (self._by_length[index] for index in range(start, len(self._by_length)))
        for key in _keys(row):
            yield from (track_id for track_id in self._by_key.get(key, ()) if track_id in self._free)
        near = list(takewhile(lambda item: item[0] < row["duration"] + _RETAGGED_SECONDS, following))
        near.sort(key=lambda item: abs(item[0] - row["duration"]))
        yield from (track_id for _, track_id in near if track_id in self._free)

    def _take(self, track_id: int, *, same_audio: bool) -> Claim:
        del self._free[track_id]
        return Claim(track_id, same_audio)


def _keys(row: Row) -> list[object]:
    """What a moved file has in common with its track, from the most telling to the least."""
    content = row["size"], row["snippet"]
    folder, name = os.path.split(row["path"])
    keys: list[object] = [(*content, os.path.basename(folder), name), (*content, row["modified"]), content]
    return [*keys, os.path.splitext(row["path"])[0], *([_song(row)] if row["title"] else [])]


def _song(row: Row) -> tuple[str, str, str]:
    return row["title"], row["artist"], row["album"]


def _as_long(row: Row, was: Identity) -> bool:
    return bool(abs(was.duration - row["duration"]) < _RETAGGED_SECONDS)


def _holds_audio_of(row: Row, was: Identity) -> bool:
    return _as_long(row, was) and snippets.is_in(row["path"], was.snippet, size=was.size)
