import numpy as np
import pytest

from sidecut.taste.embedding import playlist_profiles
from sidecut.taste.mix import mix, path
from sidecut.taste.similar import nearest
from tests.taste.scenes import changed, everything, scenes, with_songs

SPACE = scenes()
ALL = everything(SPACE)
UNTAUGHT = np.zeros((120, 0), np.float32)
NONE = np.zeros(0, np.intp)


def test_a_mix_starts_with_its_seeds_and_stays_near_them():
    rows = mix(SPACE, np.array([95, 40]), disliked=NONE, profiles=UNTAUGHT, allowed=ALL, length=20)
    assert rows[:2].tolist() == [95, 40]
    assert len(set(rows)) == 20
    assert set(rows[2:] // 30) == {1, 3}


def test_less_like_this_steers_away():
    rows = mix(SPACE, np.array([95, 40]), disliked=np.array([50]), profiles=UNTAUGHT, allowed=ALL, length=12)
    assert set(rows[2:] // 30) == {3}


def test_a_mix_has_no_copies_and_nothing_forbidden():
    space = with_songs(SPACE, lambda row: {"recording": row // 2})
    rows = mix(
        space,
        np.array([0, 1]),
        disliked=np.array([2]),
        profiles=UNTAUGHT,
        allowed=np.arange(120) < 20,
        length=50,
    )
    assert sorted(rows // 2) == [0, *range(2, 10)]


def test_one_artist_does_not_flood_a_mix():
    space = with_songs(SPACE, lambda row: {"artists": ("Prolific",), "album": "Box"} if row < 15 else {})
    rows = mix(space, np.array([0]), disliked=NONE, profiles=UNTAUGHT, allowed=ALL, length=12)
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
    rows = path(space, places.argmin(), places.argmax(), profiles=UNTAUGHT, allowed=ALL, length=length)
    steps = np.diff(places[rows])
    assert len(set(rows)) == length
    assert steps.sum() == 119
    assert 0 < steps.min() <= steps.max() <= 2 * 119 / (length - 1)


def test_a_path_makes_do_with_what_is_allowed():
    assert sorted(path(SPACE, 0, 119, profiles=UNTAUGHT, allowed=np.arange(120) == 7, length=10)) == [
        0,
        7,
        119,
    ]
    assert path(SPACE, 3, 3, profiles=UNTAUGHT, allowed=ALL, length=10).tolist() == [3]


def test_a_path_between_two_scenes_turns_half_way():
    rows = path(scenes(2, 60), 0, 119, profiles=UNTAUGHT, allowed=ALL, length=24)
    assert (np.diff(rows // 60) >= 0).all()
    assert 9 <= (rows < 60).sum() <= 15


def test_playlists_teach_what_belongs_together_even_of_songs_in_none():
    """Songs differ only by artist, of whom every other is filed together. A third are in no playlist."""
    space = with_songs(scenes(tags=False, sound=False), lambda row: {"artists": (f"Band {row // 3}",)})
    rows = np.arange(120)
    filed = rows % 3 > 0
    profiles = playlist_profiles(space, [rows[filed & (rows // 3 % 2 == side)] for side in (0, 1)])
    mixed = mix(space, np.array([0]), profiles=profiles, disliked=NONE, allowed=~filed, length=12)
    similar = nearest(space, 0, profiles=profiles, allowed=~filed, count=12)[0]
    assert len(similar) == 12
    assert not (np.r_[mixed, similar] // 3 % 2).any()


def test_similar_songs_are_not_all_by_one_artist():
    space = with_songs(
        scenes(sound=False), lambda row: {"artists": ("One",), "album": "Box"} if row < 16 else {}
    )
    rows = nearest(space, 0, profiles=UNTAUGHT, allowed=ALL, count=12)[0]
    assert rows[0] < 16
    assert (rows < 16).sum() <= 6
