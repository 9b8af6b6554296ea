"""The WPL of Windows Media Player, and the ZPL of Zune and Groove."""

from xml.etree.ElementTree import Element

from sidecut.exchange.parsed import Contents, ParsedPlaylist, seconds
from sidecut.library.playlists import Reference


def parse(root: Element) -> Contents:
    references = [
        Reference(
            media.get("src", ""),
            media.get("trackTitle", ""),
            media.get("trackArtist", ""),
            media.get("albumTitle", ""),
            seconds(media.get("duration"), unit=0.001),
        )
        for media in root.iterfind(".//{*}media")
    ]
    return Contents([ParsedPlaylist(references, smart=root.find(".//{*}smartPlaylist") is not None)])
