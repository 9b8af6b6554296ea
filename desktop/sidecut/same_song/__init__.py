"""Whether two names stand for the same song. Matching playlists and finding duplicates both ask here."""

from typing import NamedTuple

from sidecut import names
from sidecut.same_song.credits import parse_credit, same_credit, share_someone
from sidecut.same_song.titles import Title, parse_title, same_version

#: Rips, masters and streams of one recording differ by their fades and gaps, in seconds.
SAME_LENGTH = 5.0
_SAME_MOVEMENT = 1.5  # for titles such as "Allegro", of which one artist has many


class SongName(NamedTuple):
    artist: str
    title: str
    album: str = ""
    duration: float | None = None


def is_same_song(one: SongName, other: SongName) -> bool:
    """Songs that this holds for have one of `parse_title(title).keys` in common."""
    first, second = parse_title(one.title), parse_title(other.title)
    gap = abs(one.duration - other.duration) if one.duration and other.duration else None
    if (gap or 0) > SAME_LENGTH or not _same_words(first, second):
        return False
    if gap is None and first.whole != second.whole and (first.has_label or second.has_label):
        return False
    if first.is_generic or second.is_generic:
        albums_differ = one.album and other.album and not same_album(one.album, other.album)
        if gap > _SAME_MOVEMENT if gap is not None else albums_differ or first.whole != second.whole:
            return False
    if not same_version(first, second) and not (gap is not None and _both_live(one, other)):
        return False
    credits = parse_credit(one.artist), parse_credit(other.artist)
    # Services credit a classical recording to different ones of its composer, orchestra and soloists.
    return same_credit(*credits) or (
        gap is not None and share_someone(*credits) and same_album(one.album, other.album)
    )


def same_album(one: str, other: str) -> bool:
    """Whatever the edition."""
    return bool(one and other) and parse_title(one).core == parse_title(other).core


def _same_words(one: Title, other: Title) -> bool:
    """A subtitle may be on one side only, or without its brackets."""
    if one.whole == other.whole:
        return True
    return one.core == other.core and (one.subtitles <= other.subtitles or other.subtitles <= one.subtitles)


def _both_live(one: SongName, other: SongName) -> bool:
    """One service marks each title of a live album, and another only the album."""

    def is_live(song: SongName) -> bool:
        version = parse_title(song.title).version
        return "live" in version if version else not {"live", "concert"}.isdisjoint(names.words(song.album))

    has_unmarked = not (parse_title(one.title).version and parse_title(other.title).version)
    return has_unmarked and is_live(one) and is_live(other)
