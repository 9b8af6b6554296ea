"""A made-up library of distinct musical scenes, in which song `row` belongs to scene `row // size`."""

from dataclasses import replace

import numpy as np

from sidecut.taste.songs import DESCRIPTORS, Collection, Song
from sidecut.taste.space import SongSpace

GENRES = ("jazz", "metal", "techno", "folk", "opera", "reggae", "blues", "disco")


def scenes(count=4, size=30, *, tags=True, sound=True, dimensions=24):
    """Each scene has its own genre, artists, decade and sound, and is louder and faster than the last."""
    random = np.random.default_rng(0)
    scene = np.repeat(np.arange(count), size)
    songs = [_song(row, row // size, random) if tags else Song(duration=200) for row in range(len(scene))]
    vectors = random.normal(size=(count, dimensions))[scene] + 0.6 * random.normal(
        size=(len(scene), dimensions)
    )
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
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
            sound=vectors.astype(np.float32) if sound else nothing,
            hubness=np.zeros(len(scene), np.float32),
            ivectors=nothing,
            word_vectors=nothing,
        )
    )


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


def rows_of(*numbers, size=30):
    return np.concatenate([np.arange(number * size, (number + 1) * size) for number in numbers])


def changed(space, **fields):
    return SongSpace(replace(space.collection, **fields))


def with_songs(space, change):
    """`space` with the fields that `change(row)` returns replaced in each song."""
    return changed(
        space, songs=[replace(song, **change(row)) for row, song in enumerate(space.collection.songs)]
    )


def everything(space):
    return np.ones(len(space), bool)
