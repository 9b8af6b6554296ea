"""Ordering a playlist so that each song flows into the next: an open travelling-salesman problem.

The cost of a transition is its roughness, from 0 to 1.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from sidecut.phrases import counted
from sidecut.taste import matrices, similar
from sidecut.taste.songs import DESCRIPTORS, Floats, Mask, Rows
from sidecut.taste.space import SongSpace

_BLOCK = 1000  # a longer playlist is arranged in stretches of at most this many songs
_SWEEPS = 6
_LONGEST_MOVE = 3  # songs
_MIN_GAIN = 1e-4  # a smaller gain in roughness is rounding

#: The changes that count as fully rough: in dB, as a ratio of tempos in octaves, and in fifths.
_LOUDNESS_JUMP, _TEMPO_JUMP, _KEY_JUMP = 20.0, 0.3, 4.0
_WEIGHTS = {"loudness": 0.2, "tempo": 0.25, "key": 0.15, "likeness": 0.4}
#: What a change counts for when it is unknown, so that unanalysed songs are not the smoothest of all.
_UNKNOWN = 0.5
#: The cost of the same artist one, two and three songs later. The first outweighs any change of sound.
_REPEAT_COSTS = (0.5, 0.15, 0.05)


@dataclass(frozen=True, slots=True)
class Ordering:
    order: Rows  # indices into the playlist
    before: Floats  # the roughness of each transition, from 0 to 1
    after: Floats
    summary: str = "This order is already as smooth as Sidecut can make it."


def order(space: SongSpace, rows: Rows) -> Ordering:
    """The smoothest order found for `rows`, which may repeat. It is never rougher than the given one."""
    given = np.arange(len(rows))
    if len(rows) < 2:
        return Ordering(given, np.zeros(0, np.float32), np.zeros(0, np.float32))
    blocks = np.array_split(given, -(-len(rows) // _BLOCK))
    found = np.concatenate([block[_short_path(_Costs.of(space, rows[block]))] for block in blocks])
    before, after = _transitions(space, rows), _transitions(space, rows[found])
    if after.sum() >= before.sum():
        return Ordering(given, before, before)
    return Ordering(found, before, after, _summary(space, rows, rows[found]))


def _summary(space: SongSpace, before: Rows, after: Rows) -> str:
    """Each kind of jump by itself, and only those that are known for most transitions."""
    (old, old_repeats), (new, new_repeats) = _jumps(space, before), _jumps(space, after)
    label = {"likeness": "sound and style" if space.analysed[after].mean() >= 0.5 else "style (by the tags)"}
    changes = {label.get(kind, kind): new[kind] / old[kind] - 1 for kind in new if old.get(kind)}
    sentences = []
    for sign, word in ((-1, "smaller"), (1, "larger")):
        if listed := [f"{abs(by):.0%} {word} in {kind}" for kind, by in changes.items() if sign * by >= 0.01]:
            sentences.append(f"Jumps are {', '.join(listed)}.")
    if old_repeats != new_repeats:
        sentences.append(f"An artist follows itself {counted(new_repeats, 'time')}, not {old_repeats}.")
    if unknown := [kind for kind in ("loudness", "tempo", "key") if kind not in new]:
        sentences.append(f"Not known for most of these songs: {', '.join(unknown)}.")
    return " ".join(sentences) or "The new order is only slightly smoother."


def _jumps(space: SongSpace, rows: Rows, stretch: int = 200) -> tuple[dict[str, float], int]:
    """The mean of each kind of change that is mostly known, and how often an artist follows itself."""
    parts = [
        [change.diagonal(1).copy() for change in _changes(space, rows[start : start + stretch + 1]).values()]
        for start in range(0, len(rows) - 1, stretch)
    ]
    steps = dict(zip(_WEIGHTS, np.hstack(parts), strict=True))
    steps["likeness"][~(space.known[rows[:-1]] & space.known[rows[1:]])] = np.nan
    means = {kind: float(np.nanmean(each)) for kind, each in steps.items() if np.isfinite(each).mean() >= 0.5}
    artists = space.artists.matrix
    return means, int(((artists[rows[:-1]] * artists[rows[1:]]).sum(axis=1) > 0).sum())


@dataclass(frozen=True, slots=True)
class _Costs:
    """Square arrays over the songs and a dummy stop of no cost, which stands at both ends of a tour."""

    steps: Floats  # from each song (down) to each song (across)
    same_artist: Mask  # whether two songs share an artist, or are duplicates

    @classmethod
    def of(cls, space: SongSpace, rows: Rows) -> Self:
        artists, groups = space.artists.matrix[rows], space.duplicate_groups[rows]
        same_artist = (matrices.dense(artists @ artists.T) > 0) | (groups[:, None] == groups)
        changes = _changes(space, rows)
        mean = sum(
            weight * np.nan_to_num(changes[kind], nan=_UNKNOWN).clip(0, 1)
            for kind, weight in _WEIGHTS.items()
        )
        steps = matrices.dense(mean) / 2 + _REPEAT_COSTS[0] * same_artist
        return cls(np.pad(steps, (0, 1)), np.pad(same_artist, (0, 1)))

    def along(self, tour: Rows) -> Floats:
        """The roughness of each transition of `tour`."""
        rough = self.steps[tour[:-1], tour[1:]]
        for back, cost in enumerate(_REPEAT_COSTS[1:], start=2):
            rough[back - 1 :] += cost * self.same_artist[tour[:-back], tour[back:]]
        return rough.clip(max=1)


def _changes(space: SongSpace, rows: Rows) -> dict[str, Floats]:
    """Each kind of change from each of `rows` (down) to each (across): 1 is fully rough, and NaN unknown."""
    descriptors = dict(zip(DESCRIPTORS, space.collection.descriptors[rows].T, strict=True))
    loudness = np.abs(descriptors["loudness_end"][:, None] - descriptors["loudness_start"]) / _LOUDNESS_JUMP
    octaves = np.log2(np.where(descriptors["tempo"] > 0, descriptors["tempo"], np.nan))
    tempo = _circular_distance(octaves, 1) / _TEMPO_JUMP  # half and double time go with the beat
    key = _key_distance(descriptors["key"]) / _KEY_JUMP
    unlike = 1 - similar.similarity(space, rows, rows)
    return dict(zip(_WEIGHTS, (loudness, tempo, key, unlike), strict=True))


def _circular_distance(values: Floats, period: float) -> Floats:
    """The distance between every two `values` on a circle."""
    apart = np.abs(values[:, None] - values) % period
    return np.asarray(np.minimum(apart, period - apart))


def _key_distance(keys: Floats) -> Floats:
    """Steps on the circle of fifths, and one more between major and minor: A minor is next to C major."""
    minor = keys >= 12
    return np.asarray(_circular_distance(7 * (keys + 3 * minor) % 12, 12) + (minor[:, None] != minor))


def _transitions(space: SongSpace, rows: Rows, stretch: int = 200) -> Floats:
    """The roughness of `rows` as they stand, a stretch at a time because costs are square."""
    parts = []
    for start in range(0, len(rows) - 1, stretch):
        lead = min(start, len(_REPEAT_COSTS))
        songs = rows[start - lead : start + stretch + 1]
        parts.append(_Costs.of(space, songs).along(np.arange(len(songs)))[lead:])
    return np.concatenate(parts)


def _short_path(costs: _Costs) -> Rows:
    """A smooth order of all the songs: nearest neighbour, improved by 2-opt and Or-opt moves."""
    size = len(costs.steps) - 1
    path, left = [size], np.arange(size + 1) < size
    while left.any():
        recent = zip(_REPEAT_COSTS[1:], path[-2::-1], strict=False)
        rough = costs.steps[path[-1]] + sum(cost * costs.same_artist[song] for cost, song in recent)
        path.append(int(np.where(left, rough, np.inf).argmin()))
        left[path[-1]] = False
    tour = np.array([*path, size])
    total = costs.along(tour).sum()
    for _ in range(_SWEEPS):
        previous = total
        for start in range(1, size + 1):
            for moved in _moves(costs.steps, tour, start):
                if (moved_total := costs.along(moved).sum()) < total:
                    tour, total = moved, moved_total
        if total == previous:
            break
    return tour[1:-1]


def _moves(costs: Floats, tour: Rows, start: int) -> Iterator[Rows]:
    """`tour` after the most promising reversal, and relocations, of a run that begins at `start`."""
    steps = costs[tour[:-1], tour[1:]]
    before, first, lasts, afters = tour[start - 1], tour[start], tour[start:-1], tour[start + 1 :]
    backwards = np.r_[0, np.cumsum(costs[lasts[1:], lasts[:-1]] - steps[start:-1])]
    gains = steps[start - 1] + steps[start:] - costs[before, lasts] - costs[first, afters] - backwards
    if gains.max() > _MIN_GAIN:
        end = start + gains.argmax() + 1
        yield np.concatenate([tour[:start], tour[start:end][::-1], tour[end:]])
    for end in range(start + 1, min(start + _LONGEST_MOVE + 1, len(tour))):
        closed = steps[start - 1] + steps[end - 1] - costs[before, tour[end]]
        gains = closed + steps - costs[tour[:-1], first] - costs[tour[end - 1], tour[1:]]
        gains[start - 1 : end] = 0
        if gains.max() > _MIN_GAIN:
            gap = gains.argmax() + 1
            rest = np.delete(tour, slice(start, end))
            yield np.insert(rest, gap if gap < start else gap - (end - start), tour[start:end])
