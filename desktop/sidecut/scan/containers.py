"""A file's length and raw tags, in one shape whatever the format: lower-case keys to lists of text."""

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, BinaryIO, NamedTuple

import mutagen
from mutagen.apev2 import TEXT, APEv2
from mutagen.flac import FLAC
from mutagen.id3 import ID3, Encoding
from mutagen.mp3 import MP3
from mutagen.mp4 import MP4Tags
from mutagen.wave import WAVE

from sidecut.errors import SidecutError

RawTags = dict[str, list[str]]

_LONG_VALUE = 200  # bytes


class Container(NamedTuple):
    duration: float
    tags: RawTags
    bitrate: int | None
    attachments: list[bytes]  # covers and other long values of tags


def read(file: BinaryIO, path: str, code_page: str) -> Container:
    """Ask mutagen, and FFmpeg where mutagen is not enough. Raises `SidecutError` if both fail.

    Text that claims to be Latin-1, or is not the UTF-8 that it should be, is read in `code_page`.
    """
    audio: Any = None
    with suppress(Exception):  # on some valid files mutagen raises bare built-in errors
        audio = mutagen.File(file)
    tags: RawTags = {}
    for block in _tag_blocks(audio, file):
        found: RawTags = {}
        with suppress(Exception):
            for key, value in _pairs(block, code_page):
                found.setdefault(key.lower(), []).append(value)
        tags = found | tags
    if getattr(audio, "cuesheet", None) and len(audio.cuesheet.tracks) > 2:  # one is the lead-out
        tags["cuesheet"] = ["TRACK 02"]
    length = 0.0 if audio is None else max(float(audio.info.length), 0.0)
    # mutagen reads no RIFF INFO or AIFF text chunks, and misjudges the length of compressed WAV.
    chunked = isinstance(audio, WAVE) or (not tags and path.lower().endswith((".aif", ".aiff", ".aifc")))
    if not length or chunked or path.lower().endswith((".mp4", ".webm")):
        if probed := _probe(path, code_page):
            length, tags = probed[0] or length, probed[1] | tags
        elif audio is None and not tags:
            raise SidecutError("The file is damaged, or is not audio in a known format")
    if audio is None:
        return Container(length, tags, None, [])
    return Container(
        length, tags, round(getattr(audio.info, "bitrate", 0)) or None, list(_attachments(audio))
    )


def _tag_blocks(audio: Any, file: BinaryIO) -> list[Any]:
    """The file's tags, best first. Some programs write a kind that does not belong in the format."""

    def foreign(kind: type[ID3] | type[APEv2]) -> list[Any]:
        with suppress(Exception):
            file.seek(0)
            return [kind(file)]
        return []

    own = [audio.tags] if audio is not None and audio.tags else []
    if isinstance(audio, MP3):
        ape = foreign(APEv2)
        # ID3v1 beside APEv2 has the same values, cut at 30 characters.
        is_outranked = own and own[0].version < (2,) and ape and "title" in ape[0]
        return ape if is_outranked else own + ape
    # That includes a download that was cut off after its ID3 tag.
    lacks_title = isinstance(audio, FLAC) and "title" not in audio
    return own + foreign(ID3) if audio is None or lacks_title else own


def _attachments(audio: Any) -> Iterator[bytes]:
    for values in (getattr(audio, "pictures", []), *audio.values()):
        for value in values if isinstance(values, list) else [values]:
            content = (
                getattr(value, "data", None) or getattr(value, "value", None) or getattr(value, "text", value)
            )
            if isinstance(content, str | bytes) and len(content) > _LONG_VALUE:
                yield content.encode(errors="replace") if isinstance(content, str) else content


def _pairs(tags: Any, code_page: str) -> Iterator[tuple[str, str]]:
    if isinstance(tags, ID3):
        for frame in tags.values():
            if frame.FrameID in ("POPM", "PCNT"):
                yield "popm", str(getattr(frame, "rating", 0))
                yield "pcnt", str(getattr(frame, "count", 0))
            elif frame.FrameID == "PCST":
                yield "pcst", "True"
            elif frame.FrameID.startswith("T") or frame.FrameID in ("GRP1", "MVNM"):
                texts = frame.genres if frame.FrameID == "TCON" else getattr(frame, "text", ())
                for text in map(str, texts):
                    if frame.encoding == Encoding.LATIN1 and not text.isascii():
                        text = _decoded(text.encode("latin-1", errors="replace"), code_page)
                    yield getattr(frame, "desc", frame.FrameID), text
    elif isinstance(tags, MP4Tags):
        for key, values in tags.items():
            for value in () if key == "covr" else values if isinstance(values, list) else [values]:
                text = value.decode(errors="replace") if isinstance(value, bytes) else value
                yield key.rpartition(":")[2], str(text[0] if isinstance(text, tuple) else text)
    elif isinstance(tags, APEv2):
        yield from ((key, str(value)) for key, value in tags.items() if value.kind == TEXT)
    else:  # Vorbis comments and ASF attributes are lists of pairs
        yield from ((key, str(value)) for key, value in tags if key != "WM/Picture")


def _probe(path: str, code_page: str) -> tuple[float, RawTags] | None:
    import av  # a fifth of a second that most scans never need

    from sidecut.sound.source import opened

    try:
        with opened(path) as source, source.container() as container:
            if not any(
                stream.codec_context and stream.codec_context.rate for stream in container.streams.audio
            ):
                return None
            still = av.stream.Disposition.attached_pic
            if any(not stream.disposition & still for stream in container.streams.video):
                raise SidecutError(f"This {os.path.splitext(path)[1]} file is a video")
            metadata = container.streams.audio[0].metadata | container.metadata
            length = (container.duration or 0) / av.time_base
            return max(length, 0.0), {
                key.lower(): [_text(value, code_page)] for key, value in metadata.items()
            }
    except av.FFmpegError:
        return None


def _text(value: str, code_page: str) -> str:
    """PyAV gives the bytes that are not UTF-8 as surrogates."""
    data = value.encode(errors="surrogateescape")
    return value if data.decode(errors="replace") == value else _decoded(data, code_page)


def _decoded(data: bytes, code_page: str) -> str:
    return data.decode(code_page, errors="ignore")  # ID3v1 may cut a character in two
