"""The one matcher: which track a playlist file means.

It tries the path as written, then the longest path ending that fits one track, then artist, title and
length. It never touches the disk or an address, and where two tracks fit equally well it does not guess.
"""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import takewhile
from urllib.parse import unquote

from rapidfuzz import fuzz

from sidecut import names
from sidecut.library.playlists import Reference
from sidecut.library.tracks import Track

_ADDRESS = re.compile(r"(?!file:)[a-z][a-z0-9+.-]+://|spotify:", re.IGNORECASE)
_FILE_URL = re.compile(r"file:(//(localhost)?(?=/))?(/(?=[a-z]:))?", re.IGNORECASE)
_COMMON_FOLDER = re.compile(
    r"(cd|dis[ck]|side) ?\w{0,2}|greatest hits|(the )?best of|live|singles|music|unknown.*"
)
_TRACK_NUMBER = re.compile(r"^\d{1,3}[\s.-]+")
_DASH = re.compile(" [-–—] ")
_BETWEEN_NAMES = re.compile(r"[,&/]| and | with | x ")
_SAME_LENGTH = 5.0  # seconds; rips, streams and rounded #EXTINF lines differ by a few
_SAME_NAME = 90  # of 100, by edit distance


def is_address(location: str) -> bool:
    return _ADDRESS.match(location) is not None


class Matcher:
    def __init__(self, tracks: Sequence[Track]) -> None:
        """A forgotten track is found by its very path alone."""
        self._tracks = [track for track in tracks if track.state != "forgotten"]
        self._by_path = {track.path: track.id for track in tracks}

    def match(self, reference: Reference) -> int | None:
        paths = _spellings(reference)
        for path in paths:
            if track_id := self._by_path.get(path):
                return track_id
        by_path = next(filter(None, (self._by_ending(path, reference) for path in paths)), [])
        if len(by_path) == 1:
            return by_path[0].id
        fitting = [track for track in self._by_name(reference, paths) if not _other_length(track, reference)]
        if by_path:
            fitting = [track for track in by_path if track in fitting] or by_path
        fitting = _best(fitting, lambda track: _detail(track, reference))
        return fitting[0].id if len(fitting) == 1 else None

    def _by_ending(self, path: str, reference: Reference) -> list[Track]:
        """The tracks that share the longest ending with `path`."""
        name, found = names.fold(_stem(path)), self._stems.get(names.fold(_stem(path)), [])
        if not found and (name := _legible(_stem(path))):
            found = self._legible_stems.get(name, [])
        folders = _folders(path)
        shared = {track.id: _shared(folders, _folders(track.path)) for track in found}
        if all(map(_COMMON_FOLDER.fullmatch, folders[: max(shared.values(), default=0)])):
            # The name alone fits, so it must say something, and nothing may speak against it.
            needed = len(_folders(reference.location)) if names.is_generic_title(name) else 0
            found = [
                each for each in found if shared[each.id] >= needed and not _contradicts(each, reference)
            ]
        name = names.caseless(os.path.basename(path))
        return _best(
            found, lambda track: (shared[track.id], names.caseless(os.path.basename(track.path)) == name)
        )

    def _by_name(self, reference: Reference, paths: list[str]) -> list[Track]:
        label = reference.title or (_TRACK_NUMBER.sub("", _stem(paths[-1])) if paths else "")
        found = {}
        for artist, title in [(reference.artist, label)] if reference.artist else _readings(label):
            for track in self._titles.get(names.bare_title(title), ()):
                if _same_artist(artist, track):
                    found[track.id] = track
        if not found and reference.title and not reference.artist and reference.duration:
            return [
                track for track in self._titles.get(names.bare_title(label), ()) if _as_long(track, reference)
            ]
        untagged = self._stems.get(
            names.fold(f"{reference.artist} - {label}" if reference.artist else label), []
        )
        return list(found.values()) or [
            track for track in untagged if not track.artist and " - " in track.name
        ]

    @cached_property
    def _stems(self) -> dict[str, list[Track]]:
        return self._index(lambda track: names.fold(_stem(track.path)))

    @cached_property
    def _legible_stems(self) -> dict[str, list[Track]]:
        return self._index(lambda track: "" if track.raw_path.isascii() else _legible(_stem(track.path)))

    @cached_property
    def _titles(self) -> dict[str, list[Track]]:
        return self._index(lambda track: names.bare_title(track.name))

    def _index(self, key: Callable[[Track], str]) -> dict[str, list[Track]]:
        index = defaultdict(list)
        for track in self._tracks:
            index[key(track)].append(track)
        return index


