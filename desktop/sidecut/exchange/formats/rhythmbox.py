"""Rhythmbox's `playlists.xml`. Its automatic lists hold only rules, and its queue is no playlist."""

from sidecut.exchange.parsed import Contents, Document, ParsedPlaylist
from sidecut.library.playlists import Reference


def parse(document: Document) -> Contents | None:
    if (root := document.xml("rhythmdb-playlists")) is None:
        return None
    return Contents(
        [
            ParsedPlaylist(
                [Reference((location.text or "").strip()) for location in playlist.iterfind("location")],
                playlist.get("name", ""),
            )
            for playlist in root.iterfind("playlist[@type='static']")
        ]
    )
