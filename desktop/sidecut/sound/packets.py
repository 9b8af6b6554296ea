"""Finds the compressed packets at a given time, reading as little of the file as it can."""

from bisect import bisect, insort
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, dropwhile
from typing import Any, TypeAlias

import av
from av.audio.stream import AudioStream
from av.container import InputContainer

from sidecut.sound.plan import Span

Packet: TypeAlias = "av.Packet[Any]"

# These formats have no index, or often none. FFmpeg bisects them to the exact packet, which for all the
# seeks reads more bytes than the file holds. A guess from the bit rate lands near enough.
_SOUGHT_BY_BYTE = {"aac", "flac", "ogg"}
_GUESSES = 4
# Passing over this many seconds of packets costs about as much as one seek.
_NEAR = 2.5


class Cursor:
    """A place in an audio stream. `time` is where the next packet starts, in seconds."""

    def __init__(self, container: InputContainer, stream: AudioStream, *, duration: float, size: int) -> None:
        self.time = 0.0
        self.ended = False
        self._container = container
        self._stream = stream
        self._tick = float(stream.time_base or 0)
        self._origin = stream.start_time or 0
        self._landmarks = [(0.0, 0), (duration, size)]  # (seconds, byte offset), in order
        self._packets = _demux(self._container, self._stream)

    def packets(self, start: float) -> Iterator[tuple[float, Packet]]:
        """The packets from the one that holds `start`, each with its time."""
        for packet in self._packets:
            self.ended = not packet.size  # PyAV closes a stream with an empty packet
            time = self.time
            self.time += (packet.duration or 0) * self._tick
            if self.time > start or self.time == time:
                yield time, packet

    def approach(self, span: Span) -> float:
        """Move to `span` or shortly before it, and return the time from which to listen."""
        if -span.slack <= span.start - self.time <= _NEAR:
            return span.start
        try:
            if self._container.format.name in _SOUGHT_BY_BYTE:
                self._guess(span)
            else:
                self._container.seek(self._origin + int(span.start / self._tick), stream=self._stream)
                self._land(span.start)
        except av.FFmpegError:
            return span.start  # a stream that cannot seek is passed over packet by packet
        return self.time if self.time >= span.start - span.slack else span.start

    def _guess(self, span: Span) -> None:
        """Interpolation search. Every landing is remembered, so later guesses are better."""
        for _ in range(_GUESSES):
            index = min(max(bisect(self._landmarks, (span.start, 0)), 1), len(self._landmarks) - 1)
            (early, low), (late, high) = self._landmarks[index - 1 : index + 1]
            # Ogg resumes at the next page, up to a second on.
            share = (span.start - min(span.slack, 0.5) - early) / max(late - early, 1e-3)
            offset = max(0, int(low + share * (high - low)))
            self._container.seek(offset, unsupported_byte_offset=True)
            self._land(span.start)
            insort(self._landmarks, (self.time, offset))
            if -span.slack <= span.start - self.time <= max(span.slack, _NEAR):
                return

    def _land(self, expected: float) -> None:
        """Learn the time after a seek from the first packet, if it tells."""
        self._packets = _demux(self._container, self._stream)
        self.time = expected
        name = self._container.format.name
        is_flac = name in _SOUGHT_BY_BYTE and self._stream.codec_context.name == "flac"
        if is_flac:
            # The rest of the frame in which the seek landed comes as a packet of no duration.
            self._packets = dropwhile(lambda each: each.size and not each.duration, self._packets)
        if (first := next(self._packets, None)) is None:
            return
        self._packets = chain([first], self._packets)
        if not first.size:
            self.time = self._landmarks[-1][0]
        elif is_flac:
            self.time = _flac_sample(bytes(first), self._stream.codec_context.extradata or b"") * self._tick
        elif name != "aac" and first.pts is not None:  # raw AAC has no clock
            self.time = (first.pts - self._origin) * self._tick


def _demux(container: InputContainer, stream: AudioStream) -> Iterator[Packet]:
    # Damage ends this run of packets, and the next seek starts another.
    with suppress(av.FFmpegError):
        yield from container.demux(stream)


def _flac_sample(frame: bytes, stream_info: bytes) -> int:
    """The number of a FLAC frame's first sample, which FFmpeg does not report after a seek by byte.

    The header's fifth byte starts a number coded like UTF-8. It counts frames, or samples if the
    block size varies.
    """
    if len(frame) < 6:
        return 0
    ones = 8 - (frame[4] ^ 0xFF).bit_length()
    number = frame[4] & (0x7F >> ones)
    for byte in frame[5 : 4 + ones]:
        number = number << 6 | byte & 0x3F
    return number if frame[1] & 1 else number * int.from_bytes(stream_info[2:4])
