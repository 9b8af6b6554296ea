import numpy as np
import pytest

from sidecut.taste import order as ordering
from sidecut.taste.order import order
from sidecut.taste.songs import DESCRIPTORS
from tests.taste.scenes import changed, scenes, with_songs

BLANK = scenes(1, 12, tags=False, sound=False)
SHUFFLED = np.random.default_rng(0).permutation(12)


def arranged(**heard):
    descriptors = BLANK.collection.descriptors.copy()
    for name, values in heard.items():
        descriptors[:, DESCRIPTORS.index(name)] = values
    return SHUFFLED[order(changed(BLANK, descriptors=descriptors), SHUFFLED).order]


def test_each_ending_meets_a_beginning_as_loud():
    starts = -60 + 4 * np.arange(12)
    assert arranged(loudness_start=starts, loudness_end=starts + 4).tolist() == list(range(12))


def test_tempo_changes_gradually():
    assert set(np.abs(np.diff(arranged(tempo=80 + 2 * np.arange(12))))) == {1}


def test_double_time_is_smoother_than_a_smaller_change_of_tempo():
    descriptors = BLANK.collection.descriptors.copy()
    descriptors[:3, DESCRIPTORS.index("tempo")] = (160, 80, 120)
    doubled, raised = order(changed(BLANK, descriptors=descriptors), np.arange(3)).before
    assert doubled < raised


def test_keys_follow_the_circle_of_fifths():
    assert set(np.diff(arranged(key=np.arange(12))) % 12) in ({5}, {7})


def test_artists_are_kept_apart():
    space = with_songs(BLANK, lambda row: {"artists": ("ABCD"[row // 3],)})
    artists = order(space, np.arange(12)).order // 3
    assert (artists[1:] != artists[:-1]).all()
    assert (artists[2:] != artists[:-2]).all()


@pytest.mark.parametrize("size", [0, 1, 2, 3, 40, 230])
def test_the_order_is_a_permutation_and_never_rougher(size, monkeypatch):
    monkeypatch.setattr(ordering, "_BLOCK", 100)
    space, rows = scenes(), np.random.default_rng(0).integers(120, size=size)
    flow = order(space, rows)
    assert sorted(flow.order) == list(range(size))
    assert len(flow.before) == len(flow.after) == max(size - 1, 0)
    assert flow.after.sum() <= flow.before.sum() * (0.8 if size > 3 else 1)
    again = order(space, rows[flow.order])
    np.testing.assert_allclose(again.before, flow.after, atol=1e-5)
    assert again.after.sum() <= again.before.sum()


def test_the_summary_claims_only_what_is_known():
    space = with_songs(BLANK, lambda row: {"artists": ("ABCD"[row // 3],)})
    summary = order(space, np.arange(12)).summary
    assert "An artist follows itself 0 times, not 8." in summary
    assert summary.endswith("Not known for most of these songs: loudness, tempo, key.")
    assert "smaller" not in summary


def test_the_summary_gives_each_kind_of_jump_its_own_figure():
    descriptors = BLANK.collection.descriptors.copy()
    descriptors[:3, DESCRIPTORS.index("tempo")] = (100, 121, 110)
    summary = order(changed(BLANK, descriptors=descriptors), np.arange(3)).summary
    assert summary.startswith("Jumps are 33% smaller in tempo. Not known")
