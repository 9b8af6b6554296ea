import numpy as np
import pytest

from sidecut.taste import propose as proposing
from sidecut.taste.embedding import playlist_profiles
from tests.taste.scenes import GENRES, everything, scenes, with_songs


def propose(space, playlists=(), **options):
    profiles = playlist_profiles(space, playlists)
    return proposing.propose(space, profiles=profiles, playlists=playlists, **options)


@pytest.mark.parametrize("known", [{}, {"tags": False}, {"sound": False}], ids=["both", "sound", "tags"])
def test_each_scene_becomes_a_playlist(known):
    space = scenes(6, 20, **known)
    proposals = propose(space, allowed=everything(space), count=6)
    assert sorted(tuple(set(each.rows // 20)) for each in proposals) == [(scene,) for scene in range(6)]
    assert len({each.name for each in proposals}) == 6


def test_proposals_are_named_for_their_genre():
    space = scenes(sound=False)
    proposals = propose(space, allowed=everything(space), count=4)
    assert [GENRES[each.rows[0] // 30] in each.name.lower() for each in proposals] == [True] * 4


def test_only_allowed_songs_come_and_only_once():
    space = with_songs(scenes(), lambda row: {"recording": row // 2})
    rows = np.concatenate([each.rows for each in propose(space, allowed=np.arange(120) >= 30, count=9)])
    assert rows.min() >= 30
    assert len(set(rows // 2)) == len(rows)


@pytest.mark.parametrize(("size", "expected"), [(0, 0), (4, 0), (5, 1), (30, 3)])
def test_a_small_library_gets_what_it_has_room_for(size, expected):
    assert len(propose(scenes(3, 10), allowed=np.arange(30) < size, count=8)) == expected


def test_nothing_is_proposed_from_nothing():
    space = scenes(tags=False, sound=False)
    assert propose(space, allowed=everything(space), count=3) == []


def test_no_proposal_repeats_a_playlist():
    space = scenes(6, 20)
    found = propose(space, [np.arange(20), np.arange(20, 38)], allowed=everything(space), count=6)
    assert {each.rows[0] // 20 for each in found} == {2, 3, 4, 5}


def test_looking_again_finds_other_songs():
    space = scenes(6, 20)
    first = [each.rows for each in propose(space, allowed=everything(space), count=3)]
    again = [each.rows for each in propose(space, allowed=everything(space), count=3, shown=first)]
    assert len({rows[0] // 20 for rows in first + again}) == 6
