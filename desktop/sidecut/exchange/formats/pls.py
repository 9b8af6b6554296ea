"""PLS: numbered `File`, `Title` and `Length` keys under `[playlist]`."""

import re
from collections import defaultdict

from sidecut.exchange.listed import Contents, Listed, lines, seconds
from sidecut.library.playlists import Reference

_KEY = re.compile(r"(file|title|length)(\d{1,9})\s*=\s*(.*)", re.IGNORECASE)


def parse(text: str) -> Contents:
    songs: dict[int, dict[str, str]] = defaultdict(dict)
    for found in filter(None, map(_KEY.fullmatch, lines(text))):
        songs[int(found[2])][found[1].lower()] = found[3]
    references = [
        Reference(song["file"], song.get("title", ""), duration=seconds(song.get("length")))
        for _, song in sorted(songs.items())
        if song.get("file")
    ]
    return Contents([Listed(references)])
