"""Long silences, and channels that are inverted or silent, leave a song's description as it is."""

import numpy as np
import pytest
import soundfile

from sidecut.sound import plan
from sidecut.sound.analysis import analyse
from sidecut.sound.decoding import excerpts
from tests.sound.music import song, write

RATE = 8_000


def music(seconds):
    return song(seconds=seconds, rate=RATE, tempo=110, key=14)


def hiss(seconds, decibels=-np.inf):
    return np.random.default_rng(0).normal(0, 10 ** (decibels / 20), seconds * RATE)


def assert_alike(path, reference):
    found, expected = (analyse(str(each)).descriptors for each in (path, reference))
    assert (found["key"], found["tempo"]) == (14, pytest.approx(110, rel=0.01))
    assert found["brightness"] == pytest.approx(expected["brightness"], rel=0.1)
    for name in ("loudness", "loudness_low", "loudness_start", "loudness_end"):
        assert found[name] == pytest.approx(expected[name], abs=4), name


@pytest.mark.parametrize(
    ("name", "codec", "pieces"),
    [
        ("hidden.flac", "flac", lambda: [music(120), hiss(900), music(20)]),
        ("tape.wav", "pcm_s16le", lambda: [music(100), hiss(200, -62), music(60)]),
        ("twice.m4a", "alac", lambda: [music(70), hiss(100), music(70), hiss(100), music(30)]),
        ("pregap.flac", "flac", lambda: [hiss(300), music(90)]),
        ("run-out.mp3", "libmp3lame", lambda: [music(60), hiss(120)]),
        ("short.flac", "flac", lambda: [music(16), hiss(25), music(7)]),
    ],
)
def test_a_long_silence_is_heard_by_neither_pass(tmp_path, name, codec, pieces):
    path = write(tmp_path / name, np.concatenate(pieces()), RATE, codec)
    assert_alike(path, write(tmp_path / "plain.wav", music(120), RATE))
    heard = np.concatenate([each.samples for each in excerpts(path, plan.patches)])
    seconds = heard[: len(heard) // RATE * RATE].reshape(-1, RATE)
    assert len(seconds) >= 20
    assert np.mean(seconds.std(axis=1) > 0.01) > 0.9


def test_a_quiet_movement_is_not_taken_for_silence(tmp_path):
    path = write(tmp_path / "a.wav", np.concatenate([music(60), music(120) / 20, music(60)]), RATE)
    found = analyse(path).descriptors
    assert found["loudness_high"] - found["loudness_low"] > 26


@pytest.mark.parametrize(
    "gains",
    [(1, -1), (-1, 1), (1, 0), (0, 1), (1, 1, 0, 0, 0, 0), (0, 0, 1, 0, 0, 0), (1, -1, 0, 0, 0.001, 0, 0, 0)],
    ids=str,
)
def test_inverted_and_silent_channels_make_no_difference(tmp_path, gains):
    soundfile.write(tmp_path / "odd.flac", np.outer(music(16), gains), RATE)
    soundfile.write(tmp_path / "plain.flac", music(16), RATE)
    (odd,), (plain,) = (excerpts(str(tmp_path / name)) for name in ("odd.flac", "plain.flac"))
    np.testing.assert_allclose(np.abs(odd.samples), np.abs(plain.samples), atol=2e-3)
