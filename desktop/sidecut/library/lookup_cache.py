"""What the online services have said, so that nothing is asked twice. An answer of None is "not found"."""

import json
import time
from collections.abc import Iterable, Iterator, Mapping
from enum import StrEnum
from typing import Any

from sidecut.library.database import Library

_DAY = 86_400
_FOUND_KEEPS = 180 * _DAY
_NOT_FOUND_KEEPS = 30 * _DAY
_PAGE = 500  # answers in memory at a time
_THESE = "FROM answers WHERE kind = ? AND key IN (SELECT value FROM json_each(?))"


class Kind(StrEnum):
    """Each comment gives the key, then the answer."""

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
    VERDICT = "verdict"  # folded artist name: the id that the other answers point to


ARTICLES = (Kind.TERM_ARTICLE, Kind.ARTIST_ARTICLE, Kind.SONG_ARTICLE)


def exist(library: Library) -> bool:
    return library.value("SELECT 1 FROM answers LIMIT 1") is not None


def get(library: Library, kind: Kind, keys: Iterable[str]) -> dict[str, Any]:
    """The answers, however old, for those of `keys` that have been asked."""
    rows = library.read(f"SELECT key, body {_THESE}", [kind, json.dumps(list(keys))])
    return {key: body and json.loads(body) for key, body in rows}


def found(library: Library, kind: Kind) -> Iterator[Any]:
    """Every answer of a kind that is not "not found", in the order of their keys."""
    sql = "SELECT key, body FROM answers WHERE kind = ? AND key > ? AND body NOTNULL ORDER BY key LIMIT ?"
    last = ""
    while rows := library.read(sql, [kind, last, _PAGE]):
        yield from (json.loads(body) for _, body in rows)
        last = rows[-1][0]


def count(library: Library, kind: Kind) -> int:
    """How many keys have been asked."""
    return int(library.value("SELECT count(*) FROM answers WHERE kind = ?", [kind]))


def due(library: Library, kind: Kind, keys: Iterable[str]) -> list[str]:
    """Those of `keys` that were never asked or whose answer is stale, each once and in order."""
    wanted = list(dict.fromkeys(keys))
    sql = f"SELECT key {_THESE} AND fetched + iif(body ISNULL, {_NOT_FOUND_KEEPS}, {_FOUND_KEEPS}) > ?"
    fresh = set(library.column(sql, [kind, json.dumps(wanted), time.time()]))
    return [key for key in wanted if key not in fresh]


def store(library: Library, kind: Kind, by_key: Mapping[str, Any]) -> None:
    """Keep these answers. An empty one is kept as "not found"."""
    if by_key:
        now = int(time.time())
        rows = [(kind, key, json.dumps(body) if body else None, now) for key, body in by_key.items()]
        with library.writing() as db:
            db.executemany("REPLACE INTO answers VALUES (?, ?, ?, ?)", rows)
