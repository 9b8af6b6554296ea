"""Wikidata: from an artist's entity to the title of the right Wikipedia article."""

from collections.abc import Sequence
from typing import Any

from sidecut.online.mediawiki import MediaWiki
from sidecut.online.records import printable

IDS_PER_REQUEST = 50


class Wikidata(MediaWiki):
    name = "Wikidata"

    def pages(self, entities: Sequence[str]) -> dict[str, str | None]:
        """The English article's title for each entity; None if it has none, or has been deleted."""
        # No `maxlag`: Wikidata adds its query service's lag to the figure, and would refuse reads for long.
        query = {"action": "wbgetentities", "props": "sitelinks", "sitefilter": "enwiki"}
        return self._call_api({**query, "ids": "|".join(entities)}, _parse_pages)


def _parse_pages(body: Any) -> dict[str, str | None]:
    pages = {}
    for key, entity in body["entities"].items():
        link = (entity.get("sitelinks") or {}).get("enwiki")
        pages[entity.get("redirects", {}).get("from", key)] = printable(link["title"]) if link else None
    return pages
