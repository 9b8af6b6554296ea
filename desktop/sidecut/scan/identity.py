"""Which file holds which track's recording. Every part of Sidecut that needs to know asks `match`.

The evidence is weighed in passes over all tracks and files at once, the strongest first, and each pass only
sees what the earlier ones left:

1. The same audio. Among copies, the file that stayed at the track's path wins, then the one most like it.
2. The same tags and length, as when a CD is ripped again, if no other file or track fits as well.
3. The same path, unless the tags or the length say that it is another song.
"""

import os
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

from sidecut import names
from sidecut.library.files import Identity
from sidecut.library.tracks import file_title
from sidecut.scan import snippets
from sidecut.scan.drives import Drives

#: Two rips or encodings of one recording differ in length by less than this many seconds.
SAME_LENGTH = 2
# The length of an MP3 with no header is a guess from the file's size, so retagging changes it.
_RETAGGED_SECONDS = 0.2
_SMALL_TAG_SECONDS = 0.02  # by an ID3v1 tag, at the lowest bitrates
_MOST_CANDIDATES = 200  # tracks whose audio is looked for in one file, in one pass

_Key = Callable[[Identity], Hashable]
_Test = Callable[[Identity, Identity], bool]  # of a track and a file


class Match(NamedTuple):
    track_id: int
    same_audio: bool  # if so, the track's features still hold


class Matches(NamedTuple):
    by_path: dict[bytes, Match]
    undecided: set[bytes]  # files that could not be read to tell


def match(
    tracks: Mapping[int, Identity],
    files: Sequence[Identity],
    drives: Drives,
    *,
    may_take: _Test | None = None,
) -> Matches:
    """Pair files with tracks, each at most once. `may_take` can forbid a pair."""
    undecided = set()

    @cache
    def same_audio(track: Identity, file: Identity) -> bool:
        if is_same_content(track, file):
            return True
        if not track.snippet or not _may_be_retagged(track, file):
            return False
        try:
            drives.touch(file.path)
            return snippets.is_in(file.path, track)
        except OSError:
            undecided.add(file.path)
            return False
        finally:
            drives.touch(None)

    def weigh() -> dict[bytes, Match]:
        pairing = _Pairing(tracks, files, may_take or (lambda _track, _file: True))
        pairing.by_audio(same_audio)
        pairing.by_tags()
        pairing.by_path()
        return pairing.matches

    return Matches(drives.run(weigh) if tracks and files else {}, undecided)


def find_among(
    tracks: Mapping[int, Identity], others: Mapping[int, Identity], drives: Drives
) -> dict[int, Match]:
    """For each of `tracks`, one of the `others` that is the same recording. Several may find the same one."""
    id_at = {other.path: other_id for other_id, other in others.items()}
    left, found = dict(tracks), {}
    while matches := match(left, list(others.values()), drives).by_path:
        for path, (track_id, same_audio) in matches.items():
            found[track_id] = Match(id_at[path], same_audio)
            del left[track_id]
    return found


def is_same_content(track: Identity, file: Identity) -> bool:
    """Whether two files have the same audio in the same place, which takes no reading to tell."""
    if (track.size, track.snippet, track.duration) != (file.size, file.snippet, file.duration):
        return False
    return bool(track.snippet) or (track.duration > 0 and _tags_and_time(track) == _tags_and_time(file))


def is_untouched(track: Identity, file: Identity) -> bool:
    """Whether nothing could be a better match for the track than this file."""
    return track.path == file.path and _tags(track) == _tags(file) and is_same_content(track, file)


