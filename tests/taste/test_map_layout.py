import numpy as np
import pytest
from scipy.spatial import KDTree

from sidecut.taste import embedding, map_layout
from tests.taste.scenes import scenes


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
