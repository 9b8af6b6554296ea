"""The 13 features of Martinez and Studebaker, section 3."""

import numpy as np

from sidecut.taste.songs import DESCRIPTORS, Collection
from sidecut.taste.split.pairs import Reals

_HEARD = [index for index, name in enumerate(DESCRIPTORS) if name.startswith(("loudness", "rolloff"))]
_OUTLIER = 4.0  # standard deviations


def paper_features(collection: Collection) -> Reals:
    """Shape (songs, 13), standardised over the library. An unknown value counts as the average.

    Plays, rating and the artist's popularity stand in for SoundCloud's three counts.
    """
    listed = [(song.plays, song.popularity, song.duration or None, song.rating) for song in collection.songs]
    values = np.c_[np.array(listed, dtype=float), collection.descriptors[:, _HEARD]]
    values[:, :3] = np.log1p(values[:, :3].clip(0))
    return _standardised(values).clip(-_OUTLIER, _OUTLIER)


def _standardised(values: Reals) -> Reals:
    """Each column with mean 0 and spread 1; 0 where a value is NaN or the column does not vary."""
    known = np.isfinite(values)
    count = known.sum(axis=0).clip(1)
    centred = np.where(known, values - np.where(known, values, 0).sum(axis=0) / count, 0)
    spread = np.sqrt((centred**2).sum(axis=0) / count)
    return np.asarray(centred / np.where(spread > 1e-6, spread, np.inf))
