"""How similar two songs are, and the nearest neighbours of one."""

import numpy as np

from sidecut.taste import matrices
from sidecut.taste.songs import Floats, Mask, Rows
from sidecut.taste.space import SongSpace
from sidecut.taste.variety import diversified

WEIGHTS = {
    "artist": 1.0,
    "album": 0.5,
    "terms": 1.0,
    "term words": 1.0,
    "title words": 0.25,
    "year": 0.5,
    "terms by period": 0.5,
    "word vectors": 0.5,
    "sound": 2.0,
    "tagger": 0.8,
    "descriptors": 0.5,
}
#: The tagger's share of similarity by sound. It knows genres better, and artists worse.
_TAGGER_SHARE = 0.3
#: The share of `embedding.playlist_profiles` in the nearest songs' scores, by whether sound is the rest.
_PROFILE_SHARES = {True: 0.2, False: 0.4}


def nearest(
    space: SongSpace, row: int, *, profiles: Floats, allowed: Mask, count: int
) -> tuple[Rows, Floats]:
    """The nearest songs and their similarity: by sound, or by tags if it has none, and by the playlists.

    Duplicates are left out, and an artist's or album's later songs give way to those of others.
    """
    by_sound = space.analysed[row]
    scores = (sound_similarity if by_sound else similarity)(space, np.array([row]))[0]
    if profiles[row].any():
        scores += _PROFILE_SHARES[bool(by_sound)] * (profiles @ profiles[row] - scores)
    comparable = space.analysed if by_sound else scores > 0
    others = np.flatnonzero(allowed & comparable & (space.duplicate_groups != space.duplicate_groups[row]))
    found = diversified(space, others, scores[others], count=count)
    return found, scores[found]


def similarity(space: SongSpace, rows: Rows, columns: Rows | None = None) -> Floats:
    """The cosine over the weighted views, of shape (rows, columns or every song).

    A song's length counts only the views that it has, so it is not marked down for the others.
    """
    lengths = space.cached(_lengths)
    others = lengths if columns is None else lengths[columns]
    total = np.zeros((len(rows), len(others)), np.float32)
    for name, weight in WEIGHTS.items():
        view = space.view(name)
        total += weight * matrices.dense((view if columns is None else view[columns]) @ view[rows].T).T
    return total / lengths[rows, None] / others


def sound_similarity(space: SongSpace, rows: Rows) -> Floats:
    """Similarity by sound, corrected for hubness, of shape (rows, songs). 0 unless both are analysed."""
    sound, hubness = space.collection.sound, space.collection.hubness
    corrected = sound[rows] @ sound.T - (hubness[rows, None] + hubness) / 2
    tagger = matrices.dense(space.view("tagger"))
    heard = matrices.squared_norms(tagger) > 0
    corrected += _TAGGER_SHARE * (tagger[rows] @ tagger.T - corrected) * (heard[rows, None] & heard)
    return matrices.dense(corrected * (space.analysed[rows, None] & space.analysed))


def _lengths(space: SongSpace) -> Floats:
    squares = sum(weight * matrices.squared_norms(space.view(name)) for name, weight in WEIGHTS.items())
    return matrices.dense(np.sqrt(np.where(squares > 0, squares, 1)))
