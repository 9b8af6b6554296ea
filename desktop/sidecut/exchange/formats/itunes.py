"""The XML that iTunes and Apple Music export, of one playlist or a whole library."""

import plistlib
from datetime import UTC
from typing import Any

from sidecut.exchange.parsed import Contents, Document, ParsedPlaylist, check_size
from sidecut.library.playlists import Reference
from sidecut.library.tracks import History

# Any of these keys marks a list that the user did not make, or one that only holds others.
_NOT_A_PLAYLIST = ("Master", "Distinguished Kind", "Folder")
_DEEPEST = 32
_MOST_ELEMENTS = 12_000_000  # a song has about 60


def parse(document: Document) -> Contents | None:
    if not document.is_xml or "<plist" not in document.text[:1000]:
        return None
    check_size(document.text.count("<") - document.text.count("</"), _MOST_ELEMENTS)
    check_size(document.text.count("<dict") + document.text.count("<array"))
    library = plistlib.loads(document.undeclared.encode(), fmt=plistlib.FMT_XML)
    songs = {song["Track ID"]: song for song in library["Tracks"].values()}
    references = {track_id: _reference(song) for track_id, song in songs.items()}
    lists = library.get("Playlists", [])
    by_key = {each.get("Playlist Persistent ID", ""): each for each in lists}
    playlists = [
        ParsedPlaylist(
            [
                references[i]
                for item in each.get("Playlist Items", [])
                if (i := item["Track ID"]) in references
            ],
            name=str(each.get("Name", "")),
            folder=_folder(each, by_key),
            key=str(each.get("Playlist Persistent ID", "")),
            smart="Smart Info" in each or "Smart Criteria" in each,
        )
        for each in lists
        if each.get("Visible", True) and not any(each.get(key) for key in _NOT_A_PLAYLIST)
    ]
    return Contents(playlists, [(references[track_id], _history(song)) for track_id, song in songs.items()])


def _reference(song: dict[str, Any]) -> Reference:
    location, title, artist, album = (
        str(song.get(key, "")) for key in ("Location", "Name", "Artist", "Album")
    )
    return Reference(location, title, artist, album, song.get("Total Time", 0) / 1000 or None)


def _history(song: dict[str, Any]) -> History:
    added, last_played = (
        date and int(date.replace(tzinfo=UTC).timestamp())
        for date in map(song.get, ("Date Added", "Play Date UTC"))
    )
    return History(
        plays=int(song.get("Play Count", 0)) or None,
        rating=None if song.get("Rating Computed") else song.get("Rating", 0) / 20 or None,
        added=added,
        last_played=last_played,
    )


def _folder(playlist: dict[str, Any], by_key: dict[str, dict[str, Any]]) -> str:
    path: list[str] = []
    while (parent := by_key.get(playlist.get("Parent Persistent ID", "-"))) and len(path) < _DEEPEST:
        path.insert(0, str(parent.get("Name", "")))
        playlist = parent
    return "/".join(path)
