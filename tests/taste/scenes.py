"""A made-up library of distinct musical scenes, in which song `row` belongs to scene `row // size`."""

from dataclasses import replace

import numpy as np

from sidecut.taste.songs import DESCRIPTORS, Collection, Song
from sidecut.taste.space import SongSpace

GENRES = ("jazz", "metal", "techno", "folk", "opera", "reggae", "blues", "disco")


def scenes(count=4, size=30, *, tags=True, sound=True, vectors=False):
    """Each scene has its own genre, artists, decade and sound, and is louder and faster than the last.

    Every three songs share an artist and an album. `vectors` adds i-vectors and word vectors.
    """
    random = np.random.default_rng(0)
    scene = np.repeat(np.arange(count), size)
    songs = [_song(row, row // size, random) if tags else Song(duration=200) for row in range(len(scene))]
    points = _points(scene, random)
    descriptors = random.normal(size=(len(scene), len(DESCRIPTORS)))
    descriptors[:, :5] += (5 * (scene % 6) - 35)[:, None]
    descriptors[:, DESCRIPTORS.index("brightness")] += 1000 + 300 * (scene % 6)
    descriptors[:, DESCRIPTORS.index("tempo")] += 70 + 20 * (scene % 6)
    descriptors[:, DESCRIPTORS.index("pulse")] = 0.5
    descriptors[:, DESCRIPTORS.index("key")] = random.integers(24, size=len(scene))
    nothing = np.zeros((len(scene), 0), np.float32)
    return SongSpace(
        Collection(
            songs,
            descriptors=(descriptors if sound else descriptors * np.nan).astype(np.float32),
            sound=points if sound else nothing,
            hubness=np.zeros(len(scene), np.float32),
            ivectors=_points(scene, random) if vectors and sound else nothing,
            word_vectors=_points(scene, random) if vectors and tags else nothing,
        )
    )


def _points(scene, random):
    """Unit vectors, each the sum of its scene's, its artist's and its own."""
    of_scene, of_artist, own = random.normal(size=(3, len(scene), 24))
    points = of_scene[scene] + 0.45 * (of_artist[np.arange(len(scene)) // 3] + own)
    return (points / np.linalg.norm(points, axis=1, keepdims=True)).astype(np.float32)


def _song(row, scene, random):
    genre = GENRES[scene] if scene < len(GENRES) else f"genre{scene}"
    return Song(
        title=" ".join(_word(number) for number in (*random.integers(3000, size=2), row + 3000)),
        artists=(_word(row // 3 + 10**6),),
        album=_word(row // 3 + 2 * 10**6),
        year=1950 + 10 * (scene % 7) + int(random.integers(10)),
        duration=200,
        terms=(genre, f"{_word(random.integers(4))} {genre}", _word(random.integers(100, 140))),
    )


def _word(number):
    code = (int(number) + 1) * 2_654_435_761 % 26**6
    return "".join(chr(ord("a") + code // 26**place % 26) for place in range(6))


def playlists_of(*numbers, size=30):
    """By the scene's number, about 60% of its songs."""
    chosen = np.random.default_rng(1).random(len(GENRES) * size) < 0.6
    return {n: np.intersect1d(np.flatnonzero(chosen), rows_of(n, size=size)) for n in numbers}


def rows_of(*numbers, size=30):
    return np.concatenate([np.arange(number * size, (number + 1) * size) for number in numbers])


def changed(space, **fields):
    return SongSpace(replace(space.collection, **fields))


def with_songs(space, change):
    """`space` with the fields that `change(row)` returns replaced in each song."""
    return changed(
        space, songs=[replace(song, **change(row)) for row, song in enumerate(space.collection.songs)]
    )


def unanalysed(space, rows):
    descriptors, sound = space.collection.descriptors.copy(), space.collection.sound.copy()
    descriptors[rows], sound[rows] = np.nan, 0
    return changed(space, descriptors=descriptors, sound=sound)


def only_tags(songs):
    return changed(scenes(1, len(songs), tags=False, sound=False), songs=songs)


def everything(space):
    return np.ones(len(space), bool)
