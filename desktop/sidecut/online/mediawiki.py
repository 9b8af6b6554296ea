"""MediaWiki's action API, which Wikipedia and Wikidata share, along with one rate limit."""

from collections.abc import Callable, Mapping
from typing import Any

from sidecut.online.client import BusyError, RateLimiter, RejectedError, Result, Service, Session


class MediaWiki(Service):
    # Wikimedia counts the requests to all its sites together.
    interval = 0.35  # 200 a minute are allowed with a contact in the User-Agent
    anonymous_interval = 6.2  # and 10 a minute without one

    def _choose_limiter(self, session: Session) -> RateLimiter:
        return session.limiter("Wikimedia", self.interval if session.contact else self.anonymous_interval)

    def _call_api(self, query: Mapping[str, str], parse: Callable[[Any], Result]) -> Result:
        return self._request("", {**query, "format": "json", "formatversion": "2"}, parse)

    def _raise_for_error(self, body: Any) -> None:
        if "error" in body:
            raise BusyError if body["error"]["code"] in ("maxlag", "ratelimited") else RejectedError
