import numpy as np
import pytest

from sidecut.taste.mix import mix, path
from tests.taste.scenes import changed, everything, scenes, with_songs

SPACE = scenes()
ALL = everything(SPACE)
NONE = np.zeros(0, np.intp)


def test_a_mix_starts_with_its_seeds_and_stays_near_them():
    rows = mix(SPACE, np.array([95, 40]), disliked=NONE, allowed=ALL, length=20)
    assert rows[:2].tolist() == [95, 40]
    assert len(set(rows)) == 20
    assert set(rows[2:] // 30) == {1, 3}


def test_less_like_this_steers_away():
    rows = mix(SPACE, np.array([95, 40]), disliked=np.array([50]), allowed=ALL, length=12)
    assert set(rows[2:] // 30) == {3}


def test_a_mix_has_no_copies_and_nothing_forbidden():
    space = with_songs(SPACE, lambda row: {"recording": row // 2})
    rows = mix(space, np.array([0, 1]), disliked=np.array([2]), allowed=np.arange(120) < 20, length=50)
    assert sorted(rows // 2) == [0, *range(2, 10)]


def test_one_artist_does_not_flood_a_mix():
    space = with_songs(SPACE, lambda row: {"artists": ("Prolific",), "album": "Box"} if row < 15 else {})
    rows = mix(space, np.array([0]), disliked=NONE, allowed=ALL, length=12)
    assert len(rows) == 12
    assert (rows < 15).sum() <= 5


def arc():
    """Songs whose sound turns steadily through half a circle, and the place of each on it."""
    places = np.random.default_rng(0).permutation(120)
    angles = places * np.pi / 120
    return changed(
        scenes(tags=False, sound=False), sound=np.c_[np.cos(angles), np.sin(angles)].astype("f")
    ), places


@pytest.mark.parametrize("length", [2, 4, 8, 30])
def test_a_path_moves_steadily_from_start_to_end(length):
    space, places = arc()
    rows = path(space, places.argmin(), places.argmax(), allowed=ALL, length=length)
    steps = np.diff(places[rows])
    assert len(set(rows)) == length
    assert steps.sum() == 119
    assert 0 < steps.min() <= steps.max() <= 2 * 119 / (length - 1)


def test_a_path_makes_do_with_what_is_allowed():
    assert sorted(path(SPACE, 0, 119, allowed=np.arange(120) == 7, length=10)) == [0, 7, 119]
    assert path(SPACE, 3, 3, allowed=ALL, length=10).tolist() == [3]
