import av
import numpy as np
import pytest
import soundfile

from sidecut.errors import SidecutError
from sidecut.sound.source import Source
from sidecut.sound.transcoding import to_wav


@pytest.mark.parametrize("ffmpeg_refuses", [False, True])
def test_the_copy_has_the_song_s_length_pitch_and_level(tmp_path, monkeypatch, ffmpeg_refuses):
    def refuse(_):
        raise av.InvalidDataError(1, "refused")

    if ffmpeg_refuses:
        monkeypatch.setattr(Source, "container", refuse)
    tone = 0.5 * np.sin(2 * np.pi * 440 * np.arange(44_100) / 22_050)
    soundfile.write(tmp_path / "a.ogg", np.c_[tone, tone], 22_050)
    to_wav(str(tmp_path / "a.ogg"), tmp_path / "a.wav")
    samples, rate = soundfile.read(tmp_path / "a.wav")
    assert len(samples) / rate == pytest.approx(2, abs=0.02)
    assert np.abs(np.fft.rfft(samples[:rate, 0])).argmax() == 440
    assert samples.std() == pytest.approx(tone.std(), rel=0.05)


def test_what_is_not_audio_is_refused(tmp_path):
    (tmp_path / "a.ogg").write_bytes(b"OggS" + bytes(999))
    with pytest.raises(SidecutError, match="damaged"):
        to_wav(str(tmp_path / "a.ogg"), tmp_path / "a.wav")
