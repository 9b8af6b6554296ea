"""A whole file to a plain WAV, by the decoders of the analysis, for a player whose own refuse it."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

import av
import numpy as np
import soundfile
from numpy.typing import NDArray

from sidecut.errors import SidecutError
from sidecut.sound.source import Source, opened

_RATE = 48_000
#: A sample rate, and samples by channels.
_Blocks = Iterator[tuple[int, NDArray[Any]]]


def to_wav(path: str, target: Path) -> None:
    """Raises `SidecutError` if the file is at fault, and `OSError` if it could not be read."""
    with opened(path) as source:
        for decode in (_with_ffmpeg, _with_libsndfile):
            if first := next(blocks := decode(source), None):
                rate, channels = first[0], first[1].shape[1]
                try:
                    with soundfile.SoundFile(target, "w", rate, channels, "PCM_16", format="RF64") as wav:
                        for _, samples in chain([first], blocks):
                            wav.write(samples)
                except soundfile.SoundFileError as error:
                    raise SidecutError("Its decoded copy could not be written. Is the disk full?") from error
                return
        raise SidecutError("The file is damaged, or is not audio in a known format")


def _with_ffmpeg(source: Source) -> _Blocks:
    resampler = av.AudioResampler("s16", "stereo", _RATE)
    with suppress(av.FFmpegError), source.container() as container:
        for stream in container.streams.audio[:1]:
            for packet in container.demux(stream):
                with suppress(av.FFmpegError, ValueError):  # damage, or a change of format in mid-stream
                    for frame in stream.decode(packet) if stream.codec_context else ():
                        frame.pts = None
                        for each in resampler.resample(frame):
                            yield _RATE, each.to_ndarray().reshape(-1, 2)


def _with_libsndfile(source: Source) -> _Blocks:
    source.seek(0)
    if source.read(4) == b"OggS":
        source.seek(0)
        with suppress(soundfile.SoundFileError), soundfile.SoundFile(source) as file:
            while len(samples := file.read(2**16, dtype="float32", always_2d=True)):
                yield file.samplerate, np.clip(samples, -1, 1)
