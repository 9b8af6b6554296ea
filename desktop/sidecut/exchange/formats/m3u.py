"""M3U and M3U8: a path on each line, after an optional `#EXTINF:seconds,Artist - Title`."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from statistics import median
from urllib.parse import unquote

from sidecut.exchange.parsed import Contents, Document, ParsedPlaylist, limited, lines, seconds
from sidecut.library.playlists import Reference
from sidecut.paths import is_audio

_UNPRINTABLE = re.compile(r"[\x00-\x20\x7f-\x9f\u2028\u2029\ud800-\udfff]+")
_ADDRESS = re.compile(r"(?i)file:.*|([a-z][a-z0-9+.-]+://|spotify:)\S+")
_FILE_NAME = re.compile(r".*\.\w{2,4}")
_SAMPLE = 200  # lines
_LONGEST_SONG = 20_000  # seconds; a list whose median length is more has milliseconds
# No one line names "No #1.flac" for both VLC, which needs a URL, and MPD, which does not decode one. But MPD
# starts a new line after 4,095 bytes, so it alone reads a path at the end of this comment.
_FOR_MPD = "# For MPD:".ljust(4096)


def parse(document: Document) -> Contents | None:
    if not document.is_plain or document.suffix == ".cue":
        return None
    if document.text[:4].upper() != "#EXT":
        sample = list(islice((line for line in lines(document.text) if not line.startswith("#")), _SAMPLE))
        located = sum(
            is_audio(line[-6:].encode(errors="replace")) or bool(_ADDRESS.fullmatch(line)) for line in sample
        )
        is_named_so = document.suffix in (".m3u", ".m3u8") and any(map(_FILE_NAME.fullmatch, sample))
        if sample and located <= len(sample) / 2 and not is_named_so:
            return None
    return Contents([ParsedPlaylist(references(document.text))])


def references(text: str) -> list[Reference]:
    found = limited(_references(text))
    if median([each.duration for each in found if each.duration] or [0]) > _LONGEST_SONG:
        return [each._replace(duration=each.duration and each.duration / 1000) for each in found]
    return found


def _references(text: str) -> Iterator[Reference]:
    length = title = ""
    for line in lines(text):
        if line[:7].upper() == "#EXTINF":
            length, _, title = line[8:].partition(",")
        elif not line.startswith("#"):
            yield Reference(line, title.strip(), duration=seconds(length.strip().partition(" ")[0]))
            length = title = ""


def render(references: Iterable[Reference]) -> list[str]:
    written = ["#EXTM3U"]
    for song in references:
        label = " - ".join(filter(None, [song.artist, song.title])).strip(" ")
        if not label.isprintable() or "  " in label:
            label = _UNPRINTABLE.sub(" ", label).strip()
        written.append(f"#EXTINF:{round(song.duration) if song.duration else -1},{label}")
        if song.location.startswith("file:///") and (path := _plain_path(song.location)):
            written.append(_FOR_MPD + path)
        written.append(song.location)
    return written


def _plain_path(url: str) -> str | None:
    """The path of a `file:` URL that MPD would pass over, if a line can hold it."""
    path = unquote(url.removeprefix("file://"), errors="surrogateescape")
    return path if f"file://{path}" != url and not _UNPRINTABLE.search(path.replace(" ", "")) else None
