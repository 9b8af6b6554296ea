"""Ways of looking at songs. A view has one unit row a song, or a zero row where it knows nothing."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from sidecut.taste.songs import DESCRIPTORS, Floats, Rows

#: A float32 matrix, either a NumPy array or a SciPy CSR array.
Matrix: TypeAlias = Any
Key = TypeVar("Key", bound=Hashable)

#: A row whose squared length is below this is rounding error.
_TINY = 1e-9
#: Pooled sparse rows drop smaller values, or a composer with a thousand albums would make them dense.
_FAINT = 0.08
#: Leading directions are found from an even sample of this many songs or so.
_SAMPLE = 6000


@dataclass(frozen=True, slots=True)
class Bag:
    """A sparse view whose columns have names, such as one column a term."""

    matrix: Matrix
    names: list[str]
    firsts: Rows  # the column of each song's first token, such as its lead artist, or -1


def dense(matrix: Matrix) -> Floats:
    return np.asarray(matrix.toarray() if sparse.issparse(matrix) else matrix, dtype=np.float32)


def squared_norms(matrix: Matrix) -> Floats:
    if sparse.issparse(matrix):
        return np.asarray(matrix.power(2).sum(axis=1), dtype=np.float32)
    return np.asarray(np.einsum("ij,ij->i", matrix, matrix), dtype=np.float32)


def scale_rows(matrix: Matrix, factors: NDArray[np.floating[Any]]) -> Matrix:
    factors = factors.astype(np.float32)
    return sparse.diags_array(factors) @ matrix if sparse.issparse(matrix) else matrix * factors[:, None]


def unit_rows(matrix: Matrix) -> Matrix:
    squares = squared_norms(matrix)
    return scale_rows(matrix, (squares > _TINY) / np.sqrt(np.maximum(squares, _TINY)))


def bag(values: Sequence[Key], tokens: Callable[[Key], Iterable[str]], *, rarity: float = 0.0) -> Bag:
    """One column for each token of the songs' `values`, weighted by inverse frequency to the power `rarity`.

    `tokens` runs once for each distinct value, since a whole album usually shares one.
    """
    distinct: dict[Key, int] = {}
    value_of_song = np.array([distinct.setdefault(value, len(distinct)) for value in values], np.intp)
    column: dict[str, int] = {}
    found = [{column.setdefault(token, len(column)): None for token in tokens(value)} for value in distinct]
    columns = np.fromiter(chain.from_iterable(found), np.int32)
    ends = np.cumsum([0, *map(len, found)], dtype=np.int32)
    shape = (len(distinct), len(column))
    matrix = sparse.csr_array((np.ones(len(columns), np.float32), columns, ends), shape)[value_of_song]
    songs_with = np.bincount(matrix.indices, minlength=len(column))
    matrix.data *= np.log1p(len(values) / songs_with[matrix.indices]) ** rarity
    firsts = np.array([next(iter(its), -1) for its in found], np.intp)
    return Bag(unit_rows(matrix), list(column), firsts[value_of_song])


def soft_bins(values: NDArray[np.floating[Any]], *, overlap: int) -> Matrix:
    """Rows whose dot product falls linearly from 1 to 0 as `values` get `overlap` apart. NaN gives zero."""
    known = np.flatnonzero(np.isfinite(values))
    place = values[known] - values[known].min(initial=np.inf)
    first = np.floor(place).astype(np.int32)
    weights = np.ones((len(known), overlap + 1), np.float32)
    weights[:, -1] = place - first
    weights[:, 0] -= weights[:, -1]
    columns = first[:, None] + np.arange(overlap + 1, dtype=np.int32)
    cells = (np.repeat(known, overlap + 1).astype(np.int32), columns.ravel())
    shape = (len(values), int(columns.max(initial=-1)) + 1)
    return unit_rows(sparse.csr_array((weights.ravel(), cells), shape))


def crossed(left: Matrix, right: Matrix) -> Matrix:
    """The sparse view whose dot products are those of `left` times those of `right`."""
    row_of_cell = np.repeat(np.arange(left.shape[0]), np.diff(left.indptr))
    pairs = scale_rows(right[row_of_cell], left.data)
    left_columns = np.repeat(left.indices.astype(np.int64), np.diff(pairs.indptr))
    used, columns = np.unique(left_columns * right.shape[1] + pairs.indices, return_inverse=True)
    cells = (pairs.data, columns.astype(np.int32), pairs.indptr[left.indptr])
    return sparse.csr_array(cells, (left.shape[0], len(used)))


def side_by_side(parts: Iterable[tuple[float, Matrix]]) -> Matrix:
    """The matrix whose dot products are the weighted sum of those of the views. Sparse if any of them is."""
    scaled = [view * np.float32(weight**0.5) for weight, view in parts]
    if any(map(sparse.issparse, scaled)):
        return sparse.hstack([sparse.csr_array(view) for view in scaled], format="csr")
    return np.hstack(scaled)


def pooled(view: Matrix, groups: Matrix) -> Matrix:
    """Each song as the sum of the songs in its `groups`, such as all by its artists; in none, as itself."""
    alone = squared_norms(groups) == 0
    sums = unit_rows(groups.T.tocsr() @ view)
    if sparse.issparse(sums):
        sums.data[sums.data < _FAINT] = 0
        sums.eliminate_zeros()
    return unit_rows(groups @ sums + scale_rows(view, alone.astype(np.float32)))


def centred(view: Floats) -> Floats:
    """A dense view without what all its songs have in common."""
    known = view.any(axis=1, keepdims=True)
    mean = dense(view.sum(axis=0, dtype=float) / max(int(known.sum()), 1))
    return dense(unit_rows((view - mean) * known))


def leading(view: Matrix, dimensions: int) -> Floats:
    """`view` along its strongest directions, by the randomised SVD of Halko, Martinsson and Tropp (2011).

    Columns that occur together merge, so that "bebop" comes near "hard bop". The rows are not unit.
    """
    if view.shape[1] <= dimensions:
        return dense(view)
    known = np.flatnonzero(squared_norms(view))
    sample = view[known[:: 1 + len(known) // _SAMPLE]]
    basis = np.random.default_rng(0).standard_normal((sample.shape[0], dimensions + 16), np.float32)
    for _ in range(4):
        basis = np.linalg.qr(sample @ (sample.T @ basis))[0]
    directions = sample.T @ basis
    energies, rotation = np.linalg.eigh((directions.T @ directions).astype(float))
    kept = np.flatnonzero(energies > 1e-5 * energies.max(initial=0))[-dimensions:]
    return dense(view @ (directions @ (rotation[:, kept] / np.sqrt(energies[kept])).astype(np.float32)))


def standard_scores(descriptors: Floats) -> Floats:
    """Each descriptor in standard deviations from the library's mean, within ±3. Unknown is 0, as is key."""
    known = np.isfinite(descriptors)
    known[:, DESCRIPTORS.index("key") : DESCRIPTORS.index("key") + 1] = False
    count = np.maximum(known.sum(axis=0), 1)
    offsets = np.where(known, descriptors - descriptors.sum(axis=0, where=known, dtype=float) / count, 0)
    spread = np.sqrt((offsets**2).sum(axis=0) / count)
    return np.asarray(np.clip(offsets / np.maximum(spread, 1e-6), -3, 3), dtype=np.float32)
