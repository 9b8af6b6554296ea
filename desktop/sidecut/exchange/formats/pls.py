"""PLS: numbered `File`, `Title` and `Length` keys under `[playlist]`."""

import re
from collections import Counter, defaultdict

from sidecut.exchange.parsed import (
    MOST_ENTRIES,
    Contents,
    Document,
    ParsedPlaylist,
    check_size,
    lines,
    seconds,
)
from sidecut.library.playlists import Reference

_HEADING = re.compile(r"(^|[\r\n])\s*\[playlist\]\s*($|[\r\n])", re.IGNORECASE)
_KEY = re.compile(r"(file|title|length)(\d{1,9})\s*=\s*(.*)", re.IGNORECASE)


def parse(document: Document) -> Contents | None:
    if not _HEADING.search(text := document.text, endpos=1000):
        return None
    check_size(text.count("="), 4 * MOST_ENTRIES)
    songs: dict[tuple[int, int], dict[str, str]] = defaultdict(dict)
    repeats: Counter[tuple[str, int]] = Counter()  # lists that were joined by hand use a number twice
    for found in filter(None, map(_KEY.fullmatch, lines(text))):
        key, number = found[1].lower(), int(found[2])
        repeats[key, number] += 1
        songs[repeats[key, number], number][key] = found[3]
    references = [
        Reference(song["file"], song.get("title", ""), duration=seconds(song.get("length")))
        for _, song in sorted(songs.items())
        if song.get("file")
    ]
    return Contents([ParsedPlaylist(references)])
