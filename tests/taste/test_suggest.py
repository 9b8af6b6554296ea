import subprocess
import sys

import numpy as np
import pytest

from sidecut.errors import SidecutError
from sidecut.taste.rows import in_any
from sidecut.taste.songs import Song
from sidecut.taste.suggest import METHODS, ridge, stacker
from sidecut.taste.suggest.evaluation import balanced_folds, evaluate
from sidecut.taste.suggest.kernel import kernel_of
from tests.taste.scenes import changed, only_tags, playlists_of, scenes, unanalysed

SPACE = scenes(4, 80, vectors=True)
SCENES = np.arange(len(SPACE)) // 80
PLAYLISTS = playlists_of(0, 1, 2, 3, size=80)
EVERY = np.arange(len(SPACE))
UNSORTED = EVERY[~in_any(PLAYLISTS.values(), len(SPACE))]
NOTHING = EVERY[:0]
fit = METHODS["default"].fit


@pytest.fixture(scope="module")
def fitted():
    return fit(SPACE, PLAYLISTS)


def sorted_rightly(fitted, rows=UNSORTED):
    return np.mean(fitted.probabilities(rows).argmax(axis=1) == SCENES[rows])


@pytest.mark.parametrize("method", METHODS)
def test_every_method_sorts_songs_into_their_scenes(method):
    assert sorted_rightly(METHODS[method].fit(SPACE, PLAYLISTS)) > 0.9


@pytest.mark.parametrize(
    "space", [scenes(4, 80, tags=False), scenes(4, 80, sound=False), unanalysed(SPACE, UNSORTED)]
)
def test_the_default_makes_do_with_what_is_known(space):
    assert sorted_rightly(fit(space, PLAYLISTS)) > 0.9


def test_two_short_playlists_sort_other_artists_by_sound_alone():
    playlists = {scene: np.flatnonzero(scene == SCENES)[:36:4] for scene in (0, 1)}
    others = EVERY[(SCENES < 2) & (EVERY % 80 >= 40)]
    assert sorted_rightly(fit(scenes(4, 80, tags=False), playlists), others) > 7 / 8


@pytest.mark.parametrize("members", [np.array([0, 30, 60]), PLAYLISTS[0]])
def test_a_lone_playlist_finds_its_kind_and_does_not_claim_the_rest(members):
    others = np.setdiff1d(EVERY, members)
    probabilities = fit(SPACE, {0: members}).probabilities(others)[:, 0]
    assert np.mean(SCENES[others[np.argsort(-probabilities)[:25]]] == 0) > 0.9
    assert probabilities[SCENES[others] != 0].max() < 0.5


def test_songs_with_no_home_are_not_given_one():
    probabilities = fit(SPACE, playlists_of(0, 1, size=80)).probabilities(UNSORTED).max(axis=1)
    assert probabilities[SCENES[UNSORTED] >= 2].max() < 0.5
    assert np.median(probabilities[SCENES[UNSORTED] < 2]) > 0.8


def test_the_prior_is_low_where_no_similar_song_is_sorted():
    prior = fit(SPACE, playlists_of(0, 1, size=80)).prior
    assert np.median(prior[SCENES >= 2]) < 0.6 * np.median(prior[SCENES < 2])


