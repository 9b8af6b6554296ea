"""What Wikipedia and Wikidata have in common: MediaWiki's action API."""

from collections.abc import Callable, Mapping
from typing import Any

from sidecut.online.client import Answer, BusyError, RejectedError, Service


class MediaWiki(Service):
    interval = 0.35  # 200 a minute are allowed

    def _act(self, query: Mapping[str, str], read: Callable[[Any], Answer]) -> Answer:
        return self._ask("", {**query, "format": "json", "formatversion": "2", "maxlag": "5"}, read)

    def _check(self, body: Any) -> None:
        if "error" in body:
            raise BusyError if body["error"]["code"] in ("maxlag", "ratelimited") else RejectedError
