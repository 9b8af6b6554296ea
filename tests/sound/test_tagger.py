import librosa
import numpy as np
import pytest
from scipy.signal import resample_poly

from sidecut.sound import checkpoint, musicnn, plan, tagger
from sidecut.sound.decoding import Excerpt
from sidecut.sound.vocabulary import TAGS
from sidecut.work.ingest import tagger_weights
from tests.sound.music import song, write

PATCH = song(seconds=3.008, rate=16_000)
# What TensorFlow 2.15 gives for it, from the makers' own graph and librosa's mel spectrogram.
KNOWN = {
    "indie": 0.18935,
    "instrumental": 0.10639,
    "folk": 0.09462,
    "electronic": 0.0733,
    "pop": 0.07029,
    "indie pop": 0.06367,
    "rock": 0.05889,
    "country": 0.05688,
}


@pytest.fixture(scope="module")
def network(weights):
    return musicnn.Network(checkpoint.read_arrays(*tagger_weights.read(weights)))


def test_a_patch_is_librosas_mel_spectrogram():
    mel = librosa.feature.melspectrogram(
        y=PATCH, sr=16_000, n_fft=512, hop_length=256, n_mels=96, center=False
    )
    (patch,) = tagger.patches([Excerpt(0.0, 16_000, PATCH)], tagger.mel_bank())
    np.testing.assert_allclose(patch, np.log10(10_000 * mel.T + 1), atol=1e-3)


@pytest.mark.parametrize(
    ("rate", "tolerance"), [(16_000, 1e-4), (22_050, 0.03), (44_100, 0.03), (48_000, 0.03)]
)
def test_the_tags_are_tensorflows_at_any_sample_rate(tmp_path, network, rate, tolerance):
    path = write(tmp_path / "a.wav", resample_poly(PATCH, rate, 16_000), rate, "pcm_f32le")
    probabilities, embedding = tagger.tag(path, network, tagger.mel_bank())
    found = dict(zip(TAGS, probabilities, strict=True))
    assert {tag: found[tag] for tag in KNOWN} == pytest.approx(KNOWN, abs=tolerance)
    assert embedding.shape == (200,)


def test_dropping_the_dead_filters_changes_no_answer(network, weights, monkeypatch):
    patches = np.random.default_rng(0).uniform(0, 6, (1, 187, 96)).astype(np.float32)
    monkeypatch.setattr(musicnn, "_DEAD", -1)
    whole = musicnn.Network(checkpoint.read_arrays(*tagger_weights.read(weights)))
    for pruned, full in zip(network(patches), whole(patches), strict=True):
        np.testing.assert_allclose(pruned, full, atol=1e-4)


@pytest.mark.parametrize(
    ("pieces", "count"),
    [([PATCH[:-2000]], 1), ([PATCH, 0 * PATCH, PATCH], 2), ([PATCH] * 16, plan.PATCHES)],
    ids=["short", "with a pause", "long"],
)
def test_there_are_a_few_whole_patches_and_no_pauses(pieces, count):
    found = tagger.patches([Excerpt(0.0, 16_000, np.concatenate(pieces))], tagger.mel_bank())
    assert found.shape == (count, 187, 96)
    assert found.mean(axis=(1, 2)).min() > 1
