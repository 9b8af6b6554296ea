"""The WPL of Windows Media Player, and the ZPL of Zune and Groove."""

from sidecut.exchange.parsed import Contents, Document, ParsedPlaylist, seconds
from sidecut.library.playlists import Reference


def parse(document: Document) -> Contents | None:
    if (root := document.xml("smil")) is None:
        return None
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
