"""The default split: regularised spectral bisection of the graph of the songs' similarities."""

from collections.abc import Callable, Sequence
from itertools import product

import numpy as np
from scipy.linalg import eigh

from sidecut.errors import SidecutError
from sidecut.taste.songs import Doubles, Floats, Mask, Rows
from sidecut.taste.space import SongSpace
from sidecut.taste.split import similarity
from sidecut.taste.split.axis import Axis, follows, otsu_threshold, with_pins
from sidecut.taste.split.similarity import Similarity

LANDMARKS = 500  # a longer list is laid out by its similarity to this many of its songs

#: Added to each song's degree (its total similarity), as a share of the mean, so that an outlier is not a
#: side by itself. On merged playlists, less favours 80/20 mixtures and more favours even ones.
_REGULARISER = 0.4
#: A divide is real when similarity across it is below this share of similarity within the sides.
_REAL = 0.5
#: The shares of the likeness that comes from having terms, or none, that are subtracted in turn.
_DISCOUNTS = (0.0, 0.2, 0.4, 0.6)


def learn(space: SongSpace, playlists: Sequence[Rows], *, rank: int = 0) -> Callable[[Rows], Axis]:
    """A `rank` of 1 takes the next eigenvector: the best divide that is unrelated to the best of all."""
    of_playlists = similarity.of_playlists(space, playlists)

    def lay_out(rows: Rows) -> Axis:
        sound = similarity.of_sound(space, rows, imputed=space.tagged[rows])
        similar_to = similarity.summed(sound, similarity.of_words(space, rows), of_playlists(rows))
        return _axis(space, rows, similar_to, rank=rank)

    return lay_out


def by_sound(space: SongSpace, rows: Rows) -> Axis:
    if space.analysed[rows].sum() < 2:
        raise SidecutError("These songs have not been analysed yet.")
    sound = similarity.of_sound(space, rows, imputed=np.zeros(len(rows), bool))
    return _axis(space, rows, sound, traits=("loudness", "brightness", "tempo", "pulse"))


def by_words(space: SongSpace, rows: Rows) -> Axis:
    return _axis(space, rows, similarity.of_words(space, rows), traits=("term",))


def _axis(
    space: SongSpace, rows: Rows, similar_to: Similarity, *, traits: tuple[str, ...] = (), rank: int = 0
) -> Axis:
    landmarks = np.random.default_rng(0).permutation(rows.argsort())[:LANDMARKS]
    weights = similar_to(landmarks)
    weights[landmarks, np.arange(len(landmarks))] = 0
    known = np.asarray(weights.any(axis=1))
    scores, real = np.zeros(len(rows)), False
    if (among := known[landmarks]).sum() > 2:
        landmarks, weights = landmarks[among], weights[:, among]
        has_terms = np.array([bool(space.collection.songs[row].terms) for row in rows])
        weights, scores = _not_by_tagging(weights, landmarks, known, has_terms, rank)
        real = _is_real(weights[landmarks], scores[landmarks] > 0)
    for_pins = similarity.summed(similar_to, similarity.of_names(space, rows))
    return Axis(with_pins(scores, for_pins), real, traits)


def _not_by_tagging(
    weights: Floats, landmarks: Rows, known: Mask, has_terms: Mask, rank: int
) -> tuple[Floats, Doubles]:
    """The weights used and their scores, around the natural cut.

    Songs with terms resemble each other for that alone, as do those without. While the cut follows that line,
    more of it is subtracted. A divide that outlasts this has other grounds, such as language or playlists.
    """
    tried = []
    for discount in _DISCOUNTS:
        used = weights - discount * _block_means(weights, has_terms, landmarks) if discount else weights
        line = _spectral_scores(used, landmarks, rank)
        scores = np.where(known, line - otsu_threshold(line[known])[0], 0)
        if not follows(scores[known] > 0, has_terms[known]):
            return used, scores
        tried.append(scores)
    return weights, tried[0]


def _block_means(weights: Floats, groups: Mask, landmarks: Rows) -> Floats:
    """For each weight, how far the mean between its two songs' groups is above the mean of all."""
    means = np.zeros_like(weights)
    for down, across in product((groups, ~groups), (groups[landmarks], ~groups[landmarks])):
        if pairs := down.sum() * across.sum() - (down[landmarks] & across).sum():
            means[np.ix_(down, across)] = weights[np.ix_(down, across)].sum() / pairs - weights.mean()
    means[landmarks, np.arange(len(landmarks))] = 0
    return means


def _spectral_scores(weights: Floats, landmarks: Rows, rank: int) -> Doubles:
    """The leading eigenvector of the centred `weights` (songs, landmarks), extended to all songs (Nyström).

    Each edge is divided by the degrees of both its songs. That is more than a normalised cut divides by,
    and lets a small group stand out against the variety within a large one.
    """
    degrees = weights.sum(axis=1).clip(0)
    degrees += _REGULARISER * degrees.mean() + 1e-9
    weights = weights / degrees[:, None]
    weights /= degrees[landmarks]
    weights -= weights.mean(axis=1, keepdims=True)
    weights -= weights[landmarks].mean(axis=0)
    weights[landmarks, np.arange(len(landmarks))] = 0
    vector = eigh(weights[landmarks], subset_by_index=[len(landmarks) - 1 - rank] * 2)[1][:, 0]
    return np.asarray(weights @ vector * np.sign(vector[np.abs(vector).argmax()]), dtype=float)


def _is_real(weights: Floats, sides: Mask) -> bool:
    if min(sides.sum(), (~sides).sum()) < 2:
        return False
    within = sum(weights[side][:, side].sum() / (side.sum() - 1) for side in (sides, ~sides)) / len(sides)
    return bool(weights[sides][:, ~sides].mean() < _REAL * within)
