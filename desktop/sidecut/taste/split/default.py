"""The default split: a regularised spectral cut of everything known about the songs."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import eigh

from sidecut.errors import SidecutError
from sidecut.taste.songs import Floats, Rows
from sidecut.taste.space import SongSpace
from sidecut.taste.split import likeness
from sidecut.taste.split.axis import Axis, following_pins, natural_gap
from sidecut.taste.split.likeness import Likeness
from sidecut.taste.split.pairs import Reals

LANDMARKS = 500  # a longer list is laid out by its likeness to this many of its songs

#: Added to each song's total likeness, as a share of the mean, so that a loner is not a side by itself.
#: On merged playlists, less favours 80/20 mixtures and more favours even ones.
_REGULARISER = 0.4
#: A divide is real when likeness across it is below this share of likeness within the sides.
_REAL = 0.5


def learn(space: SongSpace, playlists: Sequence[Rows]) -> Callable[[Rows], Axis]:
    of_playlists = likeness.of_playlists(space, playlists)

    def lay_out(rows: Rows) -> Axis:
        sound = likeness.of_sound(space, rows, guessed=space.tagged[rows])
        alike = likeness.together(sound, likeness.of_words(space, rows), of_playlists(rows))
        return _axis(space, rows, alike)

    return lay_out


def by_sound(space: SongSpace, rows: Rows) -> Axis:
    if space.analysed[rows].sum() < 2:
        raise SidecutError("These songs have not been analysed yet.")
    sound = likeness.of_sound(space, rows, guessed=np.zeros(len(rows), bool))
    return _axis(space, rows, sound, traits=("loudness", "brightness", "tempo", "pulse"))


def by_words(space: SongSpace, rows: Rows) -> Axis:
    return _axis(space, rows, likeness.of_words(space, rows), traits=("term",))


def _axis(space: SongSpace, rows: Rows, alike: Likeness, *, traits: tuple[str, ...] = ()) -> Axis:
    landmarks = np.random.default_rng(0).permutation(rows.argsort())[:LANDMARKS]
    links = alike(landmarks)
    links[landmarks, np.arange(len(landmarks))] = 0
    known = np.asarray(links.any(axis=1))
    scores, real = np.zeros(len(rows)), False
    if (among := known[landmarks]).sum() > 2:
        landmarks, links = landmarks[among], links[:, among]
        line = _spectral_line(links, landmarks)
        scores[known] = line[known] - natural_gap(line[known])[0]
        real = _is_real(links[landmarks], scores[landmarks] > 0)
    pulled = likeness.together(alike, likeness.of_names(space, rows))
    return Axis(following_pins(scores, pulled), real, traits)


def _spectral_line(links: Floats, landmarks: Rows) -> Reals:
    """The leading eigenvector of the centred `links` (songs, landmarks), extended to all songs (Nyström).

    Each link is divided by the totals of both its songs. That is more than a normalised cut divides by,
    and lets a small group stand out against the variety within a large one.
    """
    totals = links.sum(axis=1).clip(0)
    totals += _REGULARISER * totals.mean() + 1e-9
    links = links / totals[:, None]
    links /= totals[landmarks]
    links -= links.mean(axis=1, keepdims=True)
    links -= links[landmarks].mean(axis=0)
    links[landmarks, np.arange(len(landmarks))] = 0
    vector = eigh(links[landmarks], subset_by_index=[len(landmarks) - 1] * 2)[1][:, 0]
    return np.asarray(links @ vector * np.sign(vector[np.abs(vector).argmax()]), dtype=float)


def _is_real(links: Floats, sides: NDArray[np.bool_]) -> bool:
    if min(sides.sum(), (~sides).sum()) < 2:
        return False
    within = sum(links[side][:, side].sum() / (side.sum() - 1) for side in (sides, ~sides)) / len(sides)
    return bool(links[sides][:, ~sides].mean() < _REAL * within)
