"""The XML that rekordbox exports: a collection of tracks, and a tree of folders and playlists."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from sidecut.exchange.parsed import Contents, Document, ParsedPlaylist, history, seconds
from sidecut.library.playlists import Reference
from sidecut.library.tracks import History


def parse(document: Document) -> Contents | None:
    if (root := document.xml("DJ_PLAYLISTS")) is None:
        return None
    songs = root.findall("COLLECTION/TRACK")
    # A playlist names its tracks by id or by location.
    by_key = {song.get(key): _reference(song) for song in songs for key in ("TrackID", "Location")}
    playlists = [each for top in root.iterfind("PLAYLISTS/NODE") for each in _inside(top, [], by_key)]
    return Contents(playlists, [(_reference(song), _history(song)) for song in songs])


def _inside(
    folder: Element, path: list[str], by_key: dict[str | None, Reference]
) -> Iterator[ParsedPlaylist]:
    for node in folder.iterfind("NODE"):
        name = node.get("Name", "")
        if node.get("Type") == "0":
            yield from _inside(node, [*path, name], by_key)
        else:
            keys = [track.get("Key", "") for track in node.iterfind("TRACK")]
            yield ParsedPlaylist([by_key.get(key, Reference(key)) for key in keys], name, "/".join(path))


def _reference(song: Element) -> Reference:
    location, title, artist, album = (song.get(key, "") for key in ("Location", "Name", "Artist", "Album"))
    return Reference(location, title, artist, album, seconds(song.get("TotalTime")))


def _history(song: Element) -> History:
    return history(song.get("PlayCount"), song.get("Rating"), song.get("DateAdded"))
