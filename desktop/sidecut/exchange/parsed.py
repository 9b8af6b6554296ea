"""What the formats share: a file's text, and its playlists before they are matched to tracks."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from itertools import islice
from typing import TypeVar
from xml.etree.ElementTree import Element

from defusedxml import ElementTree

from sidecut.errors import SidecutError
from sidecut.library.playlists import Reference
from sidecut.library.tracks import History

Item = TypeVar("Item")

MOST_ENTRIES = 500_000
MOST_NODES = 3_000_000  # elements of XML or values of JSON, which take some hundred bytes of memory each

_XML = re.compile(r"<(\?|!|[\w:-]+(\s[^<>]*)?/?>\s*(<|$))")
_JSON = re.compile(r'\{\s*["}]|\[\s*([{\["]|]\s*$)')
_DECLARATION = re.compile(r"<\?xml[^>]*>")
_ADDRESS = re.compile(r"(?!file:)[a-z][a-z0-9+.-]+://|spotify:", re.IGNORECASE)
_LINE = re.compile(r"[^\r\n]+")
_CLOCK = re.compile(r"(?:(?:(\d{1,3}):)?(\d{1,4}):)?(\d{1,9}(?:[.,]\d+)?)", re.ASCII)


@dataclass(frozen=True)
class Document:
    """The text of a file or of the clipboard."""

    text: str
    suffix: str = ""  # in lower case

    @property
    def is_xml(self) -> bool:
        return _XML.match(self.text) is not None

    @property
    def is_json(self) -> bool:
        return _JSON.match(self.text) is not None

    @property
    def is_plain(self) -> bool:
        return not (self.is_xml or self.is_json)

    @property
    def undeclared(self) -> str:
        """XML without its declaration, whose encoding no longer applies."""
        return _DECLARATION.sub("", self.text, count=1)

    def xml(self, root: str) -> Element | None:
        """The root element, if it has this name."""
        return self._root if self.is_xml and self._root.tag.rpartition("}")[2] == root else None

    @cached_property
    def _root(self) -> Element:
        check_size(self.text.count("<") - self.text.count("</"))
        root: Element = ElementTree.fromstring(self.undeclared)
        return root


@dataclass(frozen=True)
class ParsedPlaylist:
    references: list[Reference]
    name: str = ""  # empty if the file holds only this one
    folder: str = ""
    key: str = ""  # what tells it from the file's other playlists, also after a rename
    smart: bool = False


@dataclass(frozen=True)
class Contents:
    playlists: list[ParsedPlaylist]
    histories: list[tuple[Reference, History]] = field(default_factory=list)


def is_address(location: str) -> bool:
    return _ADDRESS.match(location) is not None


def seconds(text: str | None, *, unit: float = 1.0) -> float | None:
    """A length such as "245", "245.3" or "4:05". Zero and -1 mean unknown."""
    if not (clock := _CLOCK.fullmatch((text or "").strip())):
        return None
    hours, minutes, rest = (float((part or "0").replace(",", ".")) for part in clock.groups())
    return (3600 * hours + 60 * minutes + rest if clock[2] else rest * unit) or None


def history(plays: str | None, rating: str | None, added: str | None) -> History:
    """From what DJ programs write: a rating of 51 a star, and a date that starts with the year."""
    day = None
    with suppress(ValueError, TypeError, OSError):
        year, month, date = map(int, re.findall(r"\d+", added or "")[:3])
        day = int(datetime(year, month, date).timestamp())
    count, points = (int(text) if text and text.isdecimal() else 0 for text in (plays, rating))
    return History(count or None, min(10, round(points / 25.5)) / 2 or None, day)


def lines(text: str, *, keep: str = "") -> Iterator[str]:
    """Those that are not blank. Unlike `str.splitlines`, it splits at nothing that a file name may hold."""
    padding = " \t\ufeff\0\x1a".replace(keep, "")
    return filter(None, (line[0].strip(padding) for line in _LINE.finditer(text)))


def limited(entries: Iterable[Item]) -> list[Item]:
    """A playlist's entries. Too many are refused before they fill the memory."""
    if len(taken := list(islice(entries, MOST_ENTRIES + 1))) > MOST_ENTRIES:
        raise SidecutError(f"a playlist may have at most {MOST_ENTRIES:,} entries")
    return taken


def check_size(nodes: int, most: int = MOST_NODES) -> None:
    if nodes > most:
        raise SidecutError(f"it has more than {most:,} elements, which is more than Sidecut reads")


def key_in_file(playlist: ParsedPlaylist, appearance: int = 1) -> str:
    """What tells a playlist from the others in its file, also when the file is read again."""
    return f"{playlist.key or f'{playlist.folder}/{playlist.name}'}#{appearance}"
