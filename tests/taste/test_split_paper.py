import numpy as np
import pytest

from sidecut.taste.split import METHODS, evaluation, kmeans, pairs, prepare
from sidecut.taste.split.features import paper_features
from tests.taste.scenes import rows_of, scenes, with_songs

SPACE = scenes(6)
PLAYLISTS = [rows_of(scene) for scene in range(6)]


@pytest.fixture(autouse=True)
def few_assignments(monkeypatch):
    monkeypatch.setattr(pairs, "ASSIGNMENTS", 20)


def test_the_loss_of_the_papers_own_example():
    assert pairs.loss(np.array([0, 0, 1, 0, 0, 1, 1, 1.0])) == 0.25
    assert pairs.loss(np.array([1, 1, 0, 1, 1, 0, 0, 0.0])) == 0.25


def test_equal_scores_lose_as_much_as_chance():
    assert pairs.loss(np.zeros((500, 20))).mean() == pytest.approx(0.41, abs=0.02)


def test_there_are_thirteen_features_and_the_counts_are_optional():
    features = paper_features(with_songs(SPACE, lambda row: {"plays": row if row % 2 else None}).collection)
    assert features.shape == (180, 13)
    assert not features[::2, 0].any()
    assert (np.diff(features[1::2, 0]) >= 0).all()
    assert features[-1, 0] > 0


def test_a_pair_holds_no_song_that_both_playlists_have():
    found = pairs.merged_pairs([np.arange(20), np.arange(15, 40)])
    assert {pair.shape for pair in found} == {(2, 10)}
    assert not np.isin(found, np.arange(15, 20)).any()


@pytest.mark.parametrize("method", ["kmeans", "least-squares", "svm", "naive-bayes"])
def test_each_method_splits_playlists_that_it_has_not_seen(method):
    rows = np.random.default_rng(0).permutation(rows_of(1, 4))
    others = [PLAYLISTS[scene] for scene in (0, 2, 3, 5)]
    splitter = prepare(SPACE, rows, playlists=others, method=method)
    sides = splitter.arrange(even=True).sides
    assert abs((sides == (rows >= 120)).mean() - 0.5) >= 0.4
    assert splitter.arrange({0: 1 - sides[0]}).sides[0] != sides[0]


def test_k_means_learns_to_ignore_a_misleading_feature():
    random = np.random.default_rng(0)
    truth = np.tile(np.repeat([-1.0, 1.0], 10), 30)
    features = np.c_[truth + 0.1 * random.normal(size=600), 3 * random.choice([-1, 1], 600)]
    score = kmeans.fit(features, np.arange(400).reshape(20, 20))
    unseen = features[400:].reshape(10, 20, 2)
    assert pairs.loss(kmeans.two_means(unseen)).mean() > 0.3
    assert pairs.loss(score(unseen)).mean() == 0


def test_the_report_covers_every_method_beside_chance():
    steps = []
    reports = evaluation.evaluate(SPACE, PLAYLISTS, progress=lambda *step: steps.append(step))
    losses = {report.method: report.test_loss for report in reports}
    assert list(losses) == [*METHODS, "random"]
    assert losses["default"] == 0
    assert 0.38 < losses["random"] < 0.45
    assert steps[-1] == (len(METHODS), len(METHODS))


def test_nothing_is_learned_from_meaningless_playlists():
    playlists = list(np.random.default_rng(0).permutation(180).reshape(12, 15))
    reports = evaluation.evaluate(SPACE, playlists, progress=lambda *_: None)
    assert min(report.test_loss for report in reports) > 0.33


def test_no_playlist_is_in_both_train_and_test_even_as_a_copy():
    train, test = evaluation.halves(PLAYLISTS + [rows[::-1] for rows in PLAYLISTS])
    assert sorted(rows.min() // 30 for rows in train + test) == list(range(6))


def test_too_few_playlists_are_reported_and_not_scored():
    reports = evaluation.evaluate(SPACE, PLAYLISTS[:3], progress=lambda *_: None)
    assert {(report.test_loss, report.note[:20]) for report in reports} == {(None, "Needs four playlists")}
