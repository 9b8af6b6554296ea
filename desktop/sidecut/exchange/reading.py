"""Reading a playlist file, or pasted text, in any format."""

import csv
from dataclasses import replace
from pathlib import Path
from xml.parsers.expat import ExpatError

import chardet
from defusedxml import EntitiesForbidden

from sidecut.errors import SidecutError
from sidecut.exchange.formats import FORMATS
from sidecut.exchange.parsed import Contents, Document, ParsedPlaylist, limited

MOST_BYTES = 256 * 2**20

_FPL_SIGNATURE = bytes.fromhex("e1a09c91f83c7742")
_ERAS = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO
_ESCAPED = ("hz", "utf-7")  # no player writes these, and plain names can pass for them
_MALFORMED = (SyntaxError, ExpatError, csv.Error, ValueError, LookupError, TypeError, AttributeError)


def read(path: Path) -> Contents:
    """The playlists in a file, named, with their references anchored at the file's folder."""
    try:
        contents = parse(_text(path), path.suffix.lower())
    except (SidecutError, OSError) as error:
        raise SidecutError(f"{path.name}: {getattr(error, 'strerror', error)}") from error

    def anchored(playlist: ParsedPlaylist) -> ParsedPlaylist:
        references = limited(each._replace(base=folder) for each in playlist.references if any(each))
        return replace(
            playlist, references=references, name=playlist.name.strip() or path.stem.strip() or "Playlist"
        )

    folder = str(path.absolute().parent)
    return replace(contents, playlists=[anchored(playlist) for playlist in contents.playlists])


def parse(text: str, suffix: str = "") -> Contents:
    document = Document(text.lstrip("\ufeff \t\r\n"), suffix)
    try:
        for each in FORMATS:
            if contents := each.parse(document):
                return contents
    except EntitiesForbidden:
        raise SidecutError("it declares XML entities, which Sidecut does not expand") from None
    except (*_MALFORMED, RecursionError) as error:
        raise SidecutError(f"it is damaged or cut off ({error})") from error
    if not document.is_plain:
        raise SidecutError(
            f"it is {'XML' if document.is_xml else 'JSON'}, but not a playlist that Sidecut reads"
        )
    if suffix in (".csv", ".tsv"):
        raise SidecutError("it needs a header row with the columns Artist and Title")
    raise SidecutError("it is not a playlist: most of its lines are neither paths nor “Artist - Title”")


def _text(path: Path) -> str:
    if path.stat().st_size > MOST_BYTES:
        raise SidecutError(f"a playlist file may have at most {MOST_BYTES >> 20} MB")
    if not path.is_file():
        raise SidecutError("it is not a file")
    data = path.read_bytes()
    if data.startswith(_FPL_SIGNATURE) or path.suffix.lower() == ".fpl":
        raise SidecutError("in foobar2000, choose File > Save playlist, pick the type M3U8, and import that")
    found = chardet.detect(data, max_bytes=len(data) + 1, encoding_era=_ERAS, exclude_encodings=_ESCAPED)
    if found["encoding"] is None:
        raise SidecutError("it is not a playlist: it holds no text")
    return data.decode(found["encoding"], errors="replace")
