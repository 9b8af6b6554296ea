"""A file to a few mono excerpts, at its own sample rate."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

import av
import numpy as np
from av.audio.stream import AudioStream
from av.container import InputContainer

from sidecut.errors import SidecutError
from sidecut.sound import plan
from sidecut.sound.arrays import Floats
from sidecut.sound.packets import Cursor
from sidecut.sound.source import Source, opened

# Anything faster, DSD included, is resampled to this. Nothing above 11 kHz is used.
_TOP_RATE = 48_000
_LOWEST_RATE = 4_000
# Samples that a lossy decoder needs after a jump: the MP3 bit reservoir, the pre-roll of Opus.
_WARM_UP = 3_840
# A file that misstates its length is measured by passing over its packets, for at most this many seconds.
_LONGEST_MEASURED = 1_800.0
_MOST_BAD_PACKETS = 50  # in one excerpt
_SAMPLE_TYPES = {"s16": "int16", "s32": "int32", "flt": "float32"}
_PROTECTED_TAGS = {"drms", "aavd", "enca"}


@dataclass(frozen=True, slots=True)
class Excerpt:
    start: float  # seconds into the track
    rate: int
    samples: Floats  # mono; full scale is 1

    @property
    def end(self) -> float:
        return self.start + len(self.samples) / self.rate


def excerpts(path: str) -> list[Excerpt]:
    """The stretches of `plan.spans` that the file holds: at least one, in order, all at one rate.

    Raises `SidecutError` if the file is at fault, and `OSError` if it could not be read.
    """
    with opened(path) as source:
        try:
            found = _with_ffmpeg(source)
        except av.FFmpegError:
            found = []
        found = found or _with_libsndfile(source)
        if not found:
            raise SidecutError("The file is damaged, or is not audio in a known format")
    return sorted((each for each in found if each.rate == found[0].rate), key=lambda each: each.start)


def _with_ffmpeg(source: Source) -> list[Excerpt]:
    with source.container() as container:
        stream = _audio_stream(container)
        stated = (container.duration or 0) / av.time_base
        found = _sample(container, stream, duration=stated, size=source.size)
    reached = max((each.end for each in found), default=0.0)
    if not found or abs(reached - stated) < plan.EDGE:
        return found
    # A download that was cut off, or a stream saved with no length.
    with source.container() as container:
        cursor = Cursor(container, _audio_stream(container), duration=stated, size=source.size)
        for time, _ in cursor.packets(0.0):
            if time >= _LONGEST_MEASURED:
                break
    if cursor.time >= _LONGEST_MEASURED and reached > cursor.time:
        return found
    with source.container() as container:
        return _sample(container, _audio_stream(container), duration=cursor.time, size=source.size) or found


def _audio_stream(container: InputContainer) -> AudioStream:
    if not container.streams.audio:
        raise SidecutError("The file holds no audio")
    stream = container.streams.audio[0]
    if stream.codec_context is None:
        raise SidecutError("There is no decoder for this audio, or it is copy-protected (DRM)")
    if "ASF_Protection_Type" in container.metadata or _tag(stream) in _PROTECTED_TAGS:
        raise SidecutError("The file is copy-protected (DRM)")
    stream.codec_context.thread_count = 1  # there is a worker for each core already
    return stream


def _tag(stream: AudioStream) -> str:
    try:
        return stream.codec_context.codec_tag
    except UnicodeDecodeError:  # WAV and ASF use numbers, not letters
        return ""


def _sample(container: InputContainer, stream: AudioStream, *, duration: float, size: int) -> list[Excerpt]:
    cursor = Cursor(container, stream, duration=duration, size=size)
    found = []
    for span in plan.spans(duration):
        if excerpt := _decode(cursor, stream, span):
            found.append(excerpt)
        if cursor.ended:
            break
    return found


def _decode(cursor: Cursor, stream: AudioStream, span: plan.Span) -> Excerpt | None:
    """Decode `span`. The loop runs for every packet, so it only collects the frames."""
    decoder = stream.codec_context
    warm_up = _WARM_UP if span.start and decoder.codec.lossy else 0
    start = cursor.approach(span)
    decoder.flush_buffers()
    fifo = av.AudioFifo()
    resampler = None
    rate = skip = wanted = bad = 0
    for time, packet in cursor.packets(start):
        try:
            frames = decoder.decode(packet)
            if frames and not rate:
                resampler = _resampler(frames[0])
                rate = min(frames[0].sample_rate, _TOP_RATE)
                skip = max(warm_up, round((start - time) * rate))
                wanted = skip + round(span.length * rate)
                start = time + skip / max(rate, 1)
            for frame in frames:
                frame.pts = None
                if resampler is None:
                    fifo.write(frame)
                else:
                    for converted in resampler.resample(frame):
                        converted.pts = None
                        fifo.write(converted)
        except (av.FFmpegError, ValueError):  # damage, or a change of format in mid-stream
            bad += 1
        if bad > _MOST_BAD_PACKETS or fifo.samples >= wanted > 0:
            break
    if rate < _LOWEST_RATE or fifo.samples <= skip or (whole := fifo.read()) is None:
        return None
    return Excerpt(start, rate, _mono(whole)[skip:wanted])


def _resampler(frame: av.AudioFrame) -> av.AudioResampler | None:
    """A converter for unusual audio. Nearly all music needs none, and NumPy mixes it down faster."""
    usual = frame.layout.nb_channels <= 2 and frame.format.packed.name in _SAMPLE_TYPES
    if usual and frame.sample_rate <= _TOP_RATE:
        return None
    # Integer output makes FFmpeg scale its downmix to keep the level.
    return av.AudioResampler("s32", "mono", min(frame.sample_rate, _TOP_RATE))


def _mono(frame: av.AudioFrame) -> Floats:
    name, count = frame.format.packed.name, frame.layout.nb_channels
    kind = np.dtype(_SAMPLE_TYPES[name])
    planes = [memoryview(plane) for plane in frame.planes]
    channels: Iterable[np.ndarray]
    if frame.format.is_planar:
        channels = [np.frombuffer(plane, kind, frame.samples) for plane in planes]
    else:
        channels = np.frombuffer(planes[0], kind, frame.samples * count).reshape(-1, count).T
    left, *right = channels
    mixed: Floats = np.add(left, right[0], dtype=np.float32) if right else left.astype(np.float32)
    mixed *= 1 / count if kind.kind == "f" else -1 / (count * np.iinfo(kind).min)
    return mixed


def _with_libsndfile(source: Source) -> list[Excerpt]:
    """A second opinion: libsndfile reads Ogg files whose headers FFmpeg refuses."""
    import soundfile

    found = []
    source.seek(0)
    if source.read(4) != b"OggS":
        return []
    source.seek(0)
    with suppress(soundfile.SoundFileError), soundfile.SoundFile(source) as file:
        rate = file.samplerate
        for span in plan.spans(file.frames / rate) if _LOWEST_RATE <= rate <= _TOP_RATE else []:
            file.seek(round(span.start * rate))
            samples = file.read(round(span.length * rate), dtype="float32", always_2d=True)
            if len(samples):
                found.append(Excerpt(span.start, rate, samples.mean(axis=1)))
    return found
