"""Converting one song to MP3 or Opus, with its tags, cover and ReplayGain. Worker processes run this."""

import os
from contextlib import suppress
from io import BytesIO
from typing import Any, NamedTuple

import av
from av.audio.stream import AudioStream
from av.container import InputContainer
from mediafile import Image, ImageType, MediaFile

from sidecut.errors import SidecutError
from sidecut.exchange.covers import cover_of
from sidecut.exchange.styles import Conversion
from sidecut.paths import for_disk
from sidecut.sound.source import opened

_R128_OFFSET = 5.0  # dB by which ReplayGain's reference is louder than that of Opus
# In bytes. A cover from the song's folder is added if it is small, or if converting has saved as much.
_SMALL_COVER, _LARGEST_COVER = 2**17, 2**21
_NOT_COPIED = ("art", "images", "encoder")


class Job(NamedTuple):
    path: str
    conversion: Conversion
    known_tags: dict[str, Any]  # the library's, for a file whose tags mediafile cannot read
    mark: str  # goes into the tag `encoder`


def convert(job: Job) -> bytes:
    """The converted file. It is made in memory, so that a slow stick is written once and in order."""
    result = BytesIO()
    try:
        with opened(job.path) as source, source.container() as song:
            _encode(song, result, job.conversion)
    except (av.FFmpegError, IndexError, ValueError) as error:
        raise SidecutError("it could not be converted") from error
    result.seek(0)
    result.name = f"song.{job.conversion.format}"
    _tag(result, job)
    return result.getvalue()


def mark_of(path: str) -> str | None:
    with suppress(Exception):  # any file may be in the place of a conversion
        return str(MediaFile(path).encoder)
    return None


def _encode(song: InputContainer, target: BytesIO, conversion: Conversion) -> None:
    if not (source := song.streams.audio[0].codec_context):
        raise ValueError("no decoder")
    layout = "mono" if source.channels == 1 else "stereo"
    if conversion.format == "mp3":
        container, codec, options = "mp3", "libmp3lame", {}
        rate = 22_050 if conversion.kbits <= 32 else 48_000 if source.sample_rate == 48_000 else 44_100
    else:
        container, codec, rate = "ogg", "libopus", 48_000
        options = {} if source.codec.lossless else {"vbr": "constrained"}  # so that a lossy file cannot grow
    bit_rate = 1000 * (
        min(conversion.kbits, 256) if (codec, layout) == ("libopus", "mono") else conversion.kbits
    )
    with av.open(target, "w", format=container) as output:
        stream = output.add_stream(codec, rate=rate, options=options, layout=layout, bit_rate=bit_rate)
        assert isinstance(stream, AudioStream)
        samples = 0
        for packet in song.demux(audio=0):
            with suppress(av.InvalidDataError):  # players go on after a damaged packet too
                for frame in source.decode(packet):
                    frame.pts = None
                    samples += frame.samples
                    output.mux(stream.encode(frame))
        if not samples:
            raise ValueError("no audio")
        output.mux(stream.encode(None))


def _tag(target: BytesIO, job: Job) -> None:
    tags: dict[str, Any] = {}
    images: list[Image] = []
    with suppress(Exception), open(for_disk(job.path), "rb") as file:  # the library's tags must then do
        original = MediaFile(file)
        images = original.images or []
        tags = {field: getattr(original, field) for field in MediaFile.fields() if field not in _NOT_COPIED}
    tags = job.known_tags | {field: value for field, value in tags.items() if value not in (None, "", [])}
    for scope in ("track", "album"):
        replay_gain, r128 = f"rg_{scope}_gain", f"r128_{scope}_gain"
        if r128 in tags:
            tags.setdefault(replay_gain, tags.pop(r128) + _R128_OFFSET)
        if replay_gain in tags and job.conversion.format == "opus":
            tags[r128] = tags[replay_gain] - _R128_OFFSET
    saved = os.path.getsize(for_disk(job.path)) - target.getbuffer().nbytes
    if not images and 0 < len(cover := cover_of(job.path)) <= min(max(saved, _SMALL_COVER), _LARGEST_COVER):
        images = [Image(cover, type=ImageType.front)]
    converted = MediaFile(target, id3v23=True)  # cars read no later version
    # A list goes after the single value that shares its tag, and which holds only its first item.
    for field, value in sorted(tags.items(), key=lambda item: isinstance(item[1], list)):
        with suppress(ValueError, TypeError, OverflowError):  # a value that this format cannot hold
            setattr(converted, field, value)
    converted.encoder = job.mark
    if images := [image for image in images if image.mime_type]:  # the others are damaged
        converted.images = images
    target.seek(0)
    converted.save()
