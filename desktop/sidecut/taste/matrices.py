"""Operations on feature matrices, dense or sparse, that have one row for each song."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse

from sidecut.taste.songs import Doubles, Floats, Rows

#: A float32 matrix, either a NumPy array or a SciPy CSR array.
Matrix: TypeAlias = Any
Key = TypeVar("Key", bound=Hashable)

#: A row whose squared length is below this is rounding error.
_TINY = 1e-9
#: Pooled sparse rows drop smaller values, or a composer with a thousand albums would make them dense.
_SMALLEST_POOLED = 0.08
#: Singular vectors are found from an even sample of at most this many songs.
_SVD_SAMPLE = 6000


@dataclass(frozen=True, slots=True)
class Bag:
    """A bag of words: sparse unit rows, with a column for each token."""

    matrix: Matrix
    first: Rows  # the column of each song's first token, such as its lead artist, or -1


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


def bag(values: Sequence[Key], tokens: Callable[[Key], Iterable[str]], *, idf: bool = False) -> Bag:
    """The tokens of each song's value, weighted by inverse document frequency if `idf`.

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
    if idf:
        matrix.data *= np.log1p(len(values) / np.bincount(matrix.indices)[matrix.indices])
    firsts = np.array([next(iter(its), -1) for its in found], np.intp)
    return Bag(unit_rows(matrix), firsts[value_of_song])


def soft_bins(values: NDArray[np.floating[Any]], *, overlap: int) -> Matrix:
    """Sparse unit rows whose dot product falls from 1 to 0 as `values` get `overlap` apart. NaN gives 0."""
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


def feature_cross(left: Matrix, right: Matrix) -> Matrix:
    """The row-wise Kronecker product of two sparse matrices. Its dot products are the products of theirs."""
    row_of_cell = np.repeat(np.arange(left.shape[0]), np.diff(left.indptr))
    pairs = scale_rows(right[row_of_cell], left.data)
    left_columns = np.repeat(left.indices.astype(np.int64), np.diff(pairs.indptr))
    used, columns = np.unique(left_columns * right.shape[1] + pairs.indices, return_inverse=True)
    cells = (pairs.data, columns.astype(np.int32), pairs.indptr[left.indptr])
    return sparse.csr_array(cells, (left.shape[0], len(used)))


def weighted_hstack(parts: Iterable[tuple[float, Matrix]]) -> Matrix:
    """The matrix whose dot products are the weighted sum of those of the parts. Sparse if any of them is."""
    scaled = [matrix * np.float32(weight**0.5) for weight, matrix in parts]
    if any(map(sparse.issparse, scaled)):
        return sparse.hstack([sparse.csr_array(matrix) for matrix in scaled], format="csr")
    return np.hstack(scaled)


def pooled(matrix: Matrix, groups: Matrix) -> Matrix:
    """Mean pooling: each row becomes the mean direction of its groups, such as all songs by its artists.

    `groups` is sparse, of shape (songs, groups). A song in no group keeps its own row.
    """
    alone = squared_norms(groups) == 0
    sums = unit_rows(groups.T.tocsr() @ matrix)
    if sparse.issparse(sums):
        sums.data[sums.data < _SMALLEST_POOLED] = 0
        sums.eliminate_zeros()
    return unit_rows(groups @ sums + scale_rows(matrix, alone.astype(np.float32)))


def centred(matrix: Floats) -> Floats:
    """Unit rows after the mean of the non-zero rows is subtracted. Zero rows stay zero."""
    known = matrix.any(axis=1, keepdims=True)
    mean = dense(matrix.sum(axis=0, dtype=float) / max(int(known.sum()), 1))
    return dense(unit_rows((matrix - mean) * known))


def whitened(matrix: Floats) -> Floats:
    """`centred`, with the directions of more than typical variance shrunk, so that no few of them decide."""
    rows = centred(matrix)
    if not rows.any():
        return rows
    variances, directions = np.linalg.eigh((rows.T @ rows).astype(float))
    # A few rows span as many directions as there are rows, and would all end up equally far apart.
    typical = variances.sum() / min(len(variances), np.count_nonzero(squared_norms(rows)) // 3 + 1)
    return dense(unit_rows(rows @ dense(directions / np.sqrt(variances / typical + 1))))


def truncated_svd(matrix: Matrix, dimensions: int) -> Floats:
    """`matrix` projected on at most `dimensions` singular vectors (Halko, Martinsson and Tropp, 2011).

    Columns that occur together merge, so that "bebop" comes near "hard bop". The rows are not unit.
    scikit-learn's `randomized_svd` keeps no more of the variance (within 0.001 on real terms), and its
    import would add about 35 MB and a wait to the first suggestions.
    """
    if matrix.shape[1] <= dimensions:
        return dense(matrix)
    known = np.flatnonzero(squared_norms(matrix))
    sample = matrix[known[:: 1 + len(known) // _SVD_SAMPLE]]
    basis = np.random.default_rng(0).standard_normal((sample.shape[0], dimensions + 16), np.float32)
    for _ in range(4):
        basis = linalg.qr(sample @ (sample.T @ basis), mode="economic", check_finite=False)[0]
    directions = sample.T @ basis
    energies, rotation = np.linalg.eigh((directions.T @ directions).astype(float))
    kept = np.flatnonzero(energies > 1e-5 * energies.max(initial=0))[-dimensions:]
    return dense(matrix @ (directions @ (rotation[:, kept] / np.sqrt(energies[kept])).astype(np.float32)))


def standard_scores(values: NDArray[np.floating[Any]], *, limit: float) -> Doubles:
    """Each column as z-scores within ±`limit`; 0 where a value is NaN or the column does not vary."""
    known = np.isfinite(values)
    count = np.maximum(known.sum(axis=0), 1)
    offsets = np.where(known, values - values.sum(axis=0, where=known, dtype=float) / count, 0)
    spread = np.sqrt((offsets**2).sum(axis=0) / count)
    return np.asarray(np.clip(offsets / np.where(spread > 1e-6, spread, np.inf), -limit, limit))
