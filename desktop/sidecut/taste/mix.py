"""Playlists grown from seed songs: a mix around them, and a path from one to another."""

import numpy as np
from scipy.sparse.csgraph import dijkstra

from sidecut.taste import embedding, similar
from sidecut.taste.rows import sample
from sidecut.taste.songs import Floats, Mask, Rows
from sidecut.taste.space import SongSpace

_SEEDS = 40  # at most this many liked or disliked songs are compared with the library
_DISLIKE_WEIGHT = 0.6
#: Subtracted for each song already taken from the same artist, and for each from the same album, as a
#: share of the range of the scores.
_REPEAT_PENALTY = 0.12
_SHORTLIST = 2000
_PATH_CANDIDATES = 400  # songs that a path considers near its start, its middle, its end, and anywhere


def mix(space: SongSpace, liked: Rows, *, disliked: Rows, allowed: Mask, length: int) -> Rows:
    """The `liked` songs, then `allowed` ones that are like them and unlike the `disliked`, up to `length`."""
    seeds = space.without_duplicates(liked)[:length]
    if not len(seeds):
        return seeds
    scores = _seed_similarity(space, seeds)
    if len(disliked):
        scores -= _DISLIKE_WEIGHT * _seed_similarity(space, disliked)
    taken = space.duplicates_of(np.r_[liked, disliked].astype(int))
    rows = np.flatnonzero(allowed & space.known & ~taken)
    return np.concatenate([seeds, diversified(space, rows, scores[rows], count=length - len(seeds))])


def _seed_similarity(space: SongSpace, seeds: Rows) -> Floats:
    """Each song's mean plus its highest similarity to `seeds`, so that being near just one counts too."""
    seeds = sample(seeds, _SEEDS)
    points = embedding.points(space)
    similarities = similar.similarity(space, seeds) + points[seeds] @ points.T
    return np.asarray(similarities.mean(axis=0) + similarities.max(axis=0))


def diversified(space: SongSpace, rows: Rows, scores: Floats, *, count: int) -> Rows:
    """The `count` best of `rows`, chosen greedily. Each song taken lowers the others of its artist and album.

    Unlike the quotas on suggestions, this always fills the list, even from a library of one artist.
    """
    places = np.argsort(-scores, kind="stable")
    places = places[space.first_occurrences(rows[places])][: max(_SHORTLIST, count)]
    ranked, remaining = rows[places], scores[places].astype(float)
    groups = [bag.first[ranked] for bag in (space.artists, space.albums)]
    cost = _REPEAT_PENALTY * (np.ptp(scores) if len(scores) else 0) + 1e-6
    chosen = []
    for _ in range(min(count, len(ranked))):
        chosen.append(best := remaining.argmax())
        remaining[best] = -np.inf
        for group in groups:
            remaining -= cost * ((group == group[best]) & (group >= 0))
    return ranked[np.array(chosen, np.intp)]


def path(space: SongSpace, start: int, end: int, *, allowed: Mask, length: int) -> Rows:
    """Up to `length` songs from `start` to `end`, in steps that are as small and even as may be.

    The route is the shortest by a high power of distance, so that many short steps beat one leap. Songs
    are then taken out where they are missed least, or put in where they help most.
    """
    if start == end:
        return np.array([start], np.intp)
    rows = _path_candidates(space, start, end, allowed, max(_PATH_CANDIDATES, length))
    points = embedding.points(space)[rows]
    artists = space.artists.first[rows]
    same_artist = (artists[:, None] == artists) & (artists >= 0)
    # The fixed cost of a step keeps a route from wasting songs that are all but the same.
    costs = (np.sqrt((2 - 2 * points @ points.T).clip(0)) + 0.1 + 0.4 * same_artist) ** 6
    towards_end = dijkstra(costs, indices=1, return_predecessors=True)[1]
    route = [0]
    while route[-1] != 1:
        route.append(int(towards_end[route[-1]]))
    while len(route) > max(length, 2):
        steps = costs[route[:-1], route[1:]]
        del route[1 + int((costs[route[:-2], route[2:]] - steps[:-1] - steps[1:]).argmin())]
    while len(route) < min(length, len(rows)):
        detours = costs[route[:-1]] + costs[route[1:]] - costs[route[:-1], route[1:]][:, None]
        detours += 0.1 * same_artist[route].sum(axis=0)
        detours[:, route] = np.inf
        gap, song = divmod(int(detours.argmin()), len(rows))
        route.insert(gap + 1, song)
    return rows[route]


def _path_candidates(space: SongSpace, start: int, end: int, allowed: Mask, count: int) -> Rows:
    """`start`, `end`, and the songs that a path between them might pass."""
    points = embedding.points(space)
    candidates = np.flatnonzero(allowed & ~space.duplicates_of(np.array([start, end])))
    candidates = np.random.default_rng(0).permutation(candidates)
    to_start, to_end = (points @ points[[start, end]].T)[candidates].T
    nearest = [np.argsort(-near)[:count] for near in (to_start, np.minimum(to_start, to_end), to_end)]
    between = space.without_duplicates(np.r_[candidates[np.concatenate(nearest)], candidates[: 2 * count]])
    return np.concatenate([[start, end], between])
