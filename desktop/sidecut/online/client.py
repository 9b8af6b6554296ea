"""One polite client: it says who it is, keeps its distance, waits when told to, and knows when to give up."""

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

Answer = TypeVar("Answer")

# All times are in seconds.
_TIMEOUT = httpx.Timeout(10, connect=4)
_LONGEST_ANSWER = 60  # an answer that trickles in never trips the timeout
_LONGEST_WAIT = 120  # a service that asks for more is left until the next run
_OFFLINE_AFTER = 12  # with one more timeout, this stays under half a minute
_NAP = 0.2  # between calls of `pulse` while waiting
_TRIES_WHEN_BUSY = 6
_TRIES_WHEN_BROKEN = 3
_REJECTIONS_IN_A_ROW = 12  # halving a batch of 50 down to its one bad name takes 7
_LARGEST_ANSWER = 32_000_000  # bytes


class RejectedError(Exception):
    """The service could not answer this question, but may answer others."""


class UnavailableError(SidecutError):
    """The service is of no more use in this run."""


class BusyError(Exception):
    """The service asks to be tried again later."""


class Session:
    """The connections of one run. `pulse` is called before each request and while waiting, and may raise."""

    def __init__(self, *, contact: str, pulse: Callable[[], None]) -> None:
        contact = quote(" ".join(contact.split()), safe=" @:/+?=&#%,;") or "no contact given"
        agent = f"Sidecut/{__version__} ( {contact} )"
        try:
            self.http = httpx.Client(headers={"User-Agent": agent}, timeout=_TIMEOUT)
        except (ImportError, ValueError, httpx.InvalidURL):
            raise SidecutError("Nothing could be looked up: Sidecut can only use an HTTP proxy") from None
        self.pulse = pulse
        self.services: list[Service] = []
        self._started = time.monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.http.close()

    @property
    def troubles(self) -> list[str]:
        """One line for each service that has been given up on."""
        return [service.trouble for service in self.services if service.trouble]

    @property
    def answered(self) -> bool:
        return any(service.answered for service in self.services)

    @property
    def offline(self) -> bool:
        """Whether so many have been silent for so long that the rest are not worth waiting for."""
        waited = time.monotonic() - self._started
        return not self.answered and len(self.troubles) > 1 and waited > _OFFLINE_AFTER


class Service:
    """One web service. A subclass names it, sets its pace and turns its answers into records."""

    name: str
    interval: float  # from one request to the next

    def __init__(self, session: Session, url: str) -> None:
        self.requests = 0
        self.answered = False
        self.trouble = ""
        self._session = session
        self._url = url
        self._rejections = 0
        self._next = time.monotonic() + self.interval  # another run may have ended just now
        session.services.append(self)

    def _check(self, body: Any) -> None:
        """Raise if `body` reports an error. Some services do that whatever the HTTP status."""

    def _ask(
        self, path: str, query: Mapping[str, str], read: Callable[[Any], Answer], *, post: bool = False
    ) -> Answer:
        """What `read` makes of the JSON. `post` keeps the query out of the address, which is logged."""
        if self.trouble:
            raise UnavailableError(self.trouble)
        try:
            answer = self._persist(self._request(path, query, post=post), read)
        except RejectedError:
            self._rejections += 1
            if self._rejections >= _REJECTIONS_IN_A_ROW:
                self.trouble = f"{self.name} rejects every request"
            raise
        except UnavailableError as error:
            self.trouble = str(error)
            raise
        self.answered, self._rejections = True, 0
        return answer

    def _request(self, path: str, query: Mapping[str, str], *, post: bool) -> httpx.Request:
        url = f"{self._url.rstrip('/')}/{path}" if path else self._url
        build = self._session.http.build_request
        try:
            return build("POST", url, data=query) if post else build("GET", url, params=query)
        except httpx.InvalidURL:
            raise UnavailableError(f"The address of {self.name} in the settings is not valid") from None

    def _persist(self, request: httpx.Request, read: Callable[[Any], Answer]) -> Answer:
        tries = 0
        while True:
            self._wait()
            tries += 1
            try:
                response, content = self._send(request)
                if response.next_request is None:
                    return read(self._body(response.status_code, content))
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
            self._hold(2 ** (tries - 1))

    def _send(self, request: httpx.Request) -> tuple[httpx.Response, bytearray]:
        self.requests += 1
        self._hold(self.interval)
        deadline, content = time.monotonic() + _LONGEST_ANSWER, bytearray()
        with closing(self._session.http.send(request, stream=True)) as response:
            for chunk in response.iter_bytes():
                content += chunk
                if len(content) > _LARGEST_ANSWER or time.monotonic() > deadline:
                    raise httpx.ReadTimeout("The answer does not end")
        self._hold(_asked_wait(response.headers))
        return response, content

    def _body(self, status: int, content: bytearray) -> Any:
        """The JSON of a good answer; None if the service itself says that there is no such thing."""
        if status in (429, 502, 503, 504):
            raise BusyError
        body = None
        with suppress(ValueError):
            body = json.loads(content)
        if body is not None:
            self._check(body)
            if status in (200, 404):
                return body if status == 200 else None
        if status in (400, 414, 500):
            raise RejectedError
        if status in (401, 403):
            raise UnavailableError(f"{self.name} refuses Sidecut's requests")
        raise ValueError(status)

    def _hold(self, seconds: float) -> None:
        self._next = max(self._next, time.monotonic() + seconds)

    def _wait(self) -> None:
        if self._next - time.monotonic() > _LONGEST_WAIT:
            raise UnavailableError(f"{self.name} asks to be left alone for a while")
        self._session.pulse()
        while (left := self._next - time.monotonic()) > 0:
            time.sleep(min(left, _NAP))
            self._session.pulse()


def _asked_wait(headers: httpx.Headers) -> float:
    """The seconds that an answer asks for before the next request."""
    spent = headers.get("X-RateLimit-Remaining") == "0"
    text = headers.get("Retry-After") or (headers.get("X-RateLimit-Reset-In", "") if spent else "")
    with suppress(ValueError):
        return float(text)
    with suppress(ValueError, TypeError):
        return (parsedate_to_datetime(text) - datetime.now(UTC)).total_seconds()
    return 0
