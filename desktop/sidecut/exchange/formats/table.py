"""A table of artists and titles: the CSV of a streaming service or a spreadsheet, or iTunes' text export."""

import csv
import html
import re
from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from sidecut import names
from sidecut.exchange.formats.headings import HEADINGS
from sidecut.exchange.parsed import Contents, Document, ParsedPlaylist, limited, lines, seconds
from sidecut.library.playlists import Reference

_DELIMITERS = ",;\t|"
_HEADER_WITHIN = 30  # rows
_MOST_LINES_IN_A_ROW = 20
_LONGEST_LINE = 20_000
_FURTHER_ARTIST = re.compile(r"artist (name )?\d+")
_ENTITY = re.compile(r"&(amp|quot|lt|gt|#\d{2,5});")  # as Google Takeout leaves them
_THOUSANDS = re.compile(r"[,.'\s](?=\d{3}(?!\d))")
_MISREAD_AS_HOURS = re.compile(r"(?!0?0:)\d+:\d\d:00")  # a spreadsheet saves "3:20" as "03:20:00"
_DAY = 86_400  # a "duration" of more seconds than this is in milliseconds
_NO_SONG = re.compile(r"(?i)(grand |sub)?total:?|sum|\W+")  # the first cell of a last row
_NOT_SONGS = ("album", "artist")  # values of TuneMyMusic's column "Type"


def parse(document: Document) -> Contents | None:
    """None if no row near the top names a title column and an artist column."""
    if not document.is_plain or document.text[:4].upper() == "#EXT":
        return None
    rest = (line[:_LONGEST_LINE] for line in lines(document.text, keep="\t"))
    for line in islice(rest, _HEADER_WITHIN):
        for delimiter in _DELIMITERS:
            header = _cells(line, delimiter)
            if {"title", "artist"} <= (columns := _columns(header)).keys():
                rows = (row for row in _rows(rest, delimiter, len(header)) if row != header)
                return _playlists(rows, columns)
    return None


def _playlists(rows: Iterator[list[str]], columns: dict[str, int]) -> Contents:
    cells = ({name: _text(row[at]) for name, at in columns.items() if at < len(row)} for row in rows)
    songs = (each for each in cells if each.get("type", "").lower() not in _NOT_SONGS)
    by_name = defaultdict(list)
    for name, song in limited((each.get("playlist", ""), _reference(each)) for each in songs):
        if song.location or (song.title and (song.artist or not _NO_SONG.fullmatch(song.title))):
            by_name[name].append(song)
    return Contents([ParsedPlaylist(songs, name) for name, songs in by_name.items()] or [ParsedPlaylist([])])


def _rows(rest: Iterator[str], delimiter: str, width: int) -> Iterator[list[str]]:
    """Each row is read by itself, so that a stray quotation mark harms no other."""
    ahead = deque(islice(rest, _MOST_LINES_IN_A_ROW))
    while ahead:
        taken, row = 1, _strictly(ahead[0], delimiter)
        for count in range(2, len(ahead) + 1) if row is None else ():
            if len(_strictly(ahead[count - 1], delimiter) or ()) == width and '"' not in ahead[count - 1]:
                break  # a row of its own, and no line of a cell
            if len(joined := _strictly(" ".join(islice(ahead, count)), delimiter) or []) == width:
                taken, row = count, joined
                break
        yield row or _cells(ahead[0], delimiter)
        for _ in range(taken):
            ahead.popleft()
        ahead.extend(islice(rest, taken))


def _strictly(line: str, delimiter: str) -> list[str] | None:
    with suppress(csv.Error):
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True, strict=True))
    return None


def _cells(line: str, delimiter: str) -> list[str]:
    """Where the line is not proper CSV, a quotation mark closes a cell only right before a delimiter."""
    between = re.escape(delimiter)
    cell = rf'(?:^|{between}) *(?:"(.*?)"(?= *{between}|$)|([^{between}]*))'
    return _strictly(line, delimiter) or [quoted or bare for quoted, bare in re.findall(cell, line)]


def _columns(header: list[str]) -> dict[str, int]:
    cells = [" ".join(names.words(cell)) for cell in header]
    return {cell: at for at, cell in enumerate(cells) if _FURTHER_ARTIST.fullmatch(cell)} | {
        column: cells.index(present[0])
        for column, headings in HEADINGS.items()
        if (present := [heading for heading in headings if heading in cells])
    }


def _text(cell: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), cell).strip()


def _reference(cell: dict[str, str]) -> Reference:
    location, title, album = (cell.get(key, "") for key in ("location", "title", "album"))
    artists = dict.fromkeys(text for column, text in cell.items() if column.startswith("artist") and text)
    artist = ", ".join(artists).replace("\\,", ",")  # Exportify escapes a comma within a name
    return Reference(location, title, artist, album, _duration(cell))


def _duration(cell: dict[str, str]) -> float | None:
    if "milliseconds" in cell:
        return seconds(_THOUSANDS.sub("", names.fold(cell["milliseconds"]).removesuffix("ms")), unit=0.001)
    text = names.fold(cell.get("seconds", "")).removesuffix("s")
    if _MISREAD_AS_HOURS.fullmatch(text):
        return None
    duration = seconds(text)
    return duration / 1000 if duration and duration > _DAY else duration
