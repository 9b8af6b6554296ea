"""All five online services on one loopback port, with their rules enforced.

    with stand_in(Catalogue([Band("Low", {"slowcore": 9})])) as services:
        settings.save(library, services.settings)
        fetch(library)
        assert not services.breaches

Waiting takes no time: the client and the stand-in share a clock that jumps when it is slept on, so the real
limits apply and `services.clock.now` is how long they made the run last. For a client in another process,
pass `real_time=True`.
"""

import json
import math
import re
import socket
import threading
import time
from collections import defaultdict, deque
from contextlib import contextmanager, nullcontext
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from unittest import mock
from urllib.parse import parse_qsl, urlsplit

from sidecut.library.settings import Settings
from tests.online.catalogue import Catalogue

SERVICES = ("musicbrainz", "listenbrainz", "wikipedia", "wikidata", "lastfm")

#: So many requests in so many seconds. Wikimedia counts Wikipedia and Wikidata together, in two tiers.
_LIMITS = {
    "musicbrainz": (1, 1),
    "listenbrainz": (30, 10),
    "wikimedia": (200, 60),
    "wikimedia, no contact": (10, 60),
    "lastfm": (5, 1),
}
_WIKIMEDIA_AT_ONCE = 3
_CONTACT = re.compile(r"[^\s@]+@[\w-]+\.\w|https?://[\w-]+\.\w")
_USER_AGENT = re.compile(r"\w+/[\d.]+ \( \S.* \)")


class Request(NamedTuple):
    service: str
    path: str
    query: dict
    agent: str
    at: float


class Reply(NamedTuple):
    status: int
    body: object = b""  # bytes, or what is to be sent as JSON
    headers: tuple = ()


STALL = Reply(0)
ERROR_PAGE = Reply(200, b"<html><body><h1>Something went wrong</h1></body></html>")
MAXLAG = Reply(200, {"error": {"code": "maxlag"}}, (("Retry-After", 5),))


def busy(status, seconds):
    return Reply(status, {"error": "Slow down"}, (("Retry-After", seconds),))


class Clock:
    """Takes the place of the `time` module."""

    def __init__(self):
        self.now = 0.0

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += max(seconds, 1e-6)


class StandIn(ThreadingHTTPServer):
    def __init__(self, catalogue, clock):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.catalogue = catalogue
        self.clock = clock
        self.settings = settings_for(self.server_port)
        self.requests = []
        self.breaches = []  # the rules that the client has broken
        self.next_replies = defaultdict(deque)  # by service: given first, in place of the right answers
        self.sabotage = lambda request: None  # may return a reply to give in place of the right one
        self._windows = defaultdict(lambda: (-math.inf, 0))  # when each opened, and its requests
        self._not_before = defaultdict(float)
        self._in_flight = []  # the requests to Wikimedia that are being answered
        self._blocked = False  # by ListenBrainz, for good

    def asked(self, service):
        return [request for request in self.requests if request.service == service]

    def reply_to(self, request):
        self.requests.append(request)
        if not request.service.startswith("wiki"):
            return self._reply_within(request.service, request)
        self._in_flight.append(request)
        try:
            if len(self._in_flight) > _WIKIMEDIA_AT_ONCE:
                return self._breach(request, "too many at once", busy(429, 1))
            tier = "wikimedia" if _CONTACT.search(request.agent) else "wikimedia, no contact"
            return self._reply_within(tier, request)
        finally:
            self._in_flight.remove(request)

    def _reply_within(self, limit, request):
        service = request.service
        allowed, seconds = _LIMITS[limit]
        opened, used = self._windows[limit]
        if request.at >= opened + seconds:
            opened, used = request.at, 0
        self._windows[limit] = opened, used + 1
        reset_in = math.ceil(opened + seconds - request.at)
        if service == "listenbrainz" and (self._blocked or not request.agent):
            self._blocked = True
            return self._breach(request, "blocked for a missing User-Agent", Reply(403))
        if not _USER_AGENT.fullmatch(request.agent):
            return self._breach(request, "no proper User-Agent", Reply(403))
        if used >= allowed or request.at < self._not_before[limit]:
            return self._breach(request, "too soon", busy(503 if service == "musicbrainz" else 429, reset_in))
        if service == "wikipedia" and request.query.get("maxlag") != "5":
            return self._breach(request, "no maxlag", Reply(400))
        if service == "wikidata" and "maxlag" in request.query:
            return self._breach(request, "maxlag sent to Wikidata", MAXLAG)
        planned = (
            self.next_replies[service].popleft() if self.next_replies[service] else self.sabotage(request)
        )
        if planned:
            self._not_before[limit] = request.at + dict(planned.headers).get("Retry-After", 0)
            return planned
        allowance = ("X-RateLimit-Remaining", allowed - used - 1), ("X-RateLimit-Reset-In", reset_in)
        status, body = getattr(self.catalogue, service)(request.path, request.query)
        return Reply(status, body, allowance if service == "listenbrainz" else ())

    def _breach(self, request, rule, reply):
        self.breaches.append((rule, request))
        return reply


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._answer(urlsplit(self.path).query)

    def do_POST(self):
        self._answer(self.rfile.read(int(self.headers["Content-Length"])).decode())

    def log_message(self, *_):
        pass

    def _answer(self, parameters):
        service, _, path = urlsplit(self.path).path[1:].partition("/")
        agent, now = self.headers.get("User-Agent", ""), self.server.clock.monotonic()
        reply = self.server.reply_to(Request(service, path, dict(parse_qsl(parameters)), agent, now))
        if reply is STALL:
            self.rfile.read()  # until the client hangs up
            return
        body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        self.send_response(reply.status)
        for name, value in (*reply.headers, ("Content-Length", len(body))):
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)


def settings_for(port):
    urls = {f"{service}_url": f"http://127.0.0.1:{port}/{service}/" for service in SERVICES}
    return Settings(online=True, contact="listener@example.org", **urls)


@contextmanager
def stand_in(catalogue=None, *, real_time=False):
    clock = time if real_time else Clock()
    with (
        nullcontext() if real_time else mock.patch("sidecut.online.client.time", clock),
        StandIn(catalogue or Catalogue(), clock) as server,
    ):
        thread = threading.Thread(target=server.serve_forever, args=[0.01])
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()


def no_network():
    """Settings that point every service at a loopback port on which nothing listens."""
    with socket.socket() as placeholder:
        placeholder.bind(("127.0.0.1", 0))
        return settings_for(placeholder.getsockname()[1])
