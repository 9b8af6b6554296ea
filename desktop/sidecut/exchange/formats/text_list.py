"""Lines of "Artist - Title", as typed, or pasted from a web page."""

import re
from itertools import islice

from sidecut.exchange.parsed import Contents, Document, ParsedPlaylist, limited, lines, seconds
from sidecut.library.playlists import Reference

_LINE = re.compile(  # after any bullet, number or time in a mix
    r"(?:[-*•·]\s+|\d{1,4}[.):]\s+|0\d\s+(?:-\s)?|[(\[]?\d+:\d\d(?::\d\d)?[)\]]?\s+(?:-\s)?)*"
    r"(?P<label>.*?)(?:\s[(\[](?P<length>\d+:\d\d)[)\]])?"
)
_SONG = re.compile(r"\S\s+[-–—]\s+\S")
_SAMPLE = 200  # lines
_LONGEST = 500  # characters


def parse(document: Document) -> Contents | None:
    if not document.is_plain or document.suffix == ".cue":
        return None
    sample = [_reference(line).title for line in islice(lines(document.text), _SAMPLE)]
    if 2 * sum(_SONG.search(label) is not None for label in sample) <= len(sample) - (len(sample) == 2):
        return None
    found = limited(map(_reference, lines(document.text)))
    return Contents([ParsedPlaylist([each for each in found if _SONG.search(each.title)])])


def _reference(line: str) -> Reference:
    parts = _LINE.fullmatch(" ".join(line[:_LONGEST].split()))
    return Reference(title=parts["label"], duration=seconds(parts["length"])) if parts else Reference()
