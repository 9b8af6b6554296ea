import random

import numpy as np
import pytest

from sidecut.library import lookup_cache, tracks
from sidecut.library.database import Library
from sidecut.library.files import Tags
from sidecut.library.lookup_cache import LookupType
from sidecut.work.ingest.word_vectors import is_stale, learn, song_vectors
from tests.online.shelves import shelve

SCENES = [["bebop", "hard bop", "swing", "cool jazz"], ["ロック", "doom metal", "sludge", "thrash"]]


@pytest.fixture
def library(tmp_path):
    with Library(tmp_path / "library.db") as library:
        yield library


def songs(count):
    chance = random.Random(0)
    return [
        Tags(title=f"Song{n}", artist=f"Act {n % 40}", genre="; ".join(chance.sample(SCENES[n % 2], 2)))
        for n in range(count)
    ]


def likeness(library, *genres):
    """The cosines of the first of these genres with each of the others."""
    ids = shelve(library, *(Tags(genre=genre) for genre in genres))
    rows = song_vectors(library, list(tracks.by_id(library, ids).values()))
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    return rows[1:] @ rows[0]


@pytest.mark.gensim
def test_nothing_to_train_on(library):
    assert not is_stale(library)
    shelve(library, Tags(), Tags(title="Only once"))
    assert not learn(library)
    assert song_vectors(library, tracks.every(library)).shape == (2, 0)
    assert not is_stale(library)
    shelve(library, *songs(4))
    assert is_stale(library)


@pytest.mark.gensim
def test_the_librarys_own_terms_are_enough(library):
    shelve(library, *songs(400), Tags())
    assert learn(library)
    rows = song_vectors(library, tracks.every(library))
    assert (rows.shape, rows.dtype) == ((401, 200), np.float32)
    assert list(rows.any(axis=1)) == [True] * 400 + [False]
    assert song_vectors(library, []).shape == (0, 200)
    near, far = likeness(library, "ロック", "Doom-Metal", "Hard Bop")
    assert near > far + 0.5


@pytest.mark.gensim
def test_articles_teach_terms_that_no_song_has(library):
    shelve(library, *songs(400))
    chance = random.Random(1)
    texts = {}
    for number in range(600):
        scene = number % 2
        subject = chance.choice([*SCENES[scene], ("ragtime", "grindcore")[scene]])
        prose = " ".join(f"word{scene}{chance.randrange(100)}" for _ in range(20))
        texts[str(number)] = (subject, f"{subject} is {prose}.")
    lookup_cache.store(library, LookupType.TERM_ARTICLE, texts)
    learn(library)
    near, far = likeness(library, "Ragtime", "; ".join(SCENES[0]), "; ".join(SCENES[1]))
    assert near > far + 0.2


@pytest.mark.gensim
def test_learning_twice_gives_the_same_vectors(library):
    shelve(library, *songs(100))
    learn(library)
    first = song_vectors(library, tracks.every(library))
    learn(library)
    assert np.array_equal(first, song_vectors(library, tracks.every(library)))


@pytest.mark.gensim
def test_only_a_real_change_makes_them_stale(library):
    shelve(library, *songs(100))
    assert is_stale(library)
    learn(library)
    shelve(library, *songs(3))
    assert not is_stale(library)
    lookup_cache.store(library, LookupType.ARTIST_ARTICLE, {str(n): ("Title", "Text") for n in range(20)})
    assert is_stale(library)
