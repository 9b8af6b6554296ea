"""Playlists grown from seed songs: a mix around them, and a path from one to another."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import dijkstra

from sidecut.taste import embedding
from sidecut.taste.rows import sample
from sidecut.taste.songs import Floats, Rows
from sidecut.taste.space import SongSpace

_SEEDS = 40  # at most this many liked or disliked songs are compared with the library
_AVERSION = 0.6
#: What a song gives up for each song already taken from its artist, and again from its album, as a share
#: of the range of the scores.
_REPEAT = 0.12
_SHORTLIST = 2000
_WAYSIDE = 400  # songs that a path considers near its start, its middle, its end, and anywhere


def mix(space: SongSpace, liked: Rows, *, disliked: Rows, allowed: NDArray[np.bool_], length: int) -> Rows:
    """The `liked` songs, then `allowed` ones that are like them and unlike the `disliked`, up to `length`."""
    seeds = space.without_duplicates(liked)[:length]
    if not len(seeds):
        return seeds
    scores = _closeness(space, seeds)
    if len(disliked):
        scores -= _AVERSION * _closeness(space, disliked)
    allowed = allowed & space.known
    free = np.flatnonzero(
        allowed & ~np.isin(space.duplicate_groups, space.duplicate_groups[np.r_[liked, disliked].astype(int)])
    )
    return np.concatenate([seeds, varied(space, free, scores[free], count=length - len(seeds))])


def _closeness(space: SongSpace, seeds: Rows) -> Floats:
    """Between being like all of `seeds` and being like any one of them."""
    seeds = sample(seeds, _SEEDS)
    points = embedding.points(space)
    alike = space.similarity(seeds) + points[seeds] @ points.T
    return np.asarray(alike.mean(axis=0) + alike.max(axis=0))


def varied(space: SongSpace, rows: Rows, scores: Floats, *, count: int) -> Rows:
    """The `count` best of `rows`, where each song taken makes its artist and album a little less welcome.

    Unlike the quotas on suggestions, this always fills the list, even from a library of one artist.
    """
    places = np.argsort(-scores, kind="stable")
    places = places[space.first_occurrences(rows[places])][: max(_SHORTLIST, count)]
    ranked, worth = rows[places], scores[places].astype(float)
    groups = [bag.firsts[ranked] for bag in (space.artists, space.albums)]
    cost = _REPEAT * (np.ptp(scores) if len(scores) else 0) + 1e-6
    chosen = []
    for _ in range(min(count, len(ranked))):
        chosen.append(best := worth.argmax())
        worth[best] = -np.inf
        for group in groups:
            worth -= cost * ((group == group[best]) & (group >= 0))
    return ranked[np.array(chosen, np.intp)]


def path(space: SongSpace, start: int, end: int, *, allowed: NDArray[np.bool_], length: int) -> Rows:
    """Up to `length` songs from `start` to `end`, in steps that are as small and even as may be.

    The route is the shortest by a high power of distance, so that many short steps beat one leap. Songs
    are then taken out where they are missed least, or put in where they help most.
    """
    if start == end:
        return np.array([start], np.intp)
    rows = _wayside(space, start, end, allowed, max(_WAYSIDE, length))
    points = embedding.points(space)[rows]
    artists = space.artists.firsts[rows]
    again = (artists[:, None] == artists) & (artists >= 0)
    # The price of a step, however small, keeps a route from dawdling among songs that are all but the same.
    costs = (np.sqrt((2 - 2 * points @ points.T).clip(0)) + 0.1 + 0.4 * again) ** 6
    towards_end = dijkstra(costs, indices=1, return_predecessors=True)[1]
    route = [0]
    while route[-1] != 1:
        route.append(int(towards_end[route[-1]]))
    while len(route) > max(length, 2):
        steps = costs[route[:-1], route[1:]]
        del route[1 + int((costs[route[:-2], route[2:]] - steps[:-1] - steps[1:]).argmin())]
    while len(route) < min(length, len(rows)):
        detours = costs[route[:-1]] + costs[route[1:]] - costs[route[:-1], route[1:]][:, None]
        detours += 0.1 * again[route].sum(axis=0)
        detours[:, route] = np.inf
        gap, song = divmod(int(detours.argmin()), len(rows))
        route.insert(gap + 1, song)
    return rows[route]


def _wayside(space: SongSpace, start: int, end: int, allowed: NDArray[np.bool_], count: int) -> Rows:
    """`start`, `end`, and the songs that a path between them might pass."""
    points = embedding.points(space)
    free = np.flatnonzero(allowed & ~np.isin(space.duplicate_groups, space.duplicate_groups[[start, end]]))
    free = np.random.default_rng(0).permutation(free)
    to_start, to_end = (points @ points[[start, end]].T)[free].T
    nearest = [np.argsort(-near)[:count] for near in (to_start, np.minimum(to_start, to_end), to_end)]
    between = space.without_duplicates(np.r_[free[np.concatenate(nearest)], free[: 2 * count]])
    return np.concatenate([[start, end], between])
