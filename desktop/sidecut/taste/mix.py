"""Playlists grown from seed songs: a mix around them, and a path from one to another."""

import numpy as np

from sidecut.taste import embedding, matrices, similar
from sidecut.taste.rows import sample
from sidecut.taste.songs import Doubles, Floats, Mask, Rows
from sidecut.taste.space import SongSpace
from sidecut.taste.variety import diversified

_SEEDS = 40  # at most this many liked or disliked songs are compared with the library
_DISLIKE_WEIGHT = 0.6
_PROFILE_WEIGHT = 2.0  # beside 1 each for the views and the embedding
_PATH_CANDIDATES = 250  # songs that a path considers near its start, its middle, its end, and anywhere
#: Costs on a path, where a step between unrelated songs costs 1. Tuned on five people's playlists.
_PACE, _SAME_ARTIST = 10.0, 0.3
_PATH_ROUNDS = 4


def mix(
    space: SongSpace, liked: Rows, *, profiles: Floats, disliked: Rows, allowed: Mask, length: int
) -> Rows:
    """The `liked` songs, then `allowed` ones that are like them and unlike the `disliked`, up to `length`."""
    seeds = space.without_duplicates(liked)[:length]
    if not len(seeds):
        return seeds
    scores = _seed_similarity(space, profiles, seeds)
    if len(disliked):
        scores -= _DISLIKE_WEIGHT * _seed_similarity(space, profiles, disliked)
    taken = space.duplicates_of(np.r_[liked, disliked].astype(int))
    rows = np.flatnonzero(allowed & space.known & ~taken)
    return np.concatenate([seeds, diversified(space, rows, scores[rows], count=length - len(seeds))])


def _seed_similarity(space: SongSpace, profiles: Floats, seeds: Rows) -> Floats:
    """Each song's mean plus its highest similarity to `seeds`, so that being near just one counts too."""
    seeds = sample(seeds, _SEEDS)
    points = embedding.points(space)
    similarities = similar.similarity(space, seeds) + points[seeds] @ points.T
    similarities += _PROFILE_WEIGHT * profiles[seeds] @ profiles.T
    return np.asarray(similarities.mean(axis=0) + similarities.max(axis=0))


def path(space: SongSpace, start: int, end: int, *, profiles: Floats, allowed: Mask, length: int) -> Rows:
    """Up to `length` songs from `start` to `end`, in small steps and at an even pace.

    A song's progress is how much more it is like the end than the start. The route is the cheapest chain of
    songs of rising progress, where long steps cost, and so does being ahead of or behind the song's place.
    """
    if start == end:
        return np.array([start], np.intp)
    every = embedding.blended(space, profiles)
    rows = _path_candidates(space, every, start, end, allowed, max(_PATH_CANDIDATES, length))
    lean = every[rows] @ (every[end] - every[start])
    progress = ((lean - lean[0]) / max(lean[1] - lean[0], 1e-6)).clip(0, 1)
    # Cosines change slowly near either end, so the first and last steps would be long without the angle.
    progress = (progress + np.arccos(1 - 2 * progress) / np.pi) / 2
    ranked = np.r_[0, 2 + progress[2:].argsort(kind="stable"), 1]
    rows, progress = rows[ranked], progress[ranked]
    artists = space.artists.first[rows]
    same_artist = (artists[:, None] == artists) & (artists >= 0)
    steps = matrices.dense((1 - every[rows] @ every[rows].T) ** 2 + _SAME_ARTIST * same_artist)
    steps[np.triu_indices(len(rows))] = np.inf  # to each song (down), only from those before it (across)
    off_pace = _PACE * (progress - np.linspace(0, 1, min(max(length, 2), len(rows)))[:, None]) ** 2
    for _ in range(_PATH_ROUNDS):
        route = _viterbi(steps, off_pace)
        # The chain sees only neighbours, so an artist who keeps coming back is made dearer for the next try.
        if not (again := np.tril(same_artist[np.ix_(route, route)], -1).sum(axis=1) >= 2).any():
            break
        dearer = same_artist[route[again]].any(axis=0)
        dearer[route[~again]] = False
        off_pace += _SAME_ARTIST * dearer
    return rows[route]


def _viterbi(steps: Floats, places: Doubles) -> Rows:
    """The cheapest chain from the first song to the last. `places` has each song's cost at each place."""
    totals = np.full(len(steps), np.inf, np.float32)
    totals[0] = 0
    previous = []
    for costs in places[1:]:
        ways = steps + totals
        previous.append(ways.argmin(axis=1))
        totals = matrices.dense(ways[np.arange(len(steps)), previous[-1]] + costs)
    route = [len(steps) - 1]
    for before in reversed(previous):
        route.append(before[route[-1]])
    return np.array(route[::-1], np.intp)


def _path_candidates(
    space: SongSpace, points: Floats, start: int, end: int, allowed: Mask, count: int
) -> Rows:
    """`start`, `end`, and the songs that a path between them might pass."""
    candidates = np.flatnonzero(allowed & ~space.duplicates_of(np.array([start, end])))
    candidates = np.random.default_rng(0).permutation(candidates)
    to_start, to_end = (points @ points[[start, end]].T)[candidates].T
    nearest = [np.argsort(-near)[:count] for near in (to_start, np.minimum(to_start, to_end), to_end)]
    between = space.without_duplicates(np.r_[candidates[np.concatenate(nearest)], candidates[:count]])
    return np.concatenate([[start, end], between])
