"""The records that the services return, as they are cached. This module needs no HTTP library."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from sidecut import names

_ARTIST_ID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_ENTITY_LINK = re.compile(r"wikidata\.org/(?:wiki|entity)/(Q[1-9]\d*)")
_UNPRINTABLE = re.compile("[\0-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
# MusicBrainz's "Various Artists", "[unknown]" and "[no artist]", whose tags describe nobody.
_PLACEHOLDER_IDS = {
    "89ad4ac3-39f7-470e-963a-56509c546377",
    "125ec42a-7229-4250-afc5-e057484327fe",
    "eec63d3c-3b81-4ad4-b1e4-7c147d4d2b61",
}

#: Tags and their votes, with the most voted first.
Tags = dict[str, int]


class Artist(NamedTuple):
    id: str
    name: str
    description: str  # MusicBrainz's disambiguation comment, or else a few facts
    tags: Tags


class Article(NamedTuple):
    title: str
    text: str  # the opening section, without markup


def printable(text: str) -> str:
    """`text` without control characters, and without the lone surrogates that JSON can carry."""
    return _UNPRINTABLE.sub(" ", text).strip()


def ranked(votes: Iterable[tuple[str, int]]) -> Tags:
    """Tags sorted by votes, without those that have been voted down to zero or below."""
    counted = sorted((-int(count), printable(tag)) for tag, count in votes)
    return {tag: -count for count, tag in counted if count < 0}


def artist_ids(text: str) -> list[str]:
    """The well-formed MusicBrainz ids in a tag's text."""
    return [id_ for id_ in _ARTIST_ID.findall(text.lower()) if id_ not in _PLACEHOLDER_IDS] if text else []


def entity_in(link: str) -> str | None:
    """The Wikidata id that an address leads to."""
    match = _ENTITY_LINK.search(link)
    return match[1] if match else None


def name_key(name: str) -> str:
    """A normalised name, equal for "The Mamas & the Papas" and "Mamas and the Papas". "!!!" is kept."""
    words = names.words(name.replace("&", " and ").replace(" + ", " and "))
    return " ".join(words).removeprefix("the ") or names.fold(name)
