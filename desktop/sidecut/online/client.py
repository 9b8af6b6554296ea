"""The HTTP client that all services share: User-Agent, rate limiting, retries with backoff, and timeouts."""

import json
import time
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any, Self, TypeVar
from urllib.parse import quote

import httpx

from sidecut import __version__
from sidecut.errors import SidecutError
from sidecut.online.contact import contact_address

Result = TypeVar("Result")

# All times are in seconds.
_TIMEOUT = httpx.Timeout(10, connect=4)
_MAX_RESPONSE_TIME = 60  # a response that trickles in never trips the timeout
_MAX_WAIT = 120  # a service that asks for more is left until the next run
_OFFLINE_AFTER = 12  # with one more timeout, this stays under half a minute
_POLL_INTERVAL = 0.2  # between calls of `progress` while waiting
_TRIES_WHEN_BUSY = 6
_TRIES_WHEN_BROKEN = 3
_MAX_REJECTIONS_IN_A_ROW = 12  # halving a batch of 50 down to its one bad name takes 7
_MAX_RESPONSE_BYTES = 32_000_000


class RejectedError(Exception):
    """The service could not answer this request, but may answer others."""


class UnavailableError(SidecutError):
    """The service cannot be used for the rest of this run."""


class BusyError(Exception):
    """The service asks to be tried again later."""


class RateLimiter:
    """Keeps requests at least `interval` seconds apart, and further when a server asks for that."""

    def __init__(self, interval: float) -> None:
        self.interval = interval
        self._next = time.monotonic() + interval  # another run may have ended just now

    @property
    def remaining(self) -> float:
        """The seconds until the next request is allowed."""
        return self._next - time.monotonic()

    def delay(self, seconds: float) -> None:
        self._next = max(self._next, time.monotonic() + seconds)


class Session:
    """The connections and rate limiters of one run.

    `progress` is called before each request and while waiting. It may raise to cancel the run.
    """

    def __init__(self, *, contact: str, progress: Callable[[], None]) -> None:
        self.contact = quote(contact_address(contact), safe="@:/+?=&#%,;'")
        agent = f"Sidecut/{__version__} ( {self.contact or 'no contact given'} )"
        try:
            self.http = httpx.Client(headers={"User-Agent": agent}, timeout=_TIMEOUT)
        except (ImportError, ValueError, httpx.InvalidURL):
            raise SidecutError("Nothing could be looked up: Sidecut can only use an HTTP proxy") from None
        self.progress = progress
        self.services: list[Service] = []
        self._limiters: dict[str, RateLimiter] = {}
        self._started = time.monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.http.close()

    def limiter(self, operator: str, interval: float) -> RateLimiter:
        """The one rate limiter for all the services that `operator` counts together."""
        return self._limiters.setdefault(operator, RateLimiter(interval))

    @property
    def errors(self) -> list[str]:
        """One line for each service that has become unavailable."""
        return [service.error for service in self.services if service.error]

    @property
    def answered(self) -> bool:
        return any(service.answered for service in self.services)

    @property
    def offline(self) -> bool:
        """Whether the network seems to be down: several services have failed, and none has answered."""
        waited = time.monotonic() - self._started
        return not self.answered and len(self.errors) > 1 and waited > _OFFLINE_AFTER


