"""XSPF, with or without its namespace."""

from xml.etree.ElementTree import Element

from sidecut.exchange.parsed import Contents, Document, ParsedPlaylist, seconds
from sidecut.library.playlists import Reference


def parse(document: Document) -> Contents | None:
    if (root := document.xml("playlist")) is None:
        return None
    return Contents([ParsedPlaylist([_reference(track) for track in root.iterfind("{*}trackList/{*}track")])])


def _reference(track: Element) -> Reference:
    location, title, artist, album, length = (
        track.findtext(f"{{*}}{tag}", "").strip()
        for tag in ("location", "title", "creator", "album", "duration")
    )
    return Reference(location, title, artist, album, seconds(length, unit=0.001))
