import errno
import io
import os
import struct
import sys
from itertools import pairwise

import av
import numpy as np
import pytest
import soundfile
from mutagen.ogg import OggPage

from sidecut.errors import SidecutError
from sidecut.sound import plan, source
from sidecut.sound.decoding import excerpts
from tests.sound.music import write

RATE = 16_000


def clock(seconds, rate=RATE):
    """A tone whose pitch tells the time. Noise in the first third makes the bit rate uneven."""
    time = np.arange(seconds * rate) / rate
    noise = np.random.default_rng(0).normal(0, 0.02, len(time)) * (time < seconds / 3)
    return 0.3 * np.sin(2 * np.pi * (200 * time + 5 * time**2)) + noise


def time_heard(excerpt):
    opening = excerpt.samples[: excerpt.rate // 5]
    pitch = np.abs(np.fft.rfft(opening, excerpt.rate)).argmax()
    return (pitch - 200) / 10 - 0.1


def tone(seconds=4, rate=RATE):
    return 0.5 * np.sin(2 * np.pi * 440 * np.arange(seconds * rate) / rate)


@pytest.mark.parametrize("duration", [50.1, 61, 240, 40_000])
def test_spans_are_few_apart_and_reach_both_ends(duration):
    spans = plan.spans(duration)
    assert sum(span.length for span in spans) < 30
    assert all(early.start + early.length < late.start for early, late in pairwise(spans))
    assert 0 < spans[0].start < 2
    assert duration - 2 < spans[-1].start + spans[-1].length < duration


@pytest.mark.parametrize(
    ("name", "codec"),
    [
        ("a.wav", "pcm_s24le"),
        ("a.flac", "flac"),
        ("a.mp3", "libmp3lame"),
        ("a.m4a", "alac"),
        ("a.ogg", "flac"),
    ],
)
def test_excerpts_come_from_where_they_say(tmp_path, name, codec):
    found = excerpts(write(tmp_path / name, clock(150), RATE, codec))
    for excerpt, span in zip(found, plan.spans(150), strict=True):
        assert time_heard(excerpt) == pytest.approx(excerpt.start, abs=0.7 if name == "a.mp3" else 0.1)
        assert excerpt.start == pytest.approx(span.start, abs=span.slack + 0.2)
        assert excerpt.end - excerpt.start == pytest.approx(span.length, abs=0.01)
        # A decoder that has not warmed up starts with silence.
        assert excerpt.samples[:160].std() == pytest.approx(0.3 / 2**0.5, rel=0.2)


def test_a_flac_without_a_seek_table_is_mostly_left_unread(tmp_path, monkeypatch):
    path = write(tmp_path / "a.flac", np.random.default_rng(0).uniform(-0.5, 0.5, 400 * RATE), RATE, "flac")
    sizes, read = [], source.Source.read
    monkeypatch.setattr(source.Source, "read", lambda self, size: sizes.append(size) or read(self, size))
    excerpts(path)
    assert sum(sizes) < os.path.getsize(path) / 3


@pytest.mark.parametrize(
    ("name", "codec"), [("a.flac", "flac"), ("a.wav", "pcm_s16le"), ("a.mp3", "libmp3lame")]
)
def test_a_cut_off_download_is_sampled_over_what_is_there(tmp_path, name, codec):
    path = write(tmp_path / name, clock(150), RATE, codec)
    os.truncate(path, os.path.getsize(path) * 4 // 5)
    found = excerpts(path)
    assert len(found) == len(plan.spans(150))
    assert 60 < time_heard(found[-1]) < 120


def test_a_file_that_states_no_length_is_measured(tmp_path):
    path = tmp_path / "a.flac"
    write(path, clock(80), RATE, "flac")
    data = bytearray(path.read_bytes())
    data[22:26] = bytes(4)  # STREAMINFO's count of samples
    path.write_bytes(data)
    assert time_heard(excerpts(str(path))[-1]) == pytest.approx(79, abs=1)


def test_damage_in_the_middle_costs_only_that_stretch(tmp_path):
    path = tmp_path / "a.mp3"
    write(path, clock(100), RATE, "libmp3lame")
    data = bytearray(path.read_bytes())
    data[300_000:400_000] = np.random.default_rng(0).bytes(100_000)
    path.write_bytes(data)
    found = excerpts(str(path))
    assert len(found) > 30
    assert time_heard(found[-1]) > 95


@pytest.mark.skipif(sys.platform == "win32", reason="needs sparse files")
def test_eleven_hours_cost_no_more_than_a_song(tmp_path):
    size = 11 * 3600 * 8000
    header = struct.pack(
        "<4sI8sIHHIIHH4sI", b"RIFF", size + 36, b"WAVEfmt ", 16, 1, 1, 8000, 8000, 1, 8, b"data", size
    )
    path = tmp_path / "book.wav"
    path.write_bytes(header)
    os.truncate(path, len(header) + size)
    found = excerpts(str(path))
    assert sum(len(each.samples) for each in found) < 30 * 8000
    assert found[-1].end > 11 * 3600 - 2


@pytest.mark.parametrize(
    ("rate", "codec", "layout"),
    [
        (8_000, "pcm_u8", "mono"),
        (44_100, "pcm_s16le", "stereo"),
        (48_000, "pcm_s16le", "5.1"),
        (48_000, "pcm_f64le", "stereo"),
        (192_000, "pcm_s24le", "stereo"),
    ],
)
def test_every_sample_format_keeps_its_pitch_and_level(tmp_path, rate, codec, layout):
    (found,) = excerpts(write(tmp_path / "a.wav", tone(rate=rate), rate, codec, layout=layout))
    assert found.rate == min(rate, 48_000)
    assert np.abs(np.fft.rfft(found.samples[: found.rate])).argmax() == 440
    assert found.samples.std() == pytest.approx(0.5 / 2**0.5, rel=0.02)


def test_dsd_is_brought_down_to_an_ordinary_rate(tmp_path):
    rate, count = 2_822_400, 4096 * 8 * 90
    # First-order sigma-delta: a bit is set each time the running sum passes a whole number.
    total = np.floor(np.cumsum(0.5 + 0.25 * np.sin(2 * np.pi * 440 * np.arange(count + 1) / rate)))
    data = np.packbits(np.diff(total) > 0, bitorder="little").tobytes()
    path = tmp_path / "a.dsf"
    path.write_bytes(
        struct.pack("<4sQQQ", b"DSD ", 28, 92 + len(data), 0)
        + struct.pack("<4sQIIIIIIQII", b"fmt ", 52, 1, 0, 1, 1, rate, 1, count, 4096, 0)
        + struct.pack("<4sQ", b"data", 12 + len(data))
        + data
    )
    (found,) = excerpts(str(path))
    assert found.rate == 48_000
    assert np.abs(np.fft.rfft(found.samples[:48_000])).argmax() == 440


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse these names")
@pytest.mark.parametrize(
    "name", ["concat:a.wav|b.wav", "pipe:0", "subfile,,:x.wav", "caf\udce9.w\udce9v", "%03d.png"]
)
def test_a_name_is_only_a_name(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    write(name, tone(), RATE, container="wav")
    assert excerpts(name)[0].end == pytest.approx(4)


@pytest.mark.parametrize("name", ["list.mp3", "list.m3u8"])
@pytest.mark.parametrize(
    "text",
    [
        "ffconcat version 1.0\nfile other.mp3\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXT-X-MEDIA-SEQUENCE:0\n#EXTINF:4,\nother.mp3\n#EXT-X-ENDLIST\n",
    ],
)
def test_a_playlist_in_disguise_opens_no_other_file(tmp_path, monkeypatch, name, text):
    monkeypatch.chdir(tmp_path)
    write("other.mp3", tone(), RATE, "libmp3lame")
    (tmp_path / name).write_text(text)
    with pytest.raises(SidecutError, match="not audio"):
        excerpts(name)


def test_an_ogg_that_ffmpeg_refuses_is_read_all_the_same(tmp_path):
    encoded = io.BytesIO()
    soundfile.write(encoded, tone(), RATE, format="OGG")
    encoded.seek(0)
    first, second = OggPage(encoded), OggPage(encoded)
    second.packets += first.packets + second.packets  # some encoders wrote the headers twice
    path = tmp_path / "a.ogg"
    path.write_bytes(first.write() + second.write() + encoded.read())
    with pytest.raises(av.FFmpegError):
        av.open(str(path))
    assert excerpts(str(path))[0].samples.std() == pytest.approx(0.5 / 2**0.5, rel=0.05)


def test_copy_protection_is_named(tmp_path):
    path = tmp_path / "a.m4a"
    write(path, tone(), RATE, "aac")
    path.write_bytes(path.read_bytes().replace(b"mp4a", b"drms"))
    with pytest.raises(SidecutError, match="DRM"):
        excerpts(str(path))


@pytest.mark.parametrize("data", [b"", b"OggS" + bytes(500), b"<html>Not found</html>"])
def test_what_is_not_audio_is_the_files_fault(tmp_path, data):
    (tmp_path / "a.ogg").write_bytes(data)
    with pytest.raises(SidecutError, match="not audio"):
        excerpts(str(tmp_path / "a.ogg"))


@pytest.mark.parametrize("good_bytes", [0, 500_000])
def test_a_drive_that_drops_is_not_the_files_fault(tmp_path, monkeypatch, good_bytes):
    class Dropping(io.FileIO):
        def read(self, size):
            if self.tell() >= good_bytes:
                raise OSError(errno.EIO, "Input/output error")
            return super().read(size)

    path = write(tmp_path / "a.wav", clock(60), RATE)
    monkeypatch.setattr(source, "open", lambda path, *_, **__: Dropping(path), raising=False)
    with pytest.raises(OSError, match="Input/output"):
        excerpts(path)
