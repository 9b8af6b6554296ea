import numpy as np
import pytest
from scipy.spatial import KDTree

from sidecut.taste import embedding, map_layout
from sidecut.taste.regions import regions
from sidecut.taste.songs import Song
from tests.taste.scenes import changed, scenes


def layout(space):
    return map_layout.layout(embedding.points(space))


@pytest.mark.parametrize("landmarks", [2000, 60])
def test_neighbours_on_the_map_are_of_one_scene(landmarks, monkeypatch):
    monkeypatch.setattr(map_layout, "LANDMARKS", landmarks)
    places = layout(scenes())
    neighbours = KDTree(places).query(places, 6)[1]
    assert (neighbours // 30 == np.arange(120)[:, None] // 30).mean() > 0.95


def test_the_map_is_the_same_every_time():
    np.testing.assert_array_equal(layout(scenes(2, 10)), layout(scenes(2, 10)))


@pytest.mark.parametrize("known", [True, False])
@pytest.mark.parametrize("size", [0, 1, 3, 5])
def test_every_song_has_a_place_of_its_own(size, known):
    places = layout(scenes(1, size, tags=known, sound=known))
    assert np.unique(places, axis=0).shape == (size, 2)
    assert (np.abs(places) <= 1).all()


def test_untagged_songs_lie_among_those_that_sound_like_them():
    space, tagged = scenes(), np.arange(120) % 3 > 0
    songs = [song if has else Song() for song, has in zip(space.collection.songs, tagged, strict=True)]
    places = map_layout.layout(embedding.points(changed(space, songs=songs)), tagged)
    distances, nearest = KDTree(places[tagged]).query(places[~tagged])
    assert (np.flatnonzero(tagged)[nearest] // 30 == np.flatnonzero(~tagged) // 30).all()
    assert np.median(distances) < 0.05


def test_a_region_is_named_after_the_songs_at_its_centre():
    space = scenes()
    found = regions(space, np.arange(len(space)), layout(space))
    assert {row // 30 for _, row in found} == {0, 1, 2, 3}
    for name, row in found:
        scene = space.collection.songs[row // 30 * 30 :][:30]
        assert any(word.casefold() in name.casefold() for song in scene for word in song.terms + song.artists)