def _spellings(reference: Reference) -> list[str]:
    """The absolute paths that a location may mean, the literal one first."""
    location = reference.location
    if not location or is_address(location):
        return []
    literal = [location, location.replace("\\", "/")]
    if url := _FILE_URL.match(location):
        literal = [location[url.end() :].replace("\\", "/")]
    decoded = unquote(literal[-1], errors="surrogateescape")
    spellings = [decoded, *literal] if url else [*literal, decoded]
    return list(dict.fromkeys(os.path.normpath(os.path.join(reference.base, each)) for each in spellings))


def _stem(path: str) -> str:
    name = path[max(path.rfind("/"), path.rfind("\\")) + 1 :]
    return name.rpartition(".")[0] or name


def _folders(path: str) -> list[str]:
    """The folders of a path, innermost first."""
    return re.split(r"[/\\]", names.fold(path))[-2::-1]


def _shared(these: list[str], those: list[str]) -> int:
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(these, those, strict=False)))


def _legible(name: str) -> str:
    """What is left of a name whatever code page it was misread in, if that is enough to go by."""
    plain = re.sub(r"[^ -~]|\?", "", names.caseless(name))
    return plain if len(name) > len(plain) >= len(name) / 2 else ""


def _readings(label: str) -> Iterator[tuple[str, str]]:
    """Each artist and title that "A - B" may stand for."""
    for dash in _DASH.finditer(label):
        left, right = label[: dash.start()], label[dash.end() :]
        yield from ((left, right), (right, left))


def _people(credit: str) -> list[str]:
    parts = (part for artist in names.artists_in(credit) for part in _BETWEEN_NAMES.split(names.fold(artist)))
    return [" ".join(names.words(part)).removeprefix("the ") or part for part in parts if part.strip()]


def _same_artist(credit: str, track: Track) -> bool:
    theirs = _people(f"{track.artist or ''};{track.album_artist or ''}")
    return any(
        fuzz.ratio(one, other) >= _SAME_NAME and re.findall(r"\d+", one) == re.findall(r"\d+", other)
        for one in _people(credit)
        for other in theirs
    )


def _as_long(track: Track, reference: Reference) -> bool:
    return abs(track.duration - (reference.duration or 0)) <= 1


def _other_length(track: Track, reference: Reference) -> bool:
    return bool(
        reference.duration and track.duration and abs(track.duration - reference.duration) > _SAME_LENGTH
    )


def _contradicts(track: Track, reference: Reference) -> bool:
    """Whether the entry's length or artist is not the track's."""
    if _other_length(track, reference):
        return True
    credits = [reference.artist] if reference.artist else [artist for artist, _ in _readings(reference.title)]
    # Other letters may be misread or transliterated, and in "07 - Title" there is no artist.
    is_clear = bool(credits and track.artist) and all(
        each.isascii() and not each.isdigit() for each in credits
    )
    return is_clear and str(track.artist).isascii() and not any(_same_artist(each, track) for each in credits)


def _detail(track: Track, reference: Reference) -> tuple[bool, ...]:
    """What tells one edition of a song from another."""
    return (
        bool(reference.album) and names.fold(track.album or "") == names.fold(reference.album),
        names.fold(track.name) == names.fold(reference.title),
        bool(reference.duration) and _as_long(track, reference),
        track.state != "missing",
    )


def _best(tracks: Iterable[Track], merit: Callable[[Track], tuple[int, ...]]) -> list[Track]:
    rated = [(merit(track), track) for track in tracks]
    top = max((value for value, _ in rated), default=None)
    return [track for value, track in rated if value == top]
