"""The 13 features of Martinez and Studebaker, section 3."""

import numpy as np

from sidecut.taste import matrices
from sidecut.taste.songs import DESCRIPTORS, Collection, Doubles

_AUDIO_COLUMNS = [index for index, name in enumerate(DESCRIPTORS) if name.startswith(("loudness", "rolloff"))]
_OUTLIER = 4.0  # standard deviations


def paper_features(collection: Collection) -> Doubles:
    """Shape (songs, 13), standardised over the library. An unknown value counts as the average.

    Plays, rating and the artist's popularity stand in for SoundCloud's three counts.
    """
    listed = [(song.plays, song.popularity, song.duration or None, song.rating) for song in collection.songs]
    values = np.c_[np.array(listed, dtype=float), collection.descriptors[:, _AUDIO_COLUMNS]]
    values[:, :3] = np.log1p(values[:, :3].clip(0))
    return matrices.standard_scores(values, limit=_OUTLIER)
