"""The one matcher: which track a playlist file means.

It tries the path as written, then the longest path ending, then the song's name and length. It never touches
the disk or an address. Among copies of one song it takes the best; between different songs it does not guess.
"""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from urllib.parse import unquote

from sidecut import names
from sidecut.exchange.parsed import is_address
from sidecut.library.playlists import Reference
from sidecut.library.tracks import Track
from sidecut.same_song import SAME_LENGTH, SongName, is_same_song, same_album
from sidecut.same_song.credits import parse_credit, same_credit, share_someone
from sidecut.same_song.titles import parse_title

_FILE_URL = re.compile(r"file:(//(localhost)?(?=/))?(/(?=[a-z]:))?", re.IGNORECASE)
_COMMON_FOLDER = re.compile(
    r"(cd|dis[ck]|side) ?\w{0,2}|greatest hits|(the )?best of|live|singles|music|unknown.*"
)
_SUFFIX = re.compile(r"(?<=.)\.[\w+]{2,4}$")
TRACK_NUMBER = re.compile(r"^(\d-)?\d{1,3}[\s.-]+")
_DASH = re.compile(" [-–—] ")
_MOST_COMPARED = 50  # tracks for one entry, so that time grows in step with the input


class _Index:
    """Tracks, which are grouped by a feature when that is first asked for, and so are those groups."""

    def __init__(self, tracks: Sequence[Track] = ()) -> None:
        self.tracks = tracks
        self._groups: dict[Hashable, dict[Hashable, list[Track]]] = {}
        self._below: dict[Hashable, _Index] = {}

    def having(self, feature: Callable[..., Iterable[Hashable]], value: Hashable, *args: int) -> "_Index":
        if (groups := self._groups.get((feature, args))) is None:
            groups = self._groups[feature, args] = defaultdict(list)
            for track in self.tracks:
                for each in feature(track, *args):
                    groups[each].append(track)
        if (key := (feature, args, value)) not in self._below:
            self._below[key] = _Index(groups.get(value, ()))
        return self._below[key]

    @cached_property
    def few(self) -> Sequence[Track]:
        """The tracks, or none if they are too many to tell apart."""
        return self.tracks if len(self.tracks) <= _MOST_COMPARED else ()


class Matcher:
    def __init__(self, tracks: Sequence[Track]) -> None:
        """A forgotten track is found by its very path alone."""
        self._all = _Index([track for track in tracks if track.state != "forgotten"])
        self._by_path = {track.path: track for track in tracks}

    def match(self, reference: Reference) -> int | None:
        paths = _spellings(reference)
        exact = next(filter(None, map(self._by_path.get, paths)), None)
        if exact and not _other_length(exact, reference):
            return exact.id
        # An album may have been renumbered since, so that the path holds another song.
        by_path = (
            [exact] if exact else next(filter(None, (self._by_ending(each, reference) for each in paths)), [])
        )
        if len(by_path) == 1 and not _other_length(by_path[0], reference):
            return by_path[0].id
        by_name = self._by_name(reference, paths)
        chosen = _choose([track for track in by_name if track in by_path] or by_name or by_path, reference)
        return chosen and chosen.id

    def _by_ending(self, path: str, reference: Reference) -> list[Track]:
        """The tracks that share the longest ending with `path`."""
        found = self._all.having(_folded_stem, name := names.fold(_stem(path)))
        if not found.tracks and (name := _legible(_stem(path))):
            found = self._all.having(_legible_stem, name)
        folders, shared = _folders(path), 0
        while shared < len(folders) and (deeper := found.having(_folder, folders[shared], shared)).tracks:
            found, shared = deeper, shared + 1
        fitting = found.few
        if all(map(_COMMON_FOLDER.fullmatch, folders[:shared])):
            # The name alone fits, so it must say something, and nothing may speak against it.
            is_generic = parse_title(name).is_generic and shared < len(_folders(reference.location))
            fitting = [] if is_generic else [each for each in fitting if not _contradicts(each, reference)]
        name = names.caseless(os.path.basename(path))
        return _best(fitting, lambda track: (names.caseless(os.path.basename(track.path)) == name,))

    def _by_name(self, reference: Reference, paths: list[str]) -> list[Track]:
        _, label, artist, album, duration, *_ = reference
        label = label or (TRACK_NUMBER.sub("", _stem(paths[-1])) if paths else "")
        readings = [(artist, label)] if artist else list(_readings(label))
        if len(folders := _folders(reference.location)) > 1 and not reference.title:
            readings.append((folders[1], label))  # as in Artist/Album/01 Title.mp3
            album = folders[0]
        found = {
            track.id: track
            for song in (SongName(*reading, album, duration) for reading in readings)
            for track in self._namesakes(song)
            if any(is_same_song(song, own) for own in _names_of(track))
        }
        if found or artist or not (duration and reference.title):
            return list(found.values())
        titled = self._all.having(_title_keys, (title := parse_title(label)).whole).few
        return [track for track in titled if _as_long(track, reference) and parse_title(track.name) == title]

    def _namesakes(self, song: SongName) -> Iterator[Track]:
        for key in parse_title(song.title).keys:
            titled = self._all.having(_title_keys, key)
            yield from titled.few
            for artist in () if titled.few else parse_credit(song.artist).keys:
                own = titled.having(_artist_keys, artist)
                yield from own.few or own.having(_album_key, parse_title(song.album).core).few


