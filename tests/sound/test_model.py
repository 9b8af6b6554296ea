import io

import numpy as np
import pytest

from sidecut.sound import metric, model
from sidecut.sound.analysis import analyse
from sidecut.sound.arrays import unit
from tests.sound.music import hear, song, write

STYLES = [{"drums": 0, "partials": 1}, {"drums": 0, "partials": 9}, {"drums": 1.5, "partials": 3}]
EACH = 8


def piece(number, rate=22_050):
    tempo, key = 90 + 7 * (number % EACH), 5 * number % 24
    return song(seconds=6, rate=rate, tempo=tempo, key=key, seed=number, **STYLES[number // EACH])


@pytest.fixture(scope="module")
def library():
    return [hear(piece(number)) for number in range(len(STYLES) * EACH)]


@pytest.fixture(scope="module")
def fitted(library):
    return model.fit(library)


def similarity(one, other):
    return one.sound @ other.sound.T - (one.hubness[:, None] + other.hubness) / 2


def test_unseen_songs_land_beside_their_own_style(library):
    fitted = model.fit(library[::2])
    nearest = similarity(model.embed(fitted, library[1::2]), model.embed(fitted, library[::2])).argmax(axis=1)
    assert (nearest // (EACH // 2)).tolist() == np.repeat(range(len(STYLES)), EACH // 2).tolist()


@pytest.mark.parametrize(
    ("name", "rate", "codec", "gain"),
    [("a.mp3", 44_100, "libmp3lame", 1), ("a.opus", 48_000, "libopus", 1), ("a.flac", 96_000, "flac", 0.3)],
)
def test_another_codec_rate_or_volume_is_still_the_same_song(
    tmp_path, library, fitted, name, rate, codec, gain
):
    samples = piece(20)
    resampled = np.fft.irfft(np.fft.rfft(samples), 6 * rate) * rate / 22_050
    copy = analyse(write(tmp_path / name, gain * resampled / 2, rate, codec))
    assert similarity(model.embed(fitted, [copy]), model.embed(fitted, library)).argmax() == 20


def test_a_row_depends_only_on_the_song_and_the_stored_model(library, fitted):
    stored = io.BytesIO()
    np.savez(stored, **fitted)
    stored.seek(0)
    together, alone = model.embed(fitted, library), model.embed(dict(np.load(stored)), library[5:6])
    for field in ("sound", "hubness", "ivectors"):
        assert np.allclose(getattr(together, field)[5], getattr(alone, field)[0], atol=1e-3)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("chosen", [[0], [0, 0, 0], [0, 9], [0, 1, 9, 17, 18]])
def test_the_smallest_libraries_give_unit_rows(library, chosen):
    placed = model.embed(model.fit([library[index] for index in chosen]), library)
    for rows in (placed.sound, placed.ivectors):
        assert rows.dtype == np.float32
        assert np.allclose(np.linalg.norm(rows, axis=1), 1, atol=1e-4)
    assert np.isfinite(placed.hubness).all()


def test_fitting_stops_growing_at_the_sample(library, monkeypatch):
    monkeypatch.setattr(model, "SAMPLE", 10)
    assert len(model.fit(library)["references"]) == 10


def test_whitening_shrinks_what_varies_within_a_song():
    random = np.random.default_rng(0)
    parts = random.normal(size=(200, 1, 2)) + random.normal(size=(200, 4, 2)) * [5, 0.5]
    unsteady, steady = np.linalg.norm(metric.whitening(parts), axis=1)
    assert steady > 5 * unsteady


def test_smoothing_draws_a_cluster_together():
    centres = np.repeat(np.eye(4, 20), 25, axis=0)
    rows = unit((centres + np.random.default_rng(0).normal(0, 0.2, centres.shape)).astype(np.float32))
    smoothed = metric.smoothed(rows, rows, metric.hubness(rows, rows))
    assert np.vecdot(smoothed, centres).mean() > np.vecdot(rows, centres).mean() + 0.1


def test_hubness_spreads_the_nearest_neighbours_over_more_songs():
    random = np.random.default_rng(0)
    # Songs that lean towards a common direction are near everything.
    rows = unit((random.normal(size=(300, 60)) + random.uniform(0, 1, (300, 1))).astype(np.float32))
    plain = rows @ rows.T - 2 * np.eye(300)
    corrected = plain - metric.hubness(rows, rows) / 2

    def most_often_near(scores):
        return np.bincount(np.argsort(-scores, axis=1)[:, :5].ravel()).max()

    assert most_often_near(corrected) < 0.8 * most_often_near(plain)