class _Pairing:
    def __init__(self, tracks: Mapping[int, Identity], files: Sequence[Identity], may_take: _Test) -> None:
        self.matches: dict[bytes, Match] = {}
        self._tracks = dict(tracks)  # those that are still free
        self._files = {file.path: file for file in files}
        self._may_take = may_take

    def by_audio(self, same_audio: _Test) -> None:
        known_tags = {_tags(track) for track in self._tracks.values()}

        def stayed(track: Identity, file: Identity) -> bool:
            has_anothers_tags = _tags(file) != _tags(track) and _tags(file) in known_tags
            return not has_anothers_tags and same_audio(track, file)

        self._pair(lambda track: track.former_path, same_audio, of_file=_path)
        self._pair(_path, stayed)
        for key in _LIKENESSES:
            self._pair(key, same_audio)
        by_length = sorted((track.duration, id_) for id_, track in self._tracks.items() if _is_mp3(track))
        for file in filter(_is_mp3, list(self._files.values())):
            first, last = (
                bisect_left(by_length, (file.duration + s * _SMALL_TAG_SECONDS, 0)) for s in (-1, 1)
            )
            self._take_first(file, (id_ for _, id_ in by_length[first:last]), same_audio)

    def by_tags(self) -> None:
        index = self._index(_song)
        pairs = [
            (track_id, path)
            for path, file in self._files.items()
            for track_id in islice(index.get(_song(file), ()), _MOST_CANDIDATES)
            if _is_another_rip(self._tracks[track_id], file) and self._may_take(self._tracks[track_id], file)
        ]
        rivals = Counter(each for pair in pairs for each in pair)
        for track_id, path in pairs:
            if rivals[track_id] == rivals[path] == 1:
                self._take(track_id, path, same_audio=False)

    def by_path(self) -> None:
        self._pair(_path, _may_replace, same_audio=False)
        self._pair(_stem, lambda *both: _may_replace(*both) and _as_long(*both), same_audio=False)

    def _pair(self, key: _Key, fits: _Test, *, of_file: _Key | None = None, same_audio: bool = True) -> None:
        """One pass: give each file the first free track that has its key and that it fits."""
        index = self._index(key) if self._files else {}
        for file in list(self._files.values()) if index else ():
            candidates = index.get((of_file or key)(file), {})
            if track_id := self._take_first(file, candidates, fits, same_audio=same_audio):
                del candidates[track_id]

    def _index(self, key: _Key) -> dict[Hashable, dict[int, None]]:
        index: dict[Hashable, dict[int, None]] = defaultdict(dict)
        for track_id, track in self._tracks.items():
            if (value := key(track)) is not None:
                index[value][track_id] = None
        return index

    def _take_first(
        self, file: Identity, candidates: Iterable[int], fits: _Test, *, same_audio: bool = True
    ) -> int | None:
        for track_id in islice(filter(self._tracks.__contains__, candidates), _MOST_CANDIDATES):
            if self._may_take(track := self._tracks[track_id], file) and fits(track, file):
                self._take(track_id, file.path, same_audio=same_audio)
                return track_id
        return None

    def _take(self, track_id: int, path: bytes, *, same_audio: bool) -> None:
        del self._tracks[track_id], self._files[path]
        self.matches[path] = Match(track_id, same_audio)


def _path(each: Identity) -> bytes:
    return each.path


def _stem(each: Identity) -> bytes:
    return os.path.splitext(each.path)[0]


def _suffix(each: Identity) -> bytes:
    return os.path.splitext(each.path)[1].lower()


def _is_mp3(each: Identity) -> bool:
    return _suffix(each) == b".mp3"


def _name_in_folder(each: Identity) -> tuple[bytes, bytes]:
    folder, name = os.path.split(each.path)
    return os.path.basename(folder), name


def _tags(each: Identity) -> tuple[object, ...]:
    return each.title, each.artist, each.album, each.number


def _tags_and_time(each: Identity) -> tuple[object, ...]:
    return _tags(each), each.size, each.modified


def _song(each: Identity) -> tuple[str, str] | None:
    return (names.fold(each.artist), names.bare_title(each.title)) if each.artist and each.title else None


#: Where to look for a track's audio, from what an original keeps when it is moved to what any copy does.
_LIKENESSES: tuple[_Key, ...] = (
    lambda each: (_tags_and_time(each), _name_in_folder(each)),
    _tags_and_time,
    lambda each: (_tags(each), _name_in_folder(each)),
    lambda each: (_tags(each), each.size, each.snippet),
    _song,
    _path,
    lambda each: (each.size, each.snippet),
    _name_in_folder,
    lambda each: (_suffix(each), round(each.duration, 3)),
)


def _may_be_retagged(track: Identity, file: Identity) -> bool:
    same_bitrate = not (track.bitrate and file.bitrate) or 0.9 < track.bitrate / file.bitrate < 1.1
    return same_bitrate and abs(track.duration - file.duration) < _RETAGGED_SECONDS


def _as_long(track: Identity, file: Identity) -> bool:
    return abs(track.duration - file.duration) < SAME_LENGTH


def _differ(one: str | None, other: str | None) -> bool:
    return bool(one and other and names.bare_title(one) != names.bare_title(other))


def _is_another_rip(track: Identity, file: Identity) -> bool:
    """For two files with one artist and title. An album may use a title, such as "Allegro", several times."""
    same_number = not (track.number and file.number) or track.number == file.number
    return same_number and _as_long(track, file) and not _differ(track.album, file.album)


def _may_replace(track: Identity, file: Identity) -> bool:
    """Whether other audio under a track's name is the same song, such as an edit or a better rip."""
    if _differ(track.title, file.title) or _differ(track.artist, file.artist):
        return False
    title = file.title or file_title(file.path)
    return _as_long(track, file) or not (names.is_generic_title(title) or _differ(track.album, file.album))