def test_filing_the_surest_songs_leaves_the_others_as_sure():
    hidden, confidences = EVERY[::6], []
    for _ in range(2):
        fitted = fit(SPACE, {scene: np.setdiff1d(EVERY[scene == SCENES], hidden) for scene in range(4)})
        confidences.append(fitted.probabilities(EVERY).max(axis=1))
        hidden = hidden[np.argsort(confidences[-1][hidden])[: len(hidden) // 2]]
    assert (fitted.prior == 1).all()
    assert confidences[1][hidden].mean() > confidences[0][hidden].mean() - 0.02


def test_random_playlists_earn_no_confidence_even_for_their_own_members():
    drawn = np.random.default_rng(0).integers(5, size=len(SPACE))
    playlists = {index: np.flatnonzero(drawn == index) for index in range(4)}
    probabilities = fit(SPACE, playlists).probabilities(EVERY)
    assert np.mean([probabilities[members, index].mean() for index, members in playlists.items()]) < 0.32
    assert np.mean(probabilities.max(axis=1) >= 0.8) < 0.01


def test_ridge_scores_of_members_are_those_of_leaving_each_out():
    kernel, rows = kernel_of(SPACE), np.array([0, 9, 200])
    weights = np.where(in_any(PLAYLISTS.values(), len(SPACE)), 1, ridge.BACKGROUND_WEIGHT)
    gram = kernel.between(EVERY, EVERY) + np.diag(1 / weights)
    scores = ridge.solve(kernel, PLAYLISTS).scores[0]
    for row in rows:
        rest = np.delete(EVERY, row)
        duals = np.linalg.solve(gram[np.ix_(rest, rest)], np.isin(rest, PLAYLISTS[0]))
        assert scores[row] == pytest.approx(gram[row, rest] @ duals, abs=1e-3)


def test_a_large_library_is_solved_in_areas_and_an_edit_in_one(monkeypatch):
    monkeypatch.setattr(ridge, "LARGEST_PARTITION", 50)
    first = fit(SPACE, PLAYLISTS)
    partitions = first.solved.partitions
    assert np.bincount(partitions[in_any(PLAYLISTS.values(), len(SPACE))]).max() <= 50
    assert sorted_rightly(first) > 0.9
    edited = PLAYLISTS | {0: PLAYLISTS[0][1:]}
    second = ridge.solve(first.solved.kernel, edited, first.solved)
    assert set(partitions[second.scores[0] != first.solved.scores[0]]) == {partitions[PLAYLISTS[0][0]]}


def test_a_large_library_trains_the_stacker_again_only_after_several_edits(fitted, monkeypatch):
    monkeypatch.setattr("sidecut.taste.suggest.default.MANY_SORTED", 0)
    last, is_reused = fitted, []
    for removed in (4, 8, 12):
        edited = PLAYLISTS | {0: PLAYLISTS[0][removed:]}
        last = fit(SPACE, edited, previous=fit(SPACE, edited, previous=last))
        assert last.solved.scores[0] == pytest.approx(ridge.solve(kernel_of(SPACE), edited).scores[0])
        is_reused.append(last.model is fitted.model)
    assert is_reused == [True, True, False]


def test_the_stackers_gradient_is_that_of_its_loss():
    random = np.random.default_rng(0)
    shape, batch = (6, 3), np.arange(6)
    labels, weights = (random.random(shape) < 0.4) * 1.0, random.uniform(1, 2, shape)
    columns = random.integers(4, size=shape)
    examples = stacker.Examples(
        random.normal(size=(*shape, 5)), columns, random.normal(size=shape), labels, weights
    )
    arrays = [random.normal(0, 0.3, size) for size in [(5, 7), 7, 7, 5, 1, (4, 5)]]

    def loss(arrays):
        logits = examples.log_odds + stacker.Stacker(*arrays).correction(examples.features, columns)
        probabilities, homed = 1 / (1 + np.exp(-logits)), labels.any(axis=1)
        shares = (probabilities * labels).sum(axis=1)[homed] / (probabilities * weights).sum(axis=1)[homed]
        entropy = -(weights * np.log(np.where(labels, probabilities, 1 - probabilities))).sum()
        return (entropy - stacker.RANKING_WEIGHT * np.log(shares).sum()) / len(batch)

    step = [random.normal(0, 1e-6, array.shape) for array in arrays]
    rise = loss([array + move for array, move in zip(arrays, step, strict=True)]) - loss(arrays)
    slope = stacker.gradient(stacker.Stacker(*arrays), examples, batch)
    assert slope @ np.concatenate(step, axis=None) == pytest.approx(rise, rel=1e-3)


@pytest.mark.parametrize(
    "edited",
    [
        PLAYLISTS | {0: np.append(PLAYLISTS[0][2:], UNSORTED[-1])},
        dict(reversed(PLAYLISTS.items())),
        {key: PLAYLISTS[key] for key in (1, 2, 3)},
        {9: UNSORTED[:3], **PLAYLISTS, 7: NOTHING},
    ],
    ids=["edited", "reordered", "removed", "added"],
)
def test_an_edit_is_followed_roughly_and_then_exactly(fitted, edited):
    before = fitted.probabilities(EVERY)
    rough = fit(SPACE, edited, previous=fitted)
    exact = fit(SPACE, edited, previous=rough)
    fresh = fit(SPACE, edited).probabilities(EVERY)
    assert (rough.exact, exact.exact) == (False, True)
    assert np.abs(rough.probabilities(EVERY) - fresh).mean() < 0.06
    assert np.allclose(exact.probabilities(EVERY), fresh, atol=1e-3)
    assert np.array_equal(fitted.probabilities(EVERY), before)


def test_the_rough_answer_already_knows_a_new_playlist():
    playlists = {9: PLAYLISTS[3][::8]} | playlists_of(0, 1, 2, size=80)
    rough = fit(SPACE, playlists, previous=fit(SPACE, playlists_of(0, 1, 2, size=80)))
    rows, probabilities = rough.shortlist(9, UNSORTED)
    assert not rough.exact
    assert (SCENES[rows[np.argsort(-probabilities)[:10]]] == 3).all()


def test_a_playlist_keeps_what_was_learned_for_it_wherever_it_stands(fitted):
    backwards = fit(SPACE, dict(reversed(PLAYLISTS.items())), previous=fitted)
    assert np.allclose(backwards.probabilities(EVERY)[:, ::-1], fitted.probabilities(EVERY), atol=1e-5)


@pytest.mark.parametrize("method", ["default", "centroid"])
def test_a_dismissal_teaches_one_playlist_and_can_be_undone(method):
    own = UNSORTED[SCENES[UNSORTED] == 0]
    refused, mate = next(own[at : at + 2] for at in range(len(own)) if own[at] // 3 == own[at + 1] // 3)
    plain = METHODS[method].fit(SPACE, PLAYLISTS)
    training = METHODS[method].fit(SPACE, PLAYLISTS, dismissed={0: np.array([refused])}, previous=plain)
    before, after = plain.probabilities(EVERY), training.probabilities(EVERY)
    loss = np.log(before[:, 0] / (1 - before[:, 0])) - np.log((after[:, 0] + 1e-9) / (1 - after[:, 0]))
    assert after[refused, 0] == 0
    assert loss[mate] > np.median(loss[own]) + 0.2
    assert np.array_equal(after[:, 1:], before[:, 1:])
    assert np.array_equal(
        METHODS[method].fit(SPACE, PLAYLISTS, previous=training).probabilities(EVERY), before
    )


@pytest.mark.parametrize(
    "songs", [[], [Song()], [Song()] * 3, [Song("a", ("b",), "c", year=1, terms=("d",)), Song(year=9999)]]
)
def test_next_to_nothing_gives_finite_answers(songs):
    space, every, last = only_tags(songs), np.arange(len(songs)), None
    for playlists in ([], [NOTHING], [every], [every[:1], NOTHING, every], []):
        for _ in ("rough", "exact"):
            last = fit(space, dict(enumerate(playlists)), previous=last)
            probabilities = last.probabilities(every)
            assert probabilities.shape == (len(songs), len(playlists))
            assert ((probabilities >= 0) & (probabilities <= 1)).all()
            assert not probabilities[:, [not len(members) for members in playlists]].any()


def test_a_method_says_what_it_lacks():
    with pytest.raises(SidecutError, match="analysed"):
        METHODS["network-sound"].fit(scenes(4, 80, sound=False), PLAYLISTS)


def test_the_table_of_methods_loads_nothing_heavy():
    code = "import sys, sidecut.taste.suggest.evaluation; assert not {'torch', 'sklearn'} & {*sys.modules}"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_folds_are_balanced_for_overlapping_playlists():
    labels = (np.random.default_rng(0).random((300, 6)) < 0.25).astype(np.float32)
    folds = balanced_folds(labels)
    counts = np.array([labels[folds == fold].sum(axis=0) for fold in range(5)])
    assert np.ptp(counts, axis=0).max() <= 1


def test_evaluation_sets_methods_beside_chance():
    steps = []
    space = changed(SPACE, ivectors=SPACE.collection.ivectors[:, :0])
    default, deaf, chance = evaluate(
        space,
        [*PLAYLISTS.values(), EVERY[:6]],
        methods=["default", "network-sound"],
        progress=lambda *step: steps.append(step),
    )
    assert default.valid_ap > 0.95
    assert default.valid_loss < chance.valid_loss == pytest.approx(0.562, abs=0.01)
    assert chance.valid_ap == pytest.approx(0.25)
    assert len(default.precision) == len(default.recall) == 100
    assert "4 playlists of at least 19 songs and 5 artists" in chance.note
    assert deaf.valid_ap is None
    assert "analysed" in deaf.note
    assert steps == sorted(steps)
    assert steps[-1] == (15, 15)


def test_evaluation_relaxes_its_rule_before_it_gives_up():
    (chance,) = evaluate(
        SPACE, [members[:6] for members in PLAYLISTS.values()], methods=[], progress=lambda *_: None
    )
    assert "at least 5 songs" in chance.note
    with pytest.raises(SidecutError, match="two playlists"):
        evaluate(SPACE, [PLAYLISTS[0]], progress=lambda *_: None)
