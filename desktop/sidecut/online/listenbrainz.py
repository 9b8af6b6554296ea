"""ListenBrainz: MusicBrainz's data on many artists at once. Ids that it does not know are left out."""

from collections.abc import Callable, Sequence
from typing import Any

from sidecut.online.client import Result, Service
from sidecut.online.records import Artist, entity_in, printable, ranked

IDS_PER_REQUEST = 50


class ListenBrainz(Service):
    name = "ListenBrainz"
    interval = 0.4  # its headers set the real limit

    def artists(self, ids: Sequence[str]) -> dict[str, Artist]:
        return self._metadata(ids, "tag", _parse_artist)

    def entities(self, ids: Sequence[str]) -> dict[str, str | None]:
        """Each artist's Wikidata id."""
        return self._metadata(
            ids, "tag", lambda entry: entity_in((entry.get("rels") or {}).get("wikidata", ""))
        )

    def albums(self, ids: Sequence[str]) -> dict[str, list[str]]:
        return self._metadata(ids, "release_group", _parse_albums)

    def _metadata(
        self, ids: Sequence[str], include: str, parse: Callable[[Any], Result]
    ) -> dict[str, Result]:
        return self._request(
            "metadata/artist/",
            {"artist_mbids": ",".join(ids), "inc": include},
            lambda body: {entry["artist_mbid"]: parse(entry) for entry in body},
        )


def _parse_artist(entry: Any) -> Artist:
    tags = ranked((tag["tag"], tag["count"]) for tag in (entry.get("tag") or {}).get("artist") or ())
    return Artist(entry["artist_mbid"], printable(entry["name"]), "", tags)


def _parse_albums(entry: Any) -> list[str]:
    return [printable(group["name"]) for group in entry["release_group"] or ()]
