"""A table of artists and titles: Exportify's CSV, a spreadsheet, or the text export of iTunes."""

import csv
import io
import re
from functools import partial
from itertools import islice
from typing import Literal

from sidecut import names
from sidecut.exchange.parsed import Contents, ParsedPlaylist, seconds
from sidecut.library.playlists import Reference

# Headings as `names.words` spells them, the surest first.
_HEADINGS = {
    "title": ("track name", "track title", "song title", "song name", "title", "song", "name", "track"),
    "artist": ("artist name s", "artist names", "artist name", "artist", "artists", "artist s", "performer"),
    "album": ("album name", "album title", "album"),
    "location": ("location", "path", "file path", "file", "filename", "file name"),
    "milliseconds": ("duration ms", "track duration ms", "length ms"),
    "seconds": ("duration", "length", "time", "duration s", "seconds"),
}
_HEADER_WITHIN = 30  # rows
_THOUSANDS = re.compile(r"[,.'\s](?=\d{3}(?!\d))")
_MISREAD_AS_HOURS = re.compile(r"\d+:\d\d:00")  # a spreadsheet saves "3:20" as "03:20:00"
_DAY = 86_400  # a "duration" of more seconds than this is in milliseconds


def parse(text: str) -> Contents | None:
    """The playlist, or None if no row near the top names a title column and an artist column."""
    try:
        return _parse(text, csv.QUOTE_MINIMAL)
    except csv.Error:  # a quotation mark that is never closed is part of a title
        return _parse(text, csv.QUOTE_NONE)


def _parse(text: str, quoting: Literal[0, 3]) -> Contents | None:
    for delimiter in ",;\t|":
        lines = io.StringIO(text, newline=None)
        reader = partial(csv.reader, delimiter=delimiter, quoting=quoting, skipinitialspace=True)
        for line in islice(lines, _HEADER_WITHIN):
            header = next(reader([line]))
            columns = _columns(header)
            if "title" in columns and "artist" in columns:
                songs = (_reference(row, columns) for row in reader(lines, strict=True) if row != header)
                return Contents([ParsedPlaylist([song for song in songs if song.label])])
    return None


def _columns(header: list[str]) -> dict[str, int]:
    cells = [" ".join(names.words(cell)) for cell in header]
    return {
        column: cells.index(present[0])
        for column, headings in _HEADINGS.items()
        if (present := [heading for heading in headings if heading in cells])
    }


def _reference(row: list[str], columns: dict[str, int]) -> Reference:
    cell = {column: row[index].strip() for column, index in columns.items() if index < len(row)}
    location, title, artist, album = (cell.get(key, "") for key in ("location", "title", "artist", "album"))
    return Reference(location, title, artist, album, _duration(cell))


def _duration(cell: dict[str, str]) -> float | None:
    if "milliseconds" in cell:
        return seconds(_THOUSANDS.sub("", cell["milliseconds"]), unit=0.001)
    text = cell.get("seconds", "")
    if _MISREAD_AS_HOURS.fullmatch(text):
        return None
    duration = seconds(text)
    return duration / 1000 if duration and duration > _DAY else duration
