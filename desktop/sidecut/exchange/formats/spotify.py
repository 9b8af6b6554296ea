"""`Playlist1.json` and `YourLibrary.json`, from the download of a Spotify account's data."""

import json
from typing import Any
from urllib.parse import unquote_plus

from sidecut.exchange.parsed import Contents, Document, ParsedPlaylist, check_size, seconds
from sidecut.library.playlists import Reference


def parse(document: Document) -> Contents | None:
    if not document.is_json:
        return None
    check_size(document.text.count(",") + document.text.count("["))
    match json.loads(document.text):
        case {"playlists": [*lists]} if all(isinstance(each, dict) and "items" in each for each in lists):
            return Contents(
                [
                    ParsedPlaylist(list(map(_item, each["items"])), str(each.get("name") or ""))
                    for each in lists
                ]
            )
        case {"tracks": [{"artist": str(), "track": str()}, *_] as liked}:
            return Contents(
                [ParsedPlaylist([_song(each, "track", "artist", "album") for each in liked], "Liked Songs")]
            )
    return None


def _item(item: dict[str, Any]) -> Reference:
    if song := item.get("track"):
        return _song(song, "trackName", "artistName", "albumName")
    if episode := item.get("episode"):
        return _song(episode, "episodeName", "showName")
    match str((item.get("localTrack") or {}).get("uri")).split(":"):
        case ["spotify", "local", artist, album, title, length]:
            return Reference(
                "", unquote_plus(title), unquote_plus(artist), unquote_plus(album), seconds(length)
            )
    return Reference()


def _song(song: dict[str, Any], *keys: str) -> Reference:
    title, artist, album, *_ = (*(str(song.get(key) or "") for key in keys), "")
    return Reference("", title, artist, album)
