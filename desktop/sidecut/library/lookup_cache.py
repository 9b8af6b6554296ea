"""The cache of online look-ups, by type and key. A value of None means "not found"."""

import json
import time
from collections.abc import Iterable, Iterator, Mapping
from enum import StrEnum
from typing import Any

from sidecut.library.database import Library

_DAY = 86_400
_FOUND_TTL = 180 * _DAY
_NOT_FOUND_TTL = 30 * _DAY
_PAGE = 500  # values in memory at a time
_FROM_KEYS = "FROM answers WHERE kind = ? AND key IN (SELECT value FROM json_each(?))"


class LookupType(StrEnum):
    """The strings are stored in libraries. Each comment gives the cache key, then the value."""

    NAMESAKES = "namesakes"  # folded artist name: the artists of that name
    ARTIST = "artist"  # MusicBrainz id: the artist
    ALBUMS = "albums"  # MusicBrainz id: album titles
    ENTITY = "entity"  # MusicBrainz id: Wikidata id
    PAGE = "page"  # Wikidata id: Wikipedia title
    ARTIST_ARTICLE = "artist article"  # Wikipedia title: the article
    TERM_ARTICLE = "term article"  # term: the article
    SONG_ARTICLE = "song article"  # song key: the article
    ARTIST_TAGS = "artist tags"  # folded artist name: Last.fm's tags
    SONG_TAGS = "song tags"  # song key: Last.fm's tags
    MATCH = "verdict"  # folded artist name: the MusicBrainz id that it was matched to; computed locally


ARTICLES = (LookupType.TERM_ARTICLE, LookupType.ARTIST_ARTICLE, LookupType.SONG_ARTICLE)


def is_empty(library: Library) -> bool:
    return library.value("SELECT 1 FROM answers LIMIT 1") is None


def get(library: Library, kind: LookupType, keys: Iterable[str]) -> dict[str, Any]:
    """The cached values, however old, for those of `keys` that have been looked up."""
    rows = library.read(f"SELECT key, body {_FROM_KEYS}", [kind, json.dumps(list(keys))])
    return {key: body and json.loads(body) for key, body in rows}


def found(library: Library, kind: LookupType) -> Iterator[Any]:
    """Every cached value of one type, except "not found", in the order of the keys."""
    sql = "SELECT key, body FROM answers WHERE kind = ? AND key > ? AND body NOTNULL ORDER BY key LIMIT ?"
    last = ""
    while rows := library.read(sql, [kind, last, _PAGE]):
        yield from (json.loads(body) for _, body in rows)
        last = rows[-1][0]


def count(library: Library, kind: LookupType) -> int:
    """How many keys have been looked up."""
    return int(library.value("SELECT count(*) FROM answers WHERE kind = ?", [kind]))


def missing_or_stale(library: Library, kind: LookupType, keys: Iterable[str]) -> list[str]:
    """Those of `keys` that are not cached or have expired, each once and in order."""
    wanted = list(dict.fromkeys(keys))
    sql = f"SELECT key {_FROM_KEYS} AND fetched + iif(body ISNULL, {_NOT_FOUND_TTL}, {_FOUND_TTL}) > ?"
    fresh = set(library.column(sql, [kind, json.dumps(wanted), time.time()]))
    return [key for key in wanted if key not in fresh]


def store(library: Library, kind: LookupType, by_key: Mapping[str, Any]) -> None:
    """Cache these values. An empty one is stored as "not found"."""
    if by_key:
        now = int(time.time())
        rows = [(kind, key, json.dumps(body) if body else None, now) for key, body in by_key.items()]
        with library.writing("lookups") as db:
            db.executemany("REPLACE INTO answers VALUES (?, ?, ?, ?)", rows)
