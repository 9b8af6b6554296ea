from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

from sidecut.taste import matrices, similar, text_features
from sidecut.taste.songs import Song
from sidecut.taste.space import VIEWS, View
from sidecut.taste.suggest.kernel import kernel_of
from tests.taste.scenes import changed, only_tags, scenes, unanalysed

ROADS = Song("Roads", ("Portishead",), "Dummy", duration=305.0)


def test_a_new_view_takes_one_entry_and_a_weight(monkeypatch):
    parity = np.eye(2, dtype=np.float32)[np.arange(4) % 2]
    monkeypatch.setitem(VIEWS, "parity", View(lambda _space: parity))
    monkeypatch.setitem(similar.WEIGHTS, "parity", 1.0)
    assert similar.similarity(only_tags([Song()] * 4), np.array([0]))[0] == pytest.approx([1, 0, 1, 0])


@pytest.mark.parametrize("name", VIEWS)
def test_every_view_has_a_finite_row_for_each_song_within_its_width(name):
    for space in (scenes(vectors=True), only_tags([Song()] * 3)):
        view = matrices.dense(space.view(name))
        assert len(view) == len(space)
        assert view.shape[1] <= (VIEWS[name].width or np.inf)
        assert np.isfinite(view).all()


def test_views_are_built_once_and_temporary_ones_are_then_freed():
    space = scenes()
    kept, temporary = space.view("artist topics"), space.view("artist profile")
    assert kernel_of(space).dense is kernel_of(space).dense
    assert space.view("artist topics") is kept
    assert space.view("artist profile") is not temporary


@pytest.mark.parametrize("known", [{}, {"tags": False}, {"sound": False}], ids=["both", "sound", "tags"])
def test_songs_of_one_scene_are_alike_by_whatever_is_known(known):
    rows = np.arange(120)
    similarity = similar.similarity(scenes(**known), rows)
    together = rows[:, None] // 30 == rows // 30
    assert np.allclose(similarity, similarity.T, atol=1e-5)
    assert np.allclose(similarity.diagonal(), 1, atol=1e-5)
    assert similarity[together].mean() > similarity[~together].mean() + 0.1


def test_sound_similarity_marks_down_hubs_and_ignores_the_unanalysed():
    space = changed(unanalysed(scenes(1, 8), [2]), hubness=np.array([0.2, 0.4, *[0.1] * 6], np.float32))
    collection = space.collection
    found = similar.sound_similarity(space, np.array([0]))[0, 1:3]
    assert found == pytest.approx([collection.sound[0] @ collection.sound[1] - 0.3, 0])


@pytest.mark.parametrize(
    ("other", "is_copy"),
    [
        (replace(ROADS, title="Roads (2011 Remaster)", album="Best Of", duration=303.0), True),
        (replace(ROADS, artists=("PORTISHEAD", "A Guest")), True),
        (replace(ROADS, album="Roseland", duration=351.0), False),
        (replace(ROADS, title="Roads (Live)"), False),
        (replace(ROADS, artists=("A Cover Band",)), False),
    ],
)
def test_copies(other, is_copy):
    first, second = only_tags([ROADS, other]).duplicate_groups
    assert (first == second) == is_copy


def test_the_same_audio_is_a_copy_but_the_same_lack_of_tags_is_not():
    copies = only_tags(
        [Song(recording=7), replace(ROADS, recording=7), ROADS, Song(), Song()]
    ).duplicate_groups
    assert copies[0] == copies[1] == copies[2]
    assert len(set(copies)) == 3


def test_movements_of_one_name_are_not_copies():
    songs = [Song("Allegro", ("Vivaldi",), "Concertos", duration=length) for length in (180.0, 182.0, 240.0)]
    copies = only_tags([*songs, replace(songs[2], album="Best Of")]).duplicate_groups
    assert len(set(copies[:3])) == 3
    assert copies[3] == copies[2]


def test_not_every_greatest_hits_is_one_album():
    songs = [Song(artists=(artist,), album="Greatest Hits") for artist in ("ABBA", "ABBA", "Queen")]
    albums = only_tags([*songs, Song(album="Unknown Album")]).albums.matrix
    assert matrices.dense(albums @ albums.T)[0] == pytest.approx([1, 1, 0.5, 0])
    assert albums[[3]].nnz == 0


def test_near_years_are_alike():
    bins = matrices.soft_bins(np.array([1990, 1991, 1994, np.nan]), overlap=4)
    assert matrices.dense(bins @ bins.T)[0] == pytest.approx([1, 0.75, 0, 0])


def test_a_crossed_view_multiplies_similarities():
    left, right = (sparse.random_array((9, 6), density=0.4, rng=seed, format="csr") for seed in (0, 1))
    both = matrices.feature_cross(left, right)
    assert np.allclose(
        matrices.dense(both @ both.T), matrices.dense((left @ left.T) * (right @ right.T)), atol=1e-6
    )


def test_leading_directions_keep_the_dot_products_of_a_view_of_low_rank():
    random = np.random.default_rng(0)
    view = matrices.dense(random.normal(size=(50, 3)) @ random.normal(size=(3, 40)))
    reduced = matrices.truncated_svd(view, 8)
    assert reduced.shape == (50, 3)
    assert np.allclose(reduced @ reduced.T, view @ view.T, atol=1e-2)


def test_an_untagged_song_borrows_its_artists_style():
    songs = [
        Song(artists=("A",), terms=("jazz",)),
        Song(artists=("A",)),
        Song(artists=("B",), terms=("punk",)),
    ]
    style = only_tags(songs).view("artist topics")
    assert style[0] @ style[1] == pytest.approx(1)
    assert style[2] @ style[1] < 0


def test_guests_and_remixers_count_among_a_songs_people():
    song = Song("Dance With Me (feat. Ann & Bo) [Cy Remix]", ("Di, Ed",))
    assert text_features.credited_artists(song) == ("Di", "Ed", "Ann", "Bo", "Cy")


def test_trigrams_do_not_run_from_one_song_into_the_next():
    view = text_features.trigrams([Song("amore"), Song(), Song("Amore"), Song("愛してる")])
    assert matrices.dense(view @ view.T)[0] == pytest.approx([1, 0, 1, 0])


@pytest.mark.parametrize(
    ("title", "longer_by", "noise", "same"),
    [("", 0.05, 0.03, True), ("", 2.0, 0.03, False), ("", 0.05, 0.5, False), ("Another", 0.05, 0.03, False)],
)
def test_an_untagged_conversion_is_known_by_its_length_and_sound(title, longer_by, noise, same):
    space, random = scenes(2, 10), np.random.default_rng(0)
    songs = [replace(song, duration=200.0) for song in space.collection.songs]
    songs[1] = replace(songs[1], title=title, duration=200 + longer_by)
    vectors = random.normal(0, 1 / 8, (20, 64))
    vectors[1] = vectors[0] + random.normal(0, noise, 64)
    vectors = (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)
    groups = changed(space, songs=songs, sound=vectors, ivectors=vectors).duplicate_groups
    assert (groups[0] == groups[1], len(set(groups))) == (same, 20 - same)