def _choose(tracks: list[Track], reference: Reference) -> Track | None:
    """The track that the entry's details fit best. Of several, the best copy, if they are all one song."""
    fitting = _best(tracks, lambda track: _detail(track, reference))
    if not all(_are_copies(fitting[0], other) for other in fitting[1:]):
        return None
    return max(fitting, key=lambda track: (track.quality, -track.id), default=None)


def _are_copies(one: Track, other: Track) -> bool:
    is_same_file = (one.size, one.duration, one.name) == (
        other.size,
        other.duration,
        other.name,
    ) and one.duration
    return bool(is_same_file) or any(is_same_song(a, b) for a in _names_of(one) for b in _names_of(other))


def _names_of(track: Track) -> list[SongName]:
    """By its artist and by its album's. A file without tags may be called "Artist - Title"."""
    credits = [(artist, track.name) for artist in (track.artist, track.album_artist) if artist]
    readings = credits or _readings(TRACK_NUMBER.sub("", track.name))
    return [SongName(artist, title, track.album or "", track.duration) for artist, title in readings]


def _title_keys(track: Track) -> set[str]:
    titles = [track.name] if track.artist else [track.name, *(song.title for song in _names_of(track))]
    return {key for title in titles for key in parse_title(title).keys}


def _artist_keys(track: Track) -> set[str]:
    return {key for song in _names_of(track) for key in parse_credit(song.artist).keys}


def _album_key(track: Track) -> list[str]:
    return [parse_title(track.album or "").core]


def _folded_stem(track: Track) -> list[str]:
    return [names.fold(_stem(track.path))]


def _legible_stem(track: Track) -> list[str]:
    return [] if track.raw_path.isascii() else [_legible(_stem(track.path))]


def _folder(track: Track, depth: int) -> list[str]:
    return _folders(track.path)[depth : depth + 1]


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
    return _SUFFIX.sub("", path[max(path.rfind("/"), path.rfind("\\")) + 1 :])


def _folders(path: str) -> list[str]:
    """The folders of a path, innermost first."""
    return names.fold(path).replace("\\", "/").split("/")[-2::-1]


def _legible(name: str) -> str:
    """What is left of a name whatever code page it was misread in, if that is enough to go by."""
    plain = re.sub(r"[^ -~]|\?", "", names.caseless(name))
    return plain if len(name) > len(plain) >= len(name) / 2 else ""


def _readings(label: str) -> Iterator[tuple[str, str]]:
    """Each artist and title that "A - B" may stand for."""
    for dash in list(_DASH.finditer(label))[:5]:
        left, right = label[: dash.start()], label[dash.end() :]
        yield from ((left, right), (right, left))


def _as_long(track: Track, reference: Reference) -> bool:
    return bool(reference.duration) and abs(track.duration - (reference.duration or 0)) <= 1


def _other_length(track: Track, reference: Reference) -> bool:
    return bool(
        reference.duration and track.duration and abs(track.duration - reference.duration) > SAME_LENGTH
    )


def _contradicts(track: Track, reference: Reference) -> bool:
    """Whether the entry's length or artist is not the track's."""
    if _other_length(track, reference):
        return True
    credits = [reference.artist] if reference.artist else [artist for artist, _ in _readings(reference.title)]
    # Other letters may be misread or transliterated, and in "07 - Title" there is no artist.
    if not (
        credits and track.artist and all(x.isascii() and not x.isdigit() for x in (*credits, track.artist))
    ):
        return False
    pairs = ((parse_credit(each), parse_credit(own.artist)) for each in credits for own in _names_of(track))
    return not any(same_credit(*pair) or share_someone(*pair) for pair in pairs)


def _detail(track: Track, reference: Reference) -> tuple[bool, ...]:
    """What tells one edition of a song from another."""
    label, title = names.fold(reference.title), names.fold(track.name)
    return (
        track.state != "missing",
        bool(reference.album) and names.fold(track.album or "") == names.fold(reference.album),
        same_album(track.album or "", reference.album),
        parse_title(track.name).subtitles == parse_title(reference.title).subtitles
        and bool(reference.artist),
        label == title or label.endswith(f" - {title}"),
        _as_long(track, reference),
    )


def _best(tracks: Iterable[Track], merit: Callable[[Track], tuple[int, ...]]) -> list[Track]:
    rated = [(merit(track), track) for track in tracks]
    top = max((value for value, _ in rated), default=None)
    return [track for value, track in rated if value == top]
