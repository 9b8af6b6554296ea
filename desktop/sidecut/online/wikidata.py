"""Wikidata: from an artist's entity to the title of the right Wikipedia article."""

from collections.abc import Sequence
from typing import Any

from sidecut.online.mediawiki import MediaWiki
from sidecut.online.records import printable

IDS_A_REQUEST = 50


class Wikidata(MediaWiki):
    name = "Wikidata"

    def pages(self, entities: Sequence[str]) -> dict[str, str | None]:
        """The English article's title for each entity; None if it has none, or has been deleted."""
        query = {"action": "wbgetentities", "props": "sitelinks", "sitefilter": "enwiki"}
        return self._act({**query, "ids": "|".join(entities)}, _pages)


def _pages(body: Any) -> dict[str, str | None]:
    pages = {}
    for key, entity in body["entities"].items():
        link = (entity.get("sitelinks") or {}).get("enwiki")
        pages[entity.get("redirects", {}).get("from", key)] = printable(link["title"]) if link else None
    return pages
