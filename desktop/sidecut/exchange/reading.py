"""Reading a playlist file of any format. What it holds decides the format, not what it is called."""

import csv
import re
from dataclasses import replace
from pathlib import Path
from xml.parsers.expat import ExpatError

import chardet
from defusedxml import ElementTree, EntitiesForbidden

from sidecut.errors import SidecutError
from sidecut.exchange.formats import itunes, m3u, pls, rekordbox, table, wpl, xspf
from sidecut.exchange.parsed import Contents, ParsedPlaylist, lines
from sidecut.library.playlists import Reference

MOST_BYTES = 256 * 2**20
MOST_ENTRIES = 500_000

_FPL_SIGNATURE = bytes.fromhex("e1a09c91f83c7742")
_ERAS = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO
_ESCAPED = ("hz", "utf-7")  # no player writes these, and plain names can pass for them
_XML_FORMATS = {"playlist": xspf.parse, "smil": wpl.parse, "DJ_PLAYLISTS": rekordbox.parse}
_XML_DECLARATION = re.compile(r"<\?xml[^>]*>")
_XML = re.compile(r"<(\?|!|playlist|smil|plist|DJ_PLAYLISTS|html)", re.IGNORECASE)
_PLS = re.compile(r"(^|[\r\n])\s*\[playlist\]\s*($|[\r\n])", re.IGNORECASE)
_FILE_NAME = re.compile(r".*(\.\w{2,4}|://.*)")
_MALFORMED = (
    SyntaxError,
    ExpatError,
    csv.Error,
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    RecursionError,
)


def read(path: Path) -> Contents:
    """The playlists in a file, named, with their references anchored at the file's folder."""
    try:
        contents = _parse(_text(path), path.suffix.lower())
    except EntitiesForbidden:
        raise SidecutError(f"{path.name}: it declares XML entities, which Sidecut does not expand") from None
    except _MALFORMED as error:
        raise SidecutError(f"{path.name}: it is damaged or cut off ({error})") from error
    except (SidecutError, OSError) as error:
        raise SidecutError(f"{path.name}: {getattr(error, 'strerror', error)}") from error
    if any(len(playlist.references) > MOST_ENTRIES for playlist in contents.playlists):
        raise SidecutError(f"{path.name}: a playlist may have at most {MOST_ENTRIES:,} entries")

    def anchored(playlist: ParsedPlaylist) -> ParsedPlaylist:
        references = [each._replace(base=folder) for each in playlist.references if each != Reference()]
        return replace(
            playlist, references=references, name=playlist.name.strip() or path.stem.strip() or "Playlist"
        )

    folder = str(path.absolute().parent)
    return replace(contents, playlists=[anchored(playlist) for playlist in contents.playlists])


def _text(path: Path) -> str:
    if path.stat().st_size > MOST_BYTES:
        raise SidecutError(f"a playlist file may have at most {MOST_BYTES >> 20} MB")
    if not path.is_file():
        raise SidecutError("it is not a file")
    data = path.read_bytes()
    if data.startswith(_FPL_SIGNATURE) or path.suffix.lower() == ".fpl":
        raise SidecutError("in foobar2000, choose File > Save playlist, pick the type M3U8, and import that")
    encoding = chardet.detect(data, max_bytes=len(data) + 1, encoding_era=_ERAS, exclude_encodings=_ESCAPED)[
        "encoding"
    ]
    if encoding is None:
        raise SidecutError("it is not a playlist: it holds no text")
    return data.decode(encoding, errors="replace").lstrip("\ufeff \t\r\n")


def _parse(text: str, suffix: str) -> Contents:
    if _XML.match(text):
        return _parse_xml(_XML_DECLARATION.sub("", text, count=1))
    if _PLS.search(text[:1000]):
        return pls.parse(text)
    if text[:4].upper() == "#EXT":
        return m3u.parse(text)
    if contents := table.parse(text):
        return contents
    if suffix in (".csv", ".tsv"):
        raise SidecutError("it needs a header row with the columns Artist and Title")
    paths = [line for line in lines(text) if not line.startswith("#")]
    if suffix == ".cue" or (paths and not any(map(_FILE_NAME.fullmatch, paths))):
        raise SidecutError("it is not a playlist in a format that Sidecut reads")
    return m3u.parse(text)


def _parse_xml(text: str) -> Contents:
    if "<plist" in text[:1000]:
        return itunes.parse(text)
    root = ElementTree.fromstring(text)
    if parse := _XML_FORMATS.get(root.tag.rpartition("}")[2]):
        return parse(root)
    raise SidecutError("it is XML, but not a playlist that Sidecut reads")