class Service:
    """Base class for a JSON web service. A subclass sets the rate limit and parses the responses."""

    name: str
    interval: float  # from one request to the next

    def __init__(self, session: Session, url: str) -> None:
        self.requests = 0
        self.answered = False
        self.error = ""  # why it is unavailable
        self._session = session
        self._url = url
        self._rejections = 0
        self._limiter = self._choose_limiter(session)
        session.services.append(self)

    def _choose_limiter(self, session: Session) -> RateLimiter:
        return session.limiter(self.name, self.interval)

    def _raise_for_error(self, body: Any) -> None:
        """Raise if `body` reports an error. Some services do that whatever the HTTP status."""

    def _request(
        self, path: str, query: Mapping[str, str], parse: Callable[[Any], Result], *, post: bool = False
    ) -> Result:
        """Send a request and `parse` its JSON. `post` keeps the query out of the URL, which is logged."""
        if self.error:
            raise UnavailableError(self.error)
        try:
            result = self._send_with_retries(self._build_request(path, query, post=post), parse)
        except RejectedError:
            self._rejections += 1
            if self._rejections >= _MAX_REJECTIONS_IN_A_ROW:
                self.error = f"{self.name} rejects every request"
            raise
        except UnavailableError as error:
            self.error = str(error)
            raise
        self.answered, self._rejections = True, 0
        return result

    def _build_request(self, path: str, query: Mapping[str, str], *, post: bool) -> httpx.Request:
        url = f"{self._url.rstrip('/')}/{path}" if path else self._url
        build = self._session.http.build_request
        try:
            return build("POST", url, data=query) if post else build("GET", url, params=query)
        except httpx.InvalidURL:
            raise UnavailableError(f"The address of {self.name} in the settings is not valid") from None

    def _send_with_retries(self, request: httpx.Request, parse: Callable[[Any], Result]) -> Result:
        tries = 0
        while True:
            self._wait()
            tries += 1
            try:
                response, content = self._send(request)
                if response.next_request is None:
                    return parse(self._decode(response.status_code, content))
                # A redirect counts against the limit like any request, so it waits its turn here.
                request, cause, allowed = response.next_request, "keeps redirecting", _TRIES_WHEN_BROKEN
            except BusyError:
                cause, allowed = "is too busy", _TRIES_WHEN_BUSY
            except httpx.HTTPError:
                cause, allowed = "cannot be reached", _TRIES_WHEN_BROKEN if self.answered else 1
            except (ValueError, LookupError, TypeError, AttributeError):
                cause, allowed = "gives answers that cannot be read", _TRIES_WHEN_BROKEN
            if tries >= allowed:
                raise UnavailableError(f"{self.name} {cause}")
            self._limiter.delay(2 ** (tries - 1))

    def _send(self, request: httpx.Request) -> tuple[httpx.Response, bytearray]:
        self.requests += 1
        self._limiter.delay(self._limiter.interval)
        deadline, content = time.monotonic() + _MAX_RESPONSE_TIME, bytearray()
        with closing(self._session.http.send(request, stream=True)) as response:
            self._limiter.delay(_requested_delay(response.headers))
            for chunk in response.iter_bytes():
                content += chunk
                if len(content) > _MAX_RESPONSE_BYTES:
                    raise RejectedError  # a smaller batch may fit
                if time.monotonic() > deadline:
                    raise httpx.ReadTimeout("The response does not end")
        return response, content

    def _decode(self, status: int, content: bytearray) -> Any:
        """The JSON of a successful response, or None for the service's own "not found"."""
        if status in (429, 502, 503, 504):
            raise BusyError
        body = None
        with suppress(ValueError):
            body = json.loads(content)
        if body is not None:
            self._raise_for_error(body)
            if status in (200, 404):
                return body if status == 200 else None
        if status in (400, 414, 500):
            raise RejectedError
        if status in (401, 403):
            raise UnavailableError(f"{self.name} refuses Sidecut's requests")
        raise ValueError(status)

    def _wait(self) -> None:
        if self._limiter.remaining > _MAX_WAIT:
            raise UnavailableError(f"{self.name} asks to be left alone for a while")
        self._session.progress()
        while (remaining := self._limiter.remaining) > 0:
            time.sleep(min(remaining, _POLL_INTERVAL))
            self._session.progress()


def _requested_delay(headers: httpx.Headers) -> float:
    """The seconds to wait before the next request, from `Retry-After` or the `X-RateLimit` headers."""
    spent = headers.get("X-RateLimit-Remaining") == "0"
    text = headers.get("Retry-After") or (headers.get("X-RateLimit-Reset-In", "") if spent else "")
    with suppress(ValueError):
        return float(text)
    with suppress(ValueError, TypeError):
        return (parsedate_to_datetime(text) - datetime.now(UTC)).total_seconds()
    return 0
