"""MusicBrainz: the artists behind a name, their tags, their albums and their link to Wikidata."""

import re
from collections.abc import Sequence
from itertools import chain
from typing import Any

from sidecut import names
from sidecut.online.client import Service
from sidecut.online.records import Artist, entity_in, name_key, printable, ranked

NAMES_PER_REQUEST = 15
IDS_PER_REQUEST = 50

_PAGE = 100  # the most results that a search gives
_MAX_ALBUMS = 500
_MANY_RESULTS = 25  # results that make a name worth a request of its own
_AND = re.compile(r" (?:and|&|\+) ", re.IGNORECASE)
_LUCENE_SYNTAX = re.compile(r'[-+&|!(){}\[\]^"~*?:\\/]')


class MusicBrainz(Service):
    name = "MusicBrainz"
    interval = 1.1  # the limit is one a second, as measured where the requests arrive

    def namesakes(self, wanted: Sequence[str]) -> dict[str, list[Artist]]:
        """Search for the artists who have each name, or have it as an alias.

        A phrase query also matches every longer name that contains it. If the results overflow one page, a
        namesake may be cut off. The names with the most results are then searched alone, and the rest again.
        """
        phrases = ['"' + _LUCENE_SYNTAX.sub(r"\\\g<0>", name) + '"' for name in _spellings(wanted)]
        query = " OR ".join(f"artist:{phrase} OR alias:{phrase}" for phrase in phrases)
        total, hits = self._request("artist", _search(query), parse_search)
        if total <= len(hits) or len(wanted) == 1:
            return {name: [artist for artist, keys in hits if name_key(name) in keys] for name in wanted}
        counts = {name: sum(_contains(keys, name) for _, keys in hits) for name in wanted}
        threshold = min(_MANY_RESULTS, max(counts.values()))
        groups = [[name] for name in wanted if counts[name] >= threshold]
        groups.append([name for name in wanted if counts[name] < threshold])
        return {name: found for group in groups if group for name, found in self.namesakes(group).items()}

    def artists(self, ids: Sequence[str]) -> dict[str, Artist | None]:
        """Artists by id. A search misses an id that was merged into another, so that is looked up alone."""
        _, hits = self._request("artist", _search(" OR ".join(f"arid:{id_}" for id_ in ids)), parse_search)
        found = {artist.id: artist for artist, _ in hits}
        return {id_: found.get(id_) or self.look_up(id_)[0] for id_ in ids}

    def look_up(self, artist_id: str) -> tuple[Artist | None, str | None]:
        """An artist, and its Wikidata id."""
        return self._request(
            f"artist/{artist_id}", {"inc": "genres tags url-rels", "fmt": "json"}, parse_look_up
        )

    def albums(self, artist_id: str) -> list[str]:
        """The titles of an artist's release groups (albums, EPs and singles), up to `_MAX_ALBUMS`."""
        titles: list[str] = []
        for offset in range(0, _MAX_ALBUMS, _PAGE):
            query = {**_search(f"arid:{artist_id}"), "offset": str(offset)}
            titles += (page := self._request("release-group", query, parse_albums))
            if len(page) < _PAGE:
                break
        return titles


def parse_search(body: Any) -> tuple[int, list[tuple[Artist, set[str]]]]:
    """How many artists match, and those on this page, each with the keys of all its names."""
    hits = []
    for entry in body["artists"]:
        aliases = [alias["name"] for alias in entry.get("aliases") or ()]
        hits.append((_parse_artist(entry), set(map(name_key, [entry["name"], *aliases]))))
    return int(body["count"]), hits


def parse_look_up(body: Any) -> tuple[Artist | None, str | None]:
    if body is None:
        return None, None
    links = (relation["url"]["resource"] for relation in body.get("relations") or () if "url" in relation)
    return _parse_artist(body), next(filter(None, map(entity_in, links)), None)


def parse_albums(body: Any) -> list[str]:
    return [printable(group["title"]) for group in body["release-groups"]]


def _search(query: str) -> dict[str, str]:
    return {"query": query, "limit": str(_PAGE), "fmt": "json"}


def _spellings(wanted: Sequence[str]) -> list[str]:
    """Each name, also with "&" for "and" and the reverse, since a phrase query tells them apart."""
    spellings = ((name, _AND.sub(" & ", name), _AND.sub(" and ", name)) for name in wanted)
    return list(dict.fromkeys(chain.from_iterable(spellings)))


def _contains(keys: set[str], name: str) -> bool:
    phrase = f" {name_key(name)} "
    return any(phrase in f" {key} " for key in keys)


def _parse_artist(entry: Any) -> Artist:
    tags = ranked((tag["name"], tag.get("count", 0)) for tag in entry.get("tags") or ())
    begun = (entry.get("life-span") or {}).get("begin") or ""
    facts = [entry.get("type"), (entry.get("area") or {}).get("name"), begun[:4], *names.terms_in(tags)[:2]]
    description = entry.get("disambiguation") or ", ".join(filter(None, facts))
    return Artist(printable(entry["id"]), printable(entry["name"]), printable(description), tags)
