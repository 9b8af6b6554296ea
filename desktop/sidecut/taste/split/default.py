"""The default split: a spectral cut."""

from collections.abc import Callable, Sequence

import numpy as np

from sidecut.taste.songs import Rows
from sidecut.taste.space import SongSpace
from sidecut.taste.split.axis import Axis, natural_gap


def learn(space: SongSpace, playlists: Sequence[Rows]) -> Callable[[Rows], Axis]:
    return lambda rows: _axis(space.similarity, rows)


def by_sound(space: SongSpace, rows: Rows) -> Axis:
    return _axis(space.sound_similarity, rows)


def by_words(space: SongSpace, rows: Rows) -> Axis:
    return _axis(space.similarity, rows)


def _axis(similarity: Callable[[Rows, Rows], np.typing.NDArray[np.float32]], rows: Rows) -> Axis:
    alike = similarity(rows, rows[:: 1 + len(rows) // 200]).astype(float)
    scores = np.linalg.svd(alike - alike.mean(axis=0), full_matrices=False)[0][:, 0]
    cut, real = natural_gap(scores)
    return Axis(lambda _pins: scores - cut, real)
