"""How an export spells its file and its paths, and encodes its songs, for the player that will read it."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from pathvalidate import sanitize_filename

from sidecut.errors import UsageError

if TYPE_CHECKING:  # workers that convert need no library
    from sidecut.library.destinations import Options

#: VLC reads every line as a URL, in which these end the path or stand for another character.
PARTS_OF_A_URL = re.compile(r"[#?]|%(?=[0-9a-fA-F]{2})")
_MISREAD_START = re.compile(r"[#\s\ufeff]|[^/]*:")
_BREAKS_A_LINE = re.compile(r"[\x00-\x1f\x7f\x85\u2028\u2029\ud800-\udfff]")
_LONGEST_NAME = 200  # bytes, which leaves room for a number and a suffix


@dataclass(frozen=True)
class Style:
    suffix: str = ".m3u8"
    bom: bool = False
    crlf: bool = False
    backslashes: bool = False
    absolute: bool = False
    root: str = ""  # what stands in for the music folder
    for_this_computer: bool = True  # so that a line may be a `file:` URL where VLC needs one

    def encode(self, lines: Sequence[str]) -> bytes:
        ending = "\r\n" if self.crlf else "\n"
        return (ending.join(lines) + ending).encode("utf-8-sig" if self.bom else "utf-8")

    def speller(self, folder: str, roots: Sequence[str]) -> Callable[[str], str | None]:
        """What gives a song's line for a playlist in `folder`, or None if no line can name the song."""
        separator = "\\" if self.backslashes or "\\" in self.root else "/"
        has_urls = not self.root and not self.backslashes
        inside, drive = os.path.join(folder, ""), os.path.splitdrive(folder)[0].lower()
        outermost_first = sorted((os.path.join(root, "") for root in roots), key=len)
        # Any system but Windows follows a link before it goes up, so ".." starts from the real folder.
        way_to = cache(
            partial(os.path.relpath, start=folder if os.name == "nt" else os.path.realpath(folder))
        )

        def from_outside(song: str) -> str:
            parent, name = os.path.split(song)
            return f"{way_to(parent)}/{name}"

        def spell(song: str) -> str | None:
            if self.root:
                if not (root := next(filter(song.startswith, outermost_first), None)):
                    return None
                line = self.root.rstrip("/\\") + "/" + song[len(root) :].replace(os.sep, "/")
            elif self.absolute or (drive and os.path.splitdrive(song)[0].lower() != drive):
                line = song
            else:
                line = song[len(inside) :] if song.startswith(inside) else from_outside(song)
                line = line.replace(os.sep, "/").removeprefix("./")
                if _MISREAD_START.match(line):
                    line = f"./{line}"
            if not line.isprintable() and _BREAKS_A_LINE.search(line):
                return Path(song).as_uri() if has_urls else None
            if has_urls and self.for_this_computer and PARTS_OF_A_URL.search(line):
                # On Windows, VLC takes a whole path as it stands.
                return song if os.name == "nt" else Path(song).as_uri()
            return line.replace("/", separator)

        return spell


class Conversion(NamedTuple):
    format: str  # a key of `FORMATS`
    kbits: int  # a second


PRESETS = {
    "computer": ("This computer", Style()),
    "car": ("A car or phone", Style(suffix=".m3u", crlf=True, for_this_computer=False)),
    "windows": ("A Windows player", Style(bom=True, crlf=True, backslashes=True)),
    "server": ("A server with another root", Style()),
}
#: Each format's name, and its qualities in kbit/s with the default first.
FORMATS = {"mp3": ("MP3", (256, 320, 192, 128)), "opus": ("Opus", (128, 192, 96, 64))}
_QUALITIES = range(32, 321)


def preset(name: str, *, root: str = "") -> Style:
    if name not in PRESETS:
        raise UsageError(f"There is no export preset “{name}”; choose from {', '.join(PRESETS)}")
    if name == "server" and not root:
        raise UsageError("Exporting for a server needs the path of the music folder on that server")
    return Style(root=root) if name == "server" else PRESETS[name][1]


def style_of(options: "Options") -> Style:
    asked = {key: getattr(options, key) for key in ("bom", "crlf", "backslashes", "absolute", "root")}
    asked["suffix"] = options.m3u and ".m3u"
    return replace(preset(options.preset, root=options.root), **{k: v for k, v in asked.items() if v})


def conversion_of(options: "Options") -> Conversion | None:
    if options.quality and not (options.convert and options.quality in _QUALITIES):
        raise UsageError("A quality is from 32 to 320 kbit/s, and is for converting to MP3 or Opus")
    if not options.convert:
        return None
    return Conversion(options.convert, options.quality or FORMATS[options.convert][1][0])


def safe_name(name: str) -> str:
    """`name` as a file name that Windows, macOS, Linux and FAT all accept, and none hides."""
    printable = _BREAKS_A_LINE.sub("_", name)
    short = printable.encode()[:_LONGEST_NAME].decode(errors="ignore")
    return str(sanitize_filename(short, replacement_text="_", platform="universal")).strip(". ") or "_"
