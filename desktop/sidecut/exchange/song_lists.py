"""Songs as lines of text: pasted into a playlist, or copied out as a list of songs to get."""

from collections.abc import Iterable
from pathlib import PureWindowsPath
from urllib.parse import unquote

from sidecut.errors import SidecutError
from sidecut.exchange import merging, reading
from sidecut.exchange.matching import TRACK_NUMBER, Matcher
from sidecut.exchange.parsed import is_address
from sidecut.library import playlists, tracks
from sidecut.library.database import Library
from sidecut.library.playlists import Entry, Reference


def entries_in(library: Library, text: str) -> list[Entry]:
    """`text` is in any format that a playlist file may have."""
    try:
        contents = reading.parse(text)
    except SidecutError as error:
        raise SidecutError(f"That text cannot be pasted: {error}") from error
    match = Matcher(tracks.every(library)).match
    songs = (song for playlist in contents.playlists for song in playlist.references if any(song))
    return merging.lean([Entry(match(song), song) for song in songs])


def to_get(library: Library, playlist_ids: Iterable[int]) -> list[str]:
    """The unmatched entries as "Artist - Title", each once. Streams are left out."""
    entries = (entry for playlist_id in playlist_ids for entry in playlists.entries(library, playlist_id))
    wanted = (song for track_id, song in entries if song and not track_id)
    return list(dict.fromkeys(filter(None, map(_line, wanted))))


def _line(song: Reference) -> str:
    if is_address(song.location) and not song.artist:
        return ""
    if song.title:
        return song.label
    path = PureWindowsPath(unquote(song.location))
    title = TRACK_NUMBER.sub("", path.stem)
    # Most libraries are laid out as Artist/Album/Title.
    artist = path.parent.parent.name if " - " not in title and title != path.stem else ""
    return Reference(title=title, artist=artist.strip(".")).label
