"""Last.fm: listeners' tags for artists and songs, with the user's own key."""

import re
from typing import Any
from urllib.parse import quote

from sidecut.online.client import BusyError, RejectedError, Service, Session, UnavailableError
from sidecut.online.records import Tags, ranked

_NOT_FOUND = 6
_TEMPORARY = (8, 11, 16, 29)
_BAD_KEY = (4, 10, 26)
_MIN_WEIGHT = 10  # the top tag weighs 100, and the tail is one listener's notes
_CHANGED_BY_DECODING = re.compile(r"\+|%(?=[0-9a-fA-F]{2})")


class LastFm(Service):
    name = "Last.fm"
    interval = 0.25  # about five a second are allowed

    def __init__(self, session: Session, url: str, *, key: str) -> None:
        super().__init__(session, url)
        self._key = key.strip()

    def artist_tags(self, artist: str) -> Tags:
        return self._tags(method="artist.getTopTags", artist=_escape(artist))

    def song_tags(self, artist: str, title: str) -> Tags:
        return self._tags(method="track.getTopTags", artist=_escape(artist), track=_escape(title))

    def _tags(self, **query: str) -> Tags:
        return self._request("", {**query, "api_key": self._key, "format": "json"}, _parse_tags, post=True)

    def _raise_for_error(self, body: Any) -> None:
        error = body.get("error", _NOT_FOUND)
        if error in _BAD_KEY:
            raise UnavailableError("Last.fm does not accept the key")
        if error != _NOT_FOUND:
            raise BusyError if error in _TEMPORARY else RejectedError


def _escape(name: str) -> str:
    """Last.fm URL-decodes `artist` and `track` twice, which would turn "+44" into " 44"."""
    return _CHANGED_BY_DECODING.sub(lambda match: quote(match[0]), name)


def _parse_tags(body: Any) -> Tags:
    if body is None or "error" in body:
        return {}
    listed = body["toptags"].get("tag", [])
    tags = ranked((tag["name"], tag["count"]) for tag in ([listed] if isinstance(listed, dict) else listed))
    return {tag: weight for tag, weight in tags.items() if weight >= _MIN_WEIGHT}
