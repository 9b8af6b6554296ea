"""How an export spells its file and its paths, for the player that will read it."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pathvalidate import sanitize_filename

from sidecut.errors import UsageError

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

    def encode(self, lines: Sequence[str]) -> bytes:
        ending = "\r\n" if self.crlf else "\n"
        return (ending.join(lines) + ending).encode("utf-8-sig" if self.bom else "utf-8")

    def location(self, song: Path, *, folder: Path, roots: Sequence[Path]) -> str | None:
        """The line for `song` in a playlist in `folder`, or None if no line can name it."""
        separator = "\\" if self.backslashes or "\\" in self.root else "/"
        if self.root:
            inside = [song.relative_to(root) for root in roots if song.is_relative_to(root)]
            if not inside:
                return None
            line = self.root.rstrip("/\\") + "/" + max(inside, key=lambda path: len(path.parts)).as_posix()
        elif self.absolute or song.anchor.lower() != folder.anchor.lower():
            line = str(song)
        else:
            # Any system but Windows follows a link before it goes up, so ".." starts from the real folder.
            start = folder if os.name == "nt" or song.is_relative_to(folder) else folder.resolve()
            line = Path(os.path.relpath(song, start)).as_posix()
            if re.match(r"[#\s\ufeff]|[^/]*:", line):
                line = f"./{line}"
        if _BREAKS_A_LINE.search(line):
            return None if self.root or self.backslashes else song.as_uri()
        return line.replace("/", separator)


PRESETS = {
    "computer": ("This computer", Style()),
    "car": ("A car or phone", Style(suffix=".m3u", crlf=True)),
    "windows": ("A Windows player", Style(bom=True, crlf=True, backslashes=True)),
    "server": ("A server with another root", Style()),
}


def preset(name: str, *, root: str = "") -> Style:
    if name not in PRESETS:
        raise UsageError(f"There is no export preset “{name}”; choose from {', '.join(PRESETS)}")
    if name == "server" and not root:
        raise UsageError("Exporting for a server needs the path of the music folder on that server")
    return Style(root=root) if name == "server" else PRESETS[name][1]


def safe_name(name: str) -> str:
    """`name` as a file name that Windows, macOS, Linux and FAT all accept, and none hides."""
    printable = _BREAKS_A_LINE.sub("_", name)
    short = printable.encode()[:_LONGEST_NAME].decode(errors="ignore")
    return str(sanitize_filename(short, replacement_text="_", platform="universal")).strip(". ") or "_"
