"""Kernel ridge regression from songs to playlists, with each song scored as if it had been left out.

Solving for n songs costs n³, so a large library is cut into areas of like songs, each solved by itself.
An edit then costs one area. Nothing is kept but the scores.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import lapack

from sidecut.taste import views
from sidecut.taste.rows import in_any, membership, sample
from sidecut.taste.songs import Floats, Mask, Rows
from sidecut.taste.suggest import edits
from sidecut.taste.suggest.kernel import Kernel
from sidecut.taste.suggest.method import Playlists

#: Bounds on the songs that an area learns from: by the cost of solving it, and by the number of kernel
#: values that scoring the whole library takes.
LARGEST_AREA = 3000
KERNEL_VALUES = 70_000_000
#: A song in no playlist may belong in any, so it is a weak counter-example at most. A few of them give
#: a lone playlist something to stand out from; each weighs this much of a sorted song.
BACKGROUND_WEIGHT = 0.1
_BACKGROUND_SONGS = 400
_CHUNK = 768
#: A rough answer is for an edit of a few playlists, and learns from a sample of each one's changed songs.
_QUICK_PLAYLISTS = 4
_QUICK_SONGS = 200


@dataclass(frozen=True, slots=True)
class Ridge:
    kernel: Kernel
    areas: Rows  # each song's area
    playlists: Playlists
    scores: Mapping[int, Floats]  # for each playlist, every song's score: about its chance of being a member

    def of(self, rows: Rows) -> Floats:
        """The scores of some songs, of shape (rows, playlists)."""
        columns = np.array([column[rows] for column in self.scores.values()], np.float32)
        return np.ascontiguousarray(columns.reshape(len(self.scores), len(rows)).T)


def background(songs: int) -> Rows:
    """The songs that serve as weak counter-examples for as long as they are in no playlist."""
    return sample(np.arange(songs), _BACKGROUND_SONGS)


def solve(kernel: Kernel, playlists: Playlists, previous: Ridge | None = None) -> Ridge:
    """Score every song for every playlist, solving only the areas that changed since `previous`."""
    songs = len(kernel.traits)
    is_sorted = in_any(playlists.values(), songs)
    limit = min(LARGEST_AREA, KERNEL_VALUES // max(songs, 1))
    if previous and np.bincount(previous.areas[is_sorted]).max(initial=0) <= 1.25 * limit:
        areas = previous.areas
        scores = np.array([*_inherited(previous, playlists).values()], np.float32).reshape(
            len(playlists), songs
        )
        dropped = [members for key, members in previous.playlists.items() if key not in playlists]
        changed = [*edits.changes(previous.playlists, playlists).values(), *dropped]
        stale = np.unique(areas[in_any(changed, songs)])
    else:
        areas = _divide(kernel, is_sorted, limit)
        scores = np.zeros((len(playlists), songs), np.float32)
        stale = np.unique(areas)
    weights = is_sorted.astype(np.float32)
    weights[background(songs)] = np.maximum(weights[background(songs)], BACKGROUND_WEIGHT)
    labels = membership(playlists.values(), songs).T.tocsr()
    for area in stale:
        rows = np.flatnonzero(areas == area)
        scores[:, rows] = _solve_area(kernel, rows, views.dense(labels[rows]), weights[rows]).T
    return Ridge(kernel, areas, playlists, dict(zip(playlists, scores, strict=True)))


def nudge(solved: Ridge, playlists: Playlists) -> Ridge | None:
    """Follow an edit roughly, by one block Gauss-Seidel step on the changed songs. None if it is large."""
    changes = edits.changes(solved.playlists, playlists)
    if len(changes) > _QUICK_PLAYLISTS:
        return None
    kernel, scores = solved.kernel, _inherited(solved, playlists)
    for playlist_id, changed in changes.items():
        rows = sample(changed, _QUICK_SONGS)
        shifts = np.where(np.isin(rows, playlists[playlist_id]), 1, -1)
        step = np.linalg.solve(kernel.between(rows, rows) + np.eye(len(rows)), shifts).astype(np.float32)
        moves = kernel.combined(rows, step)
        moves[changed] = 0  # a song is no evidence for itself
        scores[playlist_id] = scores[playlist_id] + moves
    return replace(solved, playlists=playlists, scores=scores)


def _inherited(solved: Ridge, playlists: Playlists) -> dict[int, Floats]:
    nothing = np.zeros(len(solved.areas), np.float32)
    return {playlist_id: solved.scores.get(playlist_id, nothing) for playlist_id in playlists}


def _divide(kernel: Kernel, is_sorted: Mask, limit: int) -> Rows:
    """Number areas of at most `limit` sorted songs, by cutting across the widest direction."""
    areas = np.zeros(len(is_sorted), np.intp)
    pending = [np.arange(len(is_sorted))]
    while pending:
        rows = pending.pop()
        known = rows[is_sorted[rows]]
        if (parts := -(-len(known) // limit)) > 1:
            points = kernel.profile[sample(known, 2000)]
            widest = np.linalg.eigh(np.cov(points.T))[1][:, -1].astype(np.float32)
            rows = rows[np.argsort(kernel.profile[rows] @ widest, kind="stable")]
            cut = np.flatnonzero(is_sorted[rows])[len(known) * (parts // 2) // parts]
            areas[rows[cut:]] = areas.max() + 1
            pending += [rows[:cut], rows[cut:]]
    return areas


def _solve_area(kernel: Kernel, rows: Rows, labels: Floats, weights: Floats) -> Floats:
    """Scores of shape (rows, playlists). Leave-one-out is closed form: Rasmussen and Williams, eq. 5.12."""
    scores = np.zeros_like(labels)
    if not labels.any():
        return scores
    taught, others = np.flatnonzero(weights), np.flatnonzero(weights == 0)
    gram = np.empty((len(taught), len(taught)), np.float32)
    for start in range(0, len(taught), _CHUNK):  # LAPACK reads one triangle
        stop = start + _CHUNK
        gram[start:stop, :stop] = kernel.between(rows[taught[start:stop]], rows[taught[:stop]])
    gram[np.diag_indices_from(gram)] += 1 / weights[taught]
    root = lapack.strtri(lapack.spotrf(gram.T, overwrite_a=True)[0], overwrite_c=True)[0]
    duals = root @ (root.T @ labels[taught])
    scores[taught] = labels[taught] - duals / views.squared_norms(root)[:, None]
    for start in range(0, len(others), _CHUNK):
        chunk = others[start : start + _CHUNK]
        scores[chunk] = kernel.between(rows[chunk], rows[taught]) @ duals
    return scores
