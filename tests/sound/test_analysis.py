import subprocess
import sys

import numpy as np
import pytest

from sidecut.errors import SidecutError
from sidecut.sound import timbre
from sidecut.sound.analysis import analyse, summary_features
from sidecut.taste.songs import DESCRIPTORS
from tests.sound.music import hear, song, write

RATE = 22_050
TIME = np.arange(8 * RATE) / RATE
NOISE = np.random.default_rng(0).normal(0, 0.1, len(TIME))


def test_loudness_follows_a_long_track_from_its_excerpts(tmp_path):
    decibels = np.repeat([-40.0, -10.0, -30.0, -20.0], np.array([20, 100, 60, 20]) * 8000)
    samples = 10 ** (decibels / 20) * 2**0.5 * np.sin(np.arange(len(decibels)) * 0.5)
    found = analyse(write(tmp_path / "a.wav", samples, 8000)).descriptors
    assert found["loudness"] == pytest.approx(decibels.mean(), abs=1)
    assert found["loudness_variance"] == pytest.approx(decibels.var(), rel=0.15)
    assert [found[f"loudness_{which}"] for which in ("start", "end", "high")] == pytest.approx(
        [-40, -20, -10], abs=0.1
    )


@pytest.mark.parametrize("rate", [16_000, 44_100, 48_000])
def test_rolloff_and_brightness_of_a_flat_band_of_noise(rate):
    spectrum = np.fft.rfft(np.random.default_rng(0).normal(0, 0.1, 4 * rate))
    spectrum[4 * 5000 :] = 0
    found = hear(np.fft.irfft(spectrum), rate).descriptors
    assert found["rolloff_mid"] == pytest.approx(0.99 * 5000, rel=0.01)
    assert found["brightness"] == pytest.approx(2500, rel=0.01)


@pytest.mark.parametrize("key", range(24))
def test_key_and_tempo_of_generated_music(key):
    random = np.random.default_rng(key)
    tempo = random.uniform(60, 190)
    style = {"meter": 3 + key % 2, "drums": random.choice([0, 0.3, 1]), "cents": random.uniform(-30, 30)}
    found = hear(song(seconds=960 / tempo, tempo=tempo, key=key, **style)).descriptors
    assert found["key"] == key
    octaves = [1] if 80 < tempo < 145 else [0.5, 1, 2]
    assert min(abs(found["tempo"] / (tempo * octave) - 1) for octave in octaves) < 0.02


@pytest.mark.parametrize("key", [12, 17, 21])
def test_the_major_third_among_bright_overtones_does_not_hide_a_minor_key(key):
    assert hear(song(key=key, partials=16, drums=0)).descriptors["key"] == key


def test_all_twelve_notes_have_a_beat_and_no_key():
    notes = np.random.default_rng(0).permuted(np.tile(np.arange(55, 67), (3, 1)), axis=1).ravel()
    time = TIME[: RATE // 2]
    struck = [
        0.3 * np.sin(2 * np.pi * 440 * 2 ** ((note - 69) / 12) * time) * np.exp(-6 * time) for note in notes
    ]
    found = hear(np.concatenate(struck)).descriptors
    assert (found["tempo"], found["key"]) == (pytest.approx(120, rel=0.01), None)


def test_a_held_chord_has_a_key_and_no_beat():
    found = hear(
        sum(0.2 * np.sin(2 * np.pi * hertz * TIME) for hertz in (110, 220, 261.6, 329.6))
    ).descriptors
    assert (found["tempo"], found["key"]) == (None, 21)


def test_tempo_variation_tells_a_drifting_beat_from_a_steady_one():
    drifting = np.concatenate([song(seconds=4, tempo=tempo) for tempo in (112, 117, 123, 128)])
    assert hear(drifting).descriptors["tempo_variation"] == pytest.approx(6, abs=2)
    assert hear(song(seconds=16)).descriptors["tempo_variation"] < 0.5


def test_noise_has_no_beat_and_no_key():
    found = hear(NOISE).descriptors
    assert (found["tempo"], found["tempo_variation"], found["key"]) == (None, None, None)
    assert found["pulse"] < 0.15 < 0.5 < hear(song()).descriptors["pulse"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "samples",
    [
        np.sin(2 * np.pi * 440 * TIME),
        np.full(len(TIME), 0.5),
        NOISE * (TIME < 0.5),
        NOISE * (TIME > 7.5),
        NOISE * (TIME % 0.5 < 0.002),
        NOISE[: 3 * RATE] / 100,
        np.resize(NOISE, 50 * RATE),
    ],
    ids=["tone", "offset", "then silence", "after silence", "clicks", "faint and short", "longest"],
)
def test_odd_sounds_give_finite_numbers_in_bounded_space(samples):
    analysis = hear(samples)
    assert tuple(analysis.descriptors) == DESCRIPTORS
    assert all(value is None or np.isfinite(value) for value in analysis.descriptors.values())
    features = summary_features(analysis.summary) | timbre.features(timbre.unpack(analysis.frames))
    assert all(feature.size and np.isfinite(feature).all() for feature in features.values())
    assert len(analysis.summary) + len(analysis.frames) <= 22_500


@pytest.mark.parametrize(
    ("samples", "reason"),
    [
        (NOISE[: RATE // 5], "too short"),
        (0 * NOISE, "silent"),
        (np.where(TIME < 1, np.nan, NOISE), "damaged"),
    ],
)
def test_what_cannot_be_analysed_says_why(tmp_path, samples, reason):
    with pytest.raises(SidecutError, match=reason):
        analyse(write(tmp_path / "a.wav", samples, RATE, "pcm_f32le"))


def test_a_worker_loads_no_heavy_library():
    code = "import sys, sidecut.work.ingest.analyser, sidecut.sound.model; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"librosa", "scipy", "sklearn", "soundfile", "sqlite_utils", "torch"} & set(loaded.split())
