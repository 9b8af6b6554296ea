"""Name disambiguation: which of the artists with one name, if any, is the one in the library."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches

from sidecut import names
from sidecut.words import genres
from sidecut.words.genres import Agreement

_EDITION = re.compile(
    r"\s*[(\[][^)\]]*[)\]]|\s-\s(?:single|ep)$|\s(?:ep|(?:cd|dis[ck]) ?\d+)$", re.IGNORECASE
)
_GENERIC_TITLE = re.compile(
    r"(?:the )?(?:(?:very )?best of|greatest hits|hits|live|demos?|ep|singles?|collection|anthology|untitled"
    r"|remixes|unplugged|essential|gold|unknown(?: album)?|(?:track )?(?:[ivx]+|\d+)|)"
)
# How many of the user's albums, with none of them in a candidate's list, rule that candidate out.
_UNLISTED_ALBUMS = {Agreement.UNKNOWN: 1, Agreement.SAME_FAMILY: 2, Agreement.SAME_STYLE: 3}
_LONG_LIST = 100  # a list this long may be cut off, and such artists are reissued under many titles
_SIMILAR = 0.85  # the difflib ratio at which two titles are the same


@dataclass(frozen=True, slots=True)
class Candidate:
    """An artist in MusicBrainz."""

    id: str
    albums: Collection[str] | None  # with singles and EPs; None until they have been fetched
    terms: Collection[str]


@dataclass(frozen=True, slots=True)
class Evidence:
    """What the user's files say of an artist."""

    name: str
    #: Each title, with the confidence from 0 to 1 that it is the artist's own album and not a compilation.
    albums: Mapping[str, float] = field(default_factory=dict)
    songs: Collection[str] = ()
    genres: Collection[str] = ()


def disambiguate(candidates: Sequence[Candidate], evidence: Evidence) -> str | None:
    """The id of the matching candidate, "" for no match, or None if album lists are needed to tell."""
    if len(candidates) > 1:
        albums = distinctive_titles(evidence.name, evidence.albums)
        if albums and any(candidate.albums is None for candidate in candidates):
            return None
        candidates = _best_matches(candidates, albums, evidence)
    return _verify(candidates[0], evidence) if len(candidates) == 1 else ""


def distinctive_titles(artist: str, titles: Iterable[str]) -> set[str]:
    """Normalised titles, without those that any namesake could have: self-titled, or "Greatest Hits"."""
    own_name = f" {_normalised(artist)} "
    bare = {_normalised(_EDITION.sub("", title)) for title in titles}
    return {
        title for title in bare if not _GENERIC_TITLE.fullmatch(f" {title} ".replace(own_name, " ").strip())
    }


def _best_matches(candidates: Sequence[Candidate], albums: set[str], evidence: Evidence) -> list[Candidate]:
    """The candidates that the albums, or else the genres, point to. Several are left if neither is clear."""
    shared = {
        each.id: len(albums & distinctive_titles(evidence.name, each.albums or ())) for each in candidates
    }
    most = max(shared.values())
    # One title in common can be chance, so a candidate stays in until another has over twice as many.
    left = [candidate for candidate in candidates if 2 * shared[candidate.id] >= most]
    common = [len(set(evidence.genres).intersection(candidate.terms)) for candidate in left]
    fitting = [candidate for candidate, count in zip(left, common, strict=True) if count]
    # An untagged namesake might play rock too: it takes two genres in common to rule it out.
    is_clear = len(fitting) == 1 and (all(candidate.terms for candidate in left) or max(common) > 1)
    return fitting if is_clear else left


def _verify(candidate: Candidate, evidence: Evidence) -> str | None:
    """Accept the one candidate left, unless genres or albums speak against it and no title speaks for it."""
    agreement = genres.compare(evidence.genres, candidate.terms)
    conflict = agreement is Agreement.CONFLICT
    own_albums = {
        title: confidence
        for album, confidence in evidence.albums.items()
        if confidence
        for title in distinctive_titles(evidence.name, [album])
    }
    if not conflict and sum(own_albums.values()) < _UNLISTED_ALBUMS[agreement]:
        return candidate.id
    if candidate.albums is None:
        return None if evidence.albums or evidence.songs else ""
    if distinctive_titles(evidence.name, evidence.albums.keys() & candidate.albums):
        return candidate.id  # the usual case, which needs no normalising of a whole list
    listed = distinctive_titles(evidence.name, candidate.albums)
    if _has_title_in(listed, evidence):
        return candidate.id
    is_comparable = 0 < len(candidate.albums) < _LONG_LIST and _is_latin(listed) == _is_latin(own_albums)
    return "" if conflict or is_comparable else candidate.id


def _has_title_in(listed: set[str], evidence: Evidence) -> bool:
    """Whether one of the user's songs or albums is listed. An album's spelling or subtitle may differ."""
    albums = distinctive_titles(evidence.name, evidence.albums)
    return (
        not listed.isdisjoint(albums)
        or not listed.isdisjoint(distinctive_titles(evidence.name, map(names.bare_title, evidence.songs)))
        or any(_contains(album, title) or _contains(title, album) for album in albums for title in listed)
        or any(get_close_matches(album, listed, 1, _SIMILAR) for album in albums)
    )


def _contains(title: str, part: str) -> bool:
    """Whether `title` is `part` with a subtitle or a prefix. One word in common is too often chance."""
    return " " in part and (title.startswith(f"{part} ") or title.endswith(f" {part}"))


def _is_latin(titles: Collection[str]) -> bool:
    """Whether most of these normalised titles are in Latin letters. Transliterated titles never match."""
    return 2 * sum(title.isascii() for title in titles) >= len(titles)


def _normalised(title: str) -> str:
    return " ".join(names.words(title.replace("&", " and "))).removeprefix("the ")
