"""M3U and M3U8: a path on each line, after an optional `#EXTINF:seconds,Artist - Title`."""

import re
from collections.abc import Iterable

from sidecut.exchange.parsed import Contents, ParsedPlaylist, lines, seconds
from sidecut.library.playlists import Reference

_UNPRINTABLE = re.compile(r"[\x00-\x20\x7f-\x9f\u2028\u2029\ud800-\udfff]+")


def parse(text: str) -> Contents:
    references = []
    length = title = ""
    for line in lines(text):
        if line[:7].upper() == "#EXTINF":
            length, _, title = line[8:].partition(",")
        elif not line.startswith("#"):
            duration = seconds(length.strip().partition(" ")[0])
            references.append(Reference(line, title.strip(), duration=duration))
            length = title = ""
    return Contents([ParsedPlaylist(references)])


def render(references: Iterable[Reference]) -> list[str]:
    written = ["#EXTM3U"]
    for song in references:
        label = _UNPRINTABLE.sub(" ", " - ".join(filter(None, [song.artist, song.title]))).strip()
        written += [f"#EXTINF:{round(song.duration) if song.duration else -1},{label}", song.location]
    return written
