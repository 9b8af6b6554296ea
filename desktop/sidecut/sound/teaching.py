"""Words that a library's own tags teach: kernel ridge regression from the tagger's embedding to each term.

The kernel is Gaussian, so a song that is like no example scores nothing for any word.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sidecut import names
from sidecut.sound import vocabulary
from sidecut.sound.arrays import Floats

#: The most examples to learn from. Time grows with their cube, and memory with their square.
SAMPLE = 2_000

_FEWEST_SONGS, _FEWEST_ARTISTS = 8, 3
_MOST_WORDS = 200
_RIDGE = 0.5
# A word is said from the score at which this share of the examples have it, with their artists held out.
_PRECISION = 0.7
_LOWEST_SCORE = 0.4


class Example(NamedTuple):
    terms: Collection[str]
    genres: Collection[str]  # those of its terms that are genres
    artist: str  # or whatever else holds songs together that sound alike for no reason of genre


@dataclass(frozen=True, slots=True)
class Taught:
    words: list[str]
    genres: set[str]
    thresholds: Floats  # (words,)
    examples: Floats  # (examples, columns)
    coefficients: Floats  # (examples, words)
    width: float  # of the kernel, as a squared distance


def fit(embeddings: Floats, examples: Sequence[Example]) -> Taught | None:
    """Learn the terms that can be told by ear, if there are any. `embeddings` has a row for each example."""
    if not (candidates := _candidates(examples)):
        return None
    labels = np.array([[word in each.terms for word in candidates] for each in examples], np.float32)
    distances = _squared_distances(embeddings, embeddings)
    width = float(np.median(distances)) / 2 + 1e-6
    inverse = np.linalg.inv(np.exp(-distances / width) + _RIDGE * np.eye(len(labels), dtype=np.float32))
    coefficients = inverse @ labels
    held_out = labels.copy()
    artists = np.unique([each.artist for each in examples], return_inverse=True)[1]
    for artist in range(artists.max() + 1):  # leaving one group out has a closed form
        rows = np.flatnonzero(artists == artist)
        held_out[rows] -= np.linalg.solve(inverse[np.ix_(rows, rows)], coefficients[rows])
    thresholds = np.array([*map(_threshold, held_out.T, labels.T)], np.float32)
    kept = np.flatnonzero(np.isfinite(thresholds))
    genres = {genre for each in examples for genre in each.genres}
    words = [candidates[index] for index in kept]
    return Taught(words, genres, thresholds[kept], embeddings, coefficients[:, kept], width)


def words(
    taught: Taught | None, probabilities: Floats, embeddings: Floats, genres: Sequence[Collection[str]]
) -> list[list[str]]:
    """What is heard in each song, which has these `genres` in its tags.

    A taught word replaces the tagger's rule for it. The tagger takes music that it has no tag for as the
    nearest that it has, so its genres are dropped where the song's own or taught genres are foreign to it.
    """
    by_rule = vocabulary.words(probabilities)
    learned: list[list[str]] = [[] for _ in by_rule]
    if taught:
        scores = np.exp(-_squared_distances(embeddings, taught.examples) / taught.width) @ taught.coefficients
        learned = [[taught.words[i] for i in np.flatnonzero(row)] for row in scores >= taught.thresholds]
    replaced, taught_genres = (set(taught.words), taught.genres) if taught else (set(), set())
    found = []
    for ruled, new, own in zip(by_rule, learned, genres, strict=True):
        known = own or taught_genres.intersection(new)
        is_foreign = bool(known) and not any(map(_is_familiar, known))
        kept = [w for w in ruled if w not in replaced and not (is_foreign and w in vocabulary.GENRES)]
        found.append(new + kept)
    return found


def _is_familiar(genre: str) -> bool:
    return any(
        word in genre for word in (*vocabulary.GENRES, "rap", "folk", "alternative", "house", "techno")
    )


def _candidates(examples: Sequence[Example]) -> list[str]:
    """The commonest terms that enough songs and artists have, and enough songs lack."""
    songs = Counter(term for each in examples for term in sorted(each.terms))
    artists = Counter(term for term, _ in {(term, each.artist) for each in examples for term in each.terms})
    return [
        term
        for term, count in songs.most_common(_MOST_WORDS)
        if _FEWEST_SONGS <= count <= len(examples) - _FEWEST_SONGS
        and artists[term] >= _FEWEST_ARTISTS
        and not names.is_placeholder(term)
    ]


def _threshold(scores: Floats, labels: Floats) -> float:
    """The lowest score down to which the word is right often enough, or infinity."""
    order = np.argsort(-scores)
    right = np.cumsum(labels[order])
    precision = right / np.arange(2, len(order) + 2)  # as if one more were wrong, against lucky runs
    is_good = (precision >= _PRECISION) & (right >= _FEWEST_SONGS / 2) & (scores[order] >= _LOWEST_SCORE)
    return float(scores[order][is_good].min(initial=np.inf))


def _squared_distances(rows: Floats, others: Floats) -> Floats:
    squares: Floats = np.vecdot(rows, rows)[:, None] + np.vecdot(others, others) - 2 * rows @ others.T
    return squares.clip(min=0)
