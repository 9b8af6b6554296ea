"""A file to a few mono excerpts, at its own sample rate."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import av
import numpy as np
from av.audio.stream import AudioStream
from av.container import InputContainer

from sidecut.errors import SidecutError
from sidecut.sound import plan, silence
from sidecut.sound.arrays import Floats
from sidecut.sound.packets import Cursor
from sidecut.sound.plan import Plan, Span
from sidecut.sound.source import Source, opened

# Anything faster, DSD included, is resampled to this. Nothing above 11 kHz is used.
_TOP_RATE = 48_000
_LOWEST_RATE = 4_000
# Samples that a lossy decoder needs after a jump: the MP3 bit reservoir, the pre-roll of Opus.
_WARM_UP = 3_840
_SHORTER_WARM_UPS = {"aac": 2_048, "vorbis": 0}  # two frames; Vorbis keeps back its first by itself
# A file that misstates its length is measured by passing over its packets, for at most this many seconds.
_LONGEST_MEASURED = 1_800.0
_MOST_BAD_PACKETS = 50  # in one excerpt
_FAINT_CHANNEL = 0.25  # of the loudest one's amplitude. A fainter channel counts in proportion.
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


#: Decodes the spans that it is given, in order. One that the file does not hold comes as None, or not at all.
_Reader = Callable[[Sequence[Span]], Iterable[Excerpt | None]]


def excerpts(path: str, spans: Plan = plan.spans) -> list[Excerpt]:
    """The stretches of `spans` that the file holds: at least one, in order, all at one rate.

    Long silences are left out, and do not count in the excerpts' times.
    Raises `SidecutError` if the file is at fault, and `OSError` if it could not be read.
    """
    with opened(path) as source:
        try:
            found = _with_ffmpeg(source, spans)
        except av.FFmpegError:
            found = []
        found = found or _with_libsndfile(source, spans)
        if not found:
            raise SidecutError("The file is damaged, or is not audio in a known format")
    return [each for each in found if each.rate == found[0].rate]


def _with_ffmpeg(source: Source, spans: Plan) -> list[Excerpt]:
    def read(wanted: Sequence[Span]) -> list[Excerpt | None]:
        with source.container() as container:
            return _sample(container, wanted, duration=duration, size=source.size)

    with source.container() as container:
        duration = (container.duration or 0) / av.time_base
        found = _in_order(_sample(container, spans(duration), duration=duration, size=source.size))
    if not found:
        return []
    reached, last = max(each.end for each in found), spans(duration)[-1]
    if abs(reached - min(duration, last.start + last.length)) >= plan.EDGE + last.slack:
        # A download that was cut off, or a stream saved with no length.
        with source.container() as container:
            cursor = Cursor(container, _audio_stream(container), duration=duration, size=source.size)
            for time, _ in cursor.packets(0.0):
                if time >= _LONGEST_MEASURED:
                    break
        if cursor.time < _LONGEST_MEASURED or reached <= cursor.time:
            duration = cursor.time
            found = _in_order(read(spans(duration))) or found
    return _without_silences(found, read, spans, duration)


def _without_silences(found: list[Excerpt], read: _Reader, spans: Plan, duration: float) -> list[Excerpt]:
    """`found`, or if it shows a long silence, the excerpts of the track with that cut out."""
    heard = _blocks(found)
    if spans(duration) != plan.spans(duration) and any(silence.silent(heard)):
        heard = _blocks(_in_order(read(plan.spans(duration))))  # which looks in more places
    if not (music := silence.music(heard, duration)):
        return found
    placed = list(silence.placed(spans(sum(end - start for start, end in music)), music))
    again = zip(read([span for span, _ in placed]), placed, strict=False)
    return _in_order(each and replace(each, start=each.start - cut) for each, (_, cut) in again) or found


def _blocks(found: Sequence[Excerpt]) -> list[silence.Block]:
    return [block for each in found for block in silence.blocks(each.start, each.rate, each.samples)]


def _in_order(found: Iterable[Excerpt | None]) -> list[Excerpt]:
    return sorted(filter(None, found), key=lambda each: each.start)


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


def _sample(
    container: InputContainer, spans: Sequence[Span], *, duration: float, size: int
) -> list[Excerpt | None]:
    stream = _audio_stream(container)
    cursor = Cursor(container, stream, duration=duration, size=size)
    return [_decode(cursor, stream, span) for span in spans if not cursor.ended]


def _decode(cursor: Cursor, stream: AudioStream, span: Span) -> Excerpt | None:
    """Decode `span`. The loop runs for every packet, so it only collects the frames."""
    decoder = stream.codec_context
    warm_up = _SHORTER_WARM_UPS.get(decoder.name, _WARM_UP) if span.start and decoder.codec.lossy else 0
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
    return Excerpt(start, rate, _mono(whole, slice(skip, wanted)))


def _resampler(frame: av.AudioFrame) -> av.AudioResampler | None:
    """A converter for unusual audio. Nearly all music needs none."""
    usual = frame.layout.nb_channels <= 2 and frame.format.packed.name in _SAMPLE_TYPES
    if usual and frame.sample_rate <= _TOP_RATE:
        return None
    return av.AudioResampler("flt", frame.layout, min(frame.sample_rate, _TOP_RATE))


def _mono(frame: av.AudioFrame, part: slice) -> Floats:
    kind, count = np.dtype(_SAMPLE_TYPES[frame.format.packed.name]), frame.layout.nb_channels
    planes = [memoryview(plane) for plane in frame.planes]
    channels: Iterable[np.ndarray]
    if frame.format.is_planar:
        channels = [np.frombuffer(plane, kind, frame.samples) for plane in planes]
    else:
        channels = np.frombuffer(planes[0], kind, frame.samples * count).reshape(-1, count).T
    full_scale = 1 if kind.kind == "f" else -np.iinfo(kind).min
    return _downmix([np.ascontiguousarray(each[part], np.float32) for each in channels], full_scale)


def _downmix(channels: Sequence[Floats], full_scale: float = 1) -> Floats:
    """The mean of the channels. An inverted one is turned over, and a silent one does not count."""
    mixed = channels[0] if channels[1:] else channels[0].copy()
    with np.errstate(all="ignore"):  # a damaged file of floats, which the analysis refuses
        for channel in channels[1:]:
            mixed = mixed - channel if np.vdot(mixed, channel) < 0 else mixed + channel
        levels = [float(np.vdot(each, each)) ** 0.5 for each in channels]
        full = _FAINT_CHANNEL * max(levels)
        mixed *= 1 / (full_scale * sum(level / full if level < full else 1 for level in levels) or 1)
    return mixed


def _with_libsndfile(source: Source, spans: Plan) -> list[Excerpt]:
    """A second opinion: libsndfile reads Ogg files whose headers FFmpeg refuses."""
    import soundfile

    def read(wanted: Sequence[Span]) -> Iterator[Excerpt | None]:
        with suppress(soundfile.SoundFileError):
            for span in wanted:
                file.seek(round(span.start * rate))
                samples = file.read(round(span.length * rate), dtype="float32", always_2d=True)
                yield Excerpt(span.start, rate, _downmix(list(samples.T))) if len(samples) else None

    source.seek(0)
    if source.read(4) != b"OggS":
        return []
    source.seek(0)
    with suppress(soundfile.SoundFileError), soundfile.SoundFile(source) as file:
        if _LOWEST_RATE <= (rate := file.samplerate) <= _TOP_RATE:
            duration = file.frames / rate
            return _without_silences(_in_order(read(spans(duration))), read, spans, duration)
    return []
