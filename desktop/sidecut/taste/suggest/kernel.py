"""The kernel of the default method: how similar two songs are, for the purpose of sharing a playlist.

    k = sparse + dense + wide + era × (style + profile²)

Each word is a weighted sum of dot products of views. The product makes style count for more within an era.
"""

from dataclasses import dataclass, replace

import numpy as np

from sidecut.taste import matrices
from sidecut.taste.matrices import Matrix
from sidecut.taste.rows import sample
from sidecut.taste.songs import Floats, Rows
from sidecut.taste.space import SongSpace

#: For each term of the kernel, each view's variance, where a label's noise has 1. Rounded from a fit of the
#: leave-one-out error on five people's libraries; those of sound on 466 clips with editors' moods.
WEIGHTS = {
    "sparse": {
        "artist": 0.05,
        "credits": 0.15,
        "artist words": 0.1,
        "artist by period": 0.1,
        "artist terms": 0.15,
        "artist album words": 0.2,
        "album": 0.5,
        "album words": 0.2,
        "title words": 0.03,
        "first terms": 0.08,
    },
    "dense": {
        "within 40 years": 0.5,
        "artist years": 0.2,
        "artist topics": 0.1,
        "artist sound": 0.2,
        "album size": 0.5,
        "dense formatting": 0.03,
    },
    "wide": {"sound": 0.5, "tagger": 0.5, "descriptors": 0.1, "title topics": 0.15},
    "profile": {"artist profile": 0.35},
    "style": {"topics": 0.2, "broad artist topics": 0.2, "no terms": 0.2},
    "era": {"constant": 0.25, "within 40 years": 0.3, "within 10 years": 0.5, "within 3 years": 0.4},
}
_CHUNK = 512


@dataclass(frozen=True, slots=True)
class Kernel:
    """A feature matrix of shape (songs, columns) for each term of the kernel."""

    sparse: Matrix
    dense: Floats
    era: Floats
    style: Floats
    profile: Floats  # the same for all songs by the same artists
    wide: tuple[tuple[float, Floats], ...] = ()  # weights and dense views, too large to copy
    median_cosine: float = 0.0  # of two songs drawn at random

    def between(self, rows: Rows, columns: Rows) -> Floats:
        """The kernel's values, of shape (rows, columns)."""
        total = self._nonlinear(rows, columns)
        total += self._dense_rows(rows) @ self._dense_rows(columns).T
        total += matrices.dense(self.sparse[rows] @ self.sparse[columns].T)
        return total

    def product(self, rows: Rows, columns: Rows, weights: Floats) -> Floats:
        """`between(rows, columns) @ weights`. The linear terms are summed over the columns first."""
        dense, sparse = self._dense_rows(columns).T @ weights, self.sparse[columns]
        used = np.unique(sparse.indices)
        total = matrices.dense(self.sparse[rows][:, used] @ (sparse[:, used].T @ weights))
        for start in range(0, len(rows), _CHUNK):
            chunk = slice(start, start + _CHUNK)
            total[chunk] += self._nonlinear(rows[chunk], columns) @ weights
            total[chunk] += self._dense_rows(rows[chunk]) @ dense
        return total

    def linear_product(self, rows: Rows, weights: Floats) -> Floats:
        """The linear terms of `between(every song, rows) @ weights`, in one pass however many rows."""
        return matrices.dense(sum(part @ (w * weights @ part[rows]) for w, part in self._linear_terms))

    def similarity(self, rows: Rows, columns: Rows) -> Floats:
        """`between`, scaled to 1 for the same song and about 0 for unrelated ones."""
        cosines = self.between(rows, columns) / self._lengths(rows)[:, None] / self._lengths(columns)
        return matrices.dense((cosines - self.median_cosine) / max(1 - self.median_cosine, 0.01))

    def _nonlinear(self, rows: Rows, columns: Rows) -> Floats:
        total = self.profile[rows] @ self.profile[columns].T
        total *= total
        total += self.style[rows] @ self.style[columns].T
        total *= self.era[rows] @ self.era[columns].T
        return total

    def _dense_rows(self, rows: Rows) -> Floats:
        return np.hstack([self.dense[rows], *(weight**0.5 * view[rows] for weight, view in self.wide)])

    @property
    def _linear_terms(self) -> list[tuple[float, Matrix]]:
        return [(1, self.sparse), (1, self.dense), *self.wide]

    def _lengths(self, rows: Rows) -> Floats:
        era, style, profile = (
            matrices.squared_norms(part[rows]) for part in (self.era, self.style, self.profile)
        )
        linear = sum(weight * matrices.squared_norms(part[rows]) for weight, part in self._linear_terms)
        return matrices.dense(np.sqrt(linear + era * (style + profile**2)))


def kernel_of(space: SongSpace) -> Kernel:
    return _with_wide(space, space.cached(_build))


def _with_wide(space: SongSpace, kernel: Kernel) -> Kernel:
    return replace(kernel, wide=tuple((w, space.view(name)) for name, w in WEIGHTS["wide"].items()))


def _build(space: SongSpace) -> Kernel:
    # The largest are built first, while little else takes memory. The profile's dot product is squared.
    for name in ("tagger", "title topics"):
        space.view(name)
    profile = space.combined({name: weight**0.5 for name, weight in WEIGHTS["profile"].items()})
    dense, era, style = (space.combined(WEIGHTS[term]) for term in ("dense", "era", "style"))
    space.free_temporary_views()
    sparse = space.combined(WEIGHTS["sparse"])
    kernel, rows = Kernel(sparse, dense, era, style, profile), sample(np.arange(len(space)), 200)
    pairs = _with_wide(space, kernel).similarity(rows, rows)[np.triu_indices(len(rows), 1)]
    return replace(kernel, median_cosine=float(np.median(pairs)) if len(pairs) else 0.0)
