"""A playlist as a file has it, before its entries are matched to tracks."""

import re
from dataclasses import dataclass, field

from sidecut.library.playlists import Reference
from sidecut.library.tracks import History

_CLOCK = re.compile(r"(?:(?:(\d{1,3}):)?(\d{1,4}):)?(\d{1,9}(?:[.,]\d+)?)", re.ASCII)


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


def seconds(text: str | None, *, unit: float = 1.0) -> float | None:
    """A length such as "245", "245.3" or "4:05". Zero and -1 mean unknown."""
    if not (clock := _CLOCK.fullmatch((text or "").strip())):
        return None
    hours, minutes, rest = (float((part or "0").replace(",", ".")) for part in clock.groups())
    return (3600 * hours + 60 * minutes + rest if clock[2] else rest * unit) or None


def lines(text: str) -> list[str]:
    """Unlike `str.splitlines`, this splits at nothing that a file's name may hold."""
    return [line for part in re.split("[\r\n]", text) if (line := part.strip(" \t\ufeff\0\x1a"))]


def key_in_file(playlist: ParsedPlaylist, appearance: int = 1) -> str:
    """What tells a playlist from the others in its file, also when the file is read again."""
    return f"{playlist.key or f'{playlist.folder}/{playlist.name}'}#{appearance}"
