"""MusicBrainz: the artists behind a name, their tags, their albums and their link to Wikidata."""

import re
from collections.abc import Sequence
from typing import Any

from sidecut import names
from sidecut.online.client import Service
from sidecut.online.records import Artist, entity_in, name_key, printable, ranked

NAMES_A_REQUEST = 15
IDS_A_REQUEST = 50

_PAGE = 100  # the most results that a search gives
_CROWDED = 25  # results that make a name worth a request of its own
_LUCENE_SYNTAX = re.compile(r'[-+&|!(){}\[\]^"~*?:\\/]')


class MusicBrainz(Service):
    name = "MusicBrainz"
    interval = 1.1  # the limit is one a second, as measured where the requests arrive

    def namesakes(self, wanted: Sequence[str]) -> dict[str, list[Artist]]:
        """The artists who go by each name.

        A phrase also finds every longer name that holds it. When that overflows the page, a namesake may have
        been cut off, so the names that crowd the page are asked alone and the rest are asked again.
        """
        phrases = ['"' + _LUCENE_SYNTAX.sub(r"\\\g<0>", name) + '"' for name in wanted]
        query = " OR ".join(f"artist:{phrase} OR alias:{phrase}" for phrase in phrases)
        total, hits = self._ask("artist", _search(query), read_search)
        if total <= len(hits) or len(wanted) == 1:
            return {name: [artist for artist, keys in hits if name_key(name) in keys] for name in wanted}
        crowds = {name: sum(_holds(keys, name) for _, keys in hits) for name in wanted}
        bar = min(_CROWDED, max(crowds.values()))
        groups = [[name] for name in wanted if crowds[name] >= bar]
        groups.append([name for name in wanted if crowds[name] < bar])
        return {name: found for group in groups if group for name, found in self.namesakes(group).items()}

    def artists(self, ids: Sequence[str]) -> dict[str, Artist | None]:
        """Artists by id. Only a look-up knows the id of one that has been merged into another."""
        _, hits = self._ask("artist", _search(" OR ".join(f"arid:{id_}" for id_ in ids)), read_search)
        found = {artist.id: artist for artist, _ in hits}
        return {id_: found.get(id_) or self.look_up(id_)[0] for id_ in ids}

    def look_up(self, artist_id: str) -> tuple[Artist | None, str | None]:
        """An artist, and its Wikidata id."""
        return self._ask(f"artist/{artist_id}", {"inc": "genres tags url-rels", "fmt": "json"}, read_look_up)

    def albums(self, artist_id: str) -> list[str]:
        return self._ask("release-group", _search(f"arid:{artist_id}"), read_albums)


def read_search(body: Any) -> tuple[int, list[tuple[Artist, set[str]]]]:
    """How many artists match, and those on this page, each with the keys of all its names."""
    hits = []
    for entry in body["artists"]:
        aliases = [alias["name"] for alias in entry.get("aliases") or ()]
        hits.append((_artist(entry), set(map(name_key, [entry["name"], *aliases]))))
    return int(body["count"]), hits


def read_look_up(body: Any) -> tuple[Artist | None, str | None]:
    if body is None:
        return None, None
    links = (relation["url"]["resource"] for relation in body.get("relations") or () if "url" in relation)
    return _artist(body), next(filter(None, map(entity_in, links)), None)


def read_albums(body: Any) -> list[str]:
    return [printable(group["title"]) for group in body["release-groups"]]


def _search(query: str) -> dict[str, str]:
    return {"query": query, "limit": str(_PAGE), "fmt": "json"}


def _holds(keys: set[str], name: str) -> bool:
    phrase = f" {name_key(name)} "
    return any(phrase in f" {key} " for key in keys)


def _artist(entry: Any) -> Artist:
    tags = ranked((tag["name"], tag.get("count", 0)) for tag in entry.get("tags") or ())
    begun = (entry.get("life-span") or {}).get("begin") or ""
    facts = [entry.get("type"), (entry.get("area") or {}).get("name"), begun[:4], *names.terms_in(tags)[:2]]
    description = entry.get("disambiguation") or ", ".join(filter(None, facts))
    return Artist(printable(entry["id"]), printable(entry["name"]), printable(description), tags)
