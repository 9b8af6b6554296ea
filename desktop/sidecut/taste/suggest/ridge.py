"""Kernel ridge regression from songs to playlists, with leave-one-out scores for the training songs.

Solving for n songs costs n³, so a large library is cut into partitions of similar artists, each solved by
itself. An edit then costs one partition. Only the scores are kept.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import lapack

from sidecut.taste import matrices
from sidecut.taste.rows import in_any, membership, sample
from sidecut.taste.songs import Floats, Mask, Rows
from sidecut.taste.suggest import edits
from sidecut.taste.suggest.kernel import Kernel
from sidecut.taste.suggest.method import Playlists
from sidecut.taste.threads import in_threads

#: Bounds on the sorted songs in a partition: by the cost of solving it, and by the number of kernel values
#: that scoring the whole library takes.
LARGEST_PARTITION = 3000
KERNEL_VALUES = 70_000_000
#: A song in no playlist may belong in any, so it is a weak negative example at most. A few of them give
#: a lone playlist something to stand out from; each weighs this much of a sorted song.
BACKGROUND_WEIGHT = 0.1
_BACKGROUND_SONGS = 400
_CHUNK = 768
#: An approximate update takes an edit of this many playlists, and this many changed songs of each.
_APPROXIMATE_PLAYLISTS = 4
_APPROXIMATE_SONGS = 200


@dataclass(frozen=True, slots=True)
class Ridge:
    kernel: Kernel
    partitions: Rows  # each song's partition
    playlists: Playlists
    scores: Mapping[int, Floats]  # by playlist id, each song's score: roughly its probability of membership

    def of(self, rows: Rows) -> Floats:
        """The scores of some songs, of shape (rows, playlists)."""
        columns = np.array([column[rows] for column in self.scores.values()], np.float32)
        return np.ascontiguousarray(columns.reshape(len(self.scores), len(rows)).T)


def background(songs: int) -> Rows:
    """The songs that serve as weak negative examples for as long as they are in no playlist."""
    return sample(np.arange(songs), _BACKGROUND_SONGS)


def solve(kernel: Kernel, playlists: Playlists, previous: Ridge | None = None) -> Ridge:
    """Score every song for every playlist, solving only the partitions that changed since `previous`."""
    songs = len(kernel.dense)
    is_sorted = in_any(playlists.values(), songs)
    limit = min(LARGEST_PARTITION, KERNEL_VALUES // max(songs, 1))
    if previous and np.bincount(previous.partitions[is_sorted]).max(initial=0) <= 1.25 * limit:
        partitions = previous.partitions
        scores = _inherited(previous, playlists)
        dropped = [members for key, members in previous.playlists.items() if key not in playlists]
        changed = [*edits.changes(previous.playlists, playlists).values(), *dropped]
        stale = np.unique(partitions[in_any(changed, songs)])
    else:
        partitions = _partition(kernel, is_sorted, limit)
        scores = dict.fromkeys(playlists, np.zeros(songs, np.float32))
        stale = np.unique(partitions)
    weights = is_sorted.astype(np.float32)
    weights[background(songs)] = np.maximum(weights[background(songs)], BACKGROUND_WEIGHT)
    labels = membership(playlists.values(), songs).T.tocsr()
    ids, copied = list(playlists), set()

    def solved(partition: int) -> tuple[Rows, dict[int, Floats]]:
        rows = np.flatnonzero(partitions == partition)
        present = np.unique(labels[rows].indices)
        found = _solve_partition(kernel, rows, matrices.dense(labels[rows][:, present]), weights[rows])
        return rows, dict(zip((ids[index] for index in present), found.T, strict=True))

    for rows, columns in in_threads(solved, stale):
        # A playlist with no song in this partition scores 0 in it.
        left = (key for key in ids if previous and key not in columns and scores[key][rows].any())
        for key in [*columns, *left]:
            if key not in copied:
                scores[key] = scores[key].copy()
                copied.add(key)
            scores[key][rows] = columns.get(key, 0)
    return Ridge(kernel, partitions, playlists, scores)


def approximate_update(solved: Ridge, playlists: Playlists) -> Ridge | None:
    """One block Gauss-Seidel step on the songs that an edit changed, or None if the edit is too large."""
    changes = edits.changes(solved.playlists, playlists)
    if len(changes) > _APPROXIMATE_PLAYLISTS:
        return None
    kernel, scores = solved.kernel, _inherited(solved, playlists)
    for playlist_id, changed in changes.items():
        rows = sample(changed, _APPROXIMATE_SONGS)
        shifts = np.where(np.isin(rows, playlists[playlist_id]), 1, -1)
        step = np.linalg.solve(kernel.between(rows, rows) + np.eye(len(rows)), shifts).astype(np.float32)
        moves = kernel.linear_product(rows, step)
        moves[changed] = 0  # a song is no evidence for itself
        scores[playlist_id] = scores[playlist_id] + moves
    return replace(solved, playlists=playlists, scores=scores)


def _inherited(solved: Ridge, playlists: Playlists) -> dict[int, Floats]:
    nothing = np.zeros(len(solved.partitions), np.float32)
    return {playlist_id: solved.scores.get(playlist_id, nothing) for playlist_id in playlists}


def _partition(kernel: Kernel, is_sorted: Mask, limit: int) -> Rows:
    """Each song's partition of at most `limit` sorted songs, by bisecting along the first principal axis."""
    partitions = np.zeros(len(is_sorted), np.intp)
    pending = [np.arange(len(is_sorted))]
    while pending:
        rows = pending.pop()
        known = rows[is_sorted[rows]]
        if (parts := -(-len(known) // limit)) > 1:
            points = kernel.profile[sample(known, 2000)]
            widest = np.linalg.eigh(np.cov(points.T))[1][:, -1].astype(np.float32)
            rows = rows[np.argsort(kernel.profile[rows] @ widest, kind="stable")]
            cut = np.flatnonzero(is_sorted[rows])[len(known) * (parts // 2) // parts]
            partitions[rows[cut:]] = partitions.max() + 1
            pending += [rows[:cut], rows[cut:]]
    return partitions


def _solve_partition(kernel: Kernel, rows: Rows, labels: Floats, weights: Floats) -> Floats:
    """Scores of shape (rows, playlists). Leave-one-out is closed form: Rasmussen and Williams, eq. 5.12."""
    scores = np.zeros_like(labels)
    if not labels.any():
        return scores
    training, others = np.flatnonzero(weights), np.flatnonzero(weights == 0)
    gram = np.empty((len(training), len(training)), np.float32)
    for start in range(0, len(training), _CHUNK):  # LAPACK reads one triangle
        stop = start + _CHUNK
        gram[start:stop, :stop] = kernel.between(rows[training[start:stop]], rows[training[:stop]])
    gram[np.diag_indices_from(gram)] += 1 / weights[training]
    root = lapack.strtri(lapack.spotrf(gram.T, overwrite_a=True)[0], overwrite_c=True)[0]
    duals = root @ (root.T @ labels[training])
    scores[training] = labels[training] - duals / matrices.squared_norms(root)[:, None]
    scores[others] = kernel.product(rows[others], rows[training], duals)
    return scores
