"""Similar songs, mixes, paths, proposals and the map on real playlists, beside plain nearest neighbours.

python -m benchmarks.arranging_quality similar|mix|path|propose|map LIBRARIES

Two songs *belong together* if one of the owner's playlists holds both. What is judged is never taught:
"new songs" takes a fifth of the songs out of every playlist and judges those alone, and "new playlists"
withholds every other playlist and judges by those alone. See docs/splits.md.
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy.spatial import KDTree

from benchmarks.real_libraries import load_all
from benchmarks.split_quality import Figures, means
from sidecut.taste import embedding, map_layout, matrices, mix, propose, similar
from sidecut.taste.rows import membership
from sidecut.taste.songs import Rows
from sidecut.taste.space import SongSpace

LENGTH = 25
NONE = np.zeros(0, np.intp)


@dataclass
class Trial:
    name: str
    space: SongSpace
    taught: list[Rows]
    judging: list[Rows]
    allowed: np.ndarray

    @cached_property
    def profiles(self) -> np.ndarray:
        return embedding.playlist_profiles(self.space, self.taught)

    @cached_property
    def held(self) -> np.ndarray:
        return membership(self.judging, len(self.space)).T.toarray()

    def together(self, rows: Rows, others: Rows) -> np.ndarray:
        return self.held[rows] @ self.held[others].T > 0

    def seeds(self, count: int) -> Rows:
        return np.random.default_rng(0).permutation(np.flatnonzero(self.held.any(axis=1)))[:count]

    def neighbours(self, scores: np.ndarray, count: int, without: Rows) -> Rows:
        """The baseline: the allowed songs of the highest cosine."""
        rows = np.flatnonzero(self.allowed & ~self.space.duplicates_of(without))
        return rows[np.argsort(-scores[rows], kind="stable")[:count]]

    def top_artist(self, rows: Rows) -> float:
        return np.unique(self.space.artists.first[rows], return_counts=True)[1].max() / len(rows)

    def judged(self, method: str, seed: int, rows: Rows) -> Figures:
        strangers = rows[self.space.artists.first[rows] != self.space.artists.first[seed]]
        figures = {
            "together": self.together([seed], rows).sum() / LENGTH,
            "by other artists": self.together([seed], strangers).sum() / LENGTH,
            "top artist": self.top_artist(rows) if len(rows) else 0,
        }
        return self.named(method, figures)

    def named(self, method: str, figures: Figures) -> Figures:
        return {f"{self.name}, {key}, {method}": value for key, value in figures.items()}


def trials(space: SongSpace, playlists: list[Rows]) -> Iterator[Trial]:
    hidden = np.random.default_rng(0).random(len(space)) < 0.2
    yield Trial("new songs", space, [rows[~hidden[rows]] for rows in playlists], playlists, hidden)
    yield Trial("new playlists", space, playlists[::2], playlists[1::2], np.ones(len(space), bool))


def similar_songs(trial: Trial) -> Iterator[Figures]:
    for seed in trial.seeds(100):
        rows = similar.nearest(
            trial.space, seed, profiles=trial.profiles, allowed=trial.allowed, count=LENGTH
        )
        plain = trial.neighbours(similar.similarity(trial.space, [seed])[0], LENGTH, [seed])
        yield trial.judged("Sidecut", seed, rows[0]) | trial.judged("baseline", seed, plain)


def mixes(trial: Trial) -> Iterator[Figures]:
    for seed in trial.seeds(100):
        options = {"profiles": trial.profiles, "disliked": NONE, "allowed": trial.allowed}
        rows = mix.mix(trial.space, np.array([seed]), length=LENGTH + 1, **options)[1:]
        plain = trial.neighbours(similar.similarity(trial.space, [seed])[0], LENGTH, [seed])
        yield trial.judged("Sidecut", seed, rows) | trial.judged("baseline", seed, plain)


def paths(trial: Trial) -> Iterator[Figures]:
    """Between songs that share no playlist. The baseline takes the nearest song to each point of the line.

    `lopsided` is how far the share of songs that are more like the start's playlists than the end's is
    from a half. `leap` is the largest step, as 1 less the cosine of two songs' embeddings.
    """
    space, points = trial.space, embedding.points(trial.space)
    for start, end in trial.seeds(60).reshape(-1, 2):
        if trial.together([start], [end]).any():
            continue
        ends = similar.similarity(space, [start, end])
        plain = [start]
        for share in np.linspace(0, 1, LENGTH)[1:-1]:
            plain += [*trial.neighbours((1 - share) * ends[0] + share * ends[1], 1, [*plain, end])]
        found = mix.path(space, start, end, profiles=trial.profiles, allowed=trial.allowed, length=LENGTH)
        homes = [points[trial.together([row], slice(None))[0]].mean(axis=0) for row in (start, end)]
        lean = points @ np.subtract(*matrices.unit_rows(np.array(homes)))
        for method, rows in (("Sidecut", found), ("baseline", np.array([*plain, end]))):
            figures = {
                "together": trial.together(rows[:-1], rows[1:]).diagonal().mean(),
                "lopsided": abs((lean[rows] > 0).mean() - 0.5),
                "leap": 1 - (points[rows[:-1]] * points[rows[1:]]).sum(axis=1).min(),
                "top artist": trial.top_artist(rows),
            }
            yield trial.named(method, figures)


def proposals(trial: Trial) -> Iterator[Figures]:
    """`repeats`: a taught playlist holds most of it. The baseline is a random song and its neighbours."""
    if trial.name == "new songs":
        return
    options = {"profiles": trial.profiles, "allowed": trial.allowed, "playlists": trial.taught, "count": 12}
    found = [each.rows for each in propose.propose(trial.space, **options)]
    seeds = np.random.default_rng(0).permutation(len(trial.space))[:12]
    plain = [
        trial.neighbours(scores, propose.LONGEST, NONE) for scores in similar.similarity(trial.space, seeds)
    ]
    for method, lists in (("Sidecut", found), ("baseline", plain)):
        for rows in lists:
            artists = trial.space.artists.first[rows]
            figures = {
                "together": trial.together(rows, rows)[~np.eye(len(rows), dtype=bool)].mean(),
                "by other artists": (trial.together(rows, rows) & (artists[:, None] != artists)).mean(),
                "repeats": max(np.isin(rows, own).mean() for own in trial.taught) > 0.5,
                "top artist": trial.top_artist(rows),
            }
            yield trial.named(method, figures)


def maps(trial: Trial) -> Iterator[Figures]:
    """A song's ten nearest on the map. The baseline has every dimension, and so is no map."""
    rows = np.flatnonzero(trial.allowed)
    seeds = rows[trial.held[rows].any(axis=1)][::3]
    cosines = similar.similarity(trial.space, seeds, rows)
    cosines[seeds[:, None] == rows] = -np.inf
    nearest = {"baseline": np.argsort(-cosines, axis=1)[:, :10]}
    described = trial.space.view("context topics").any(axis=1)
    places = map_layout.layout(embedding.blended(trial.space, trial.profiles), described)
    nearest["Sidecut"] = KDTree(places[rows]).query(places[seeds], 11)[1][:, 1:]
    for method, near in nearest.items():
        shared = (trial.held[rows[near]] * trial.held[seeds, None]).any(axis=2)
        yield trial.named(method, {"together": shared.mean()})


TASKS = {"similar": similar_songs, "mix": mixes, "path": paths, "propose": proposals, "map": maps}


def measure(task: str, space: SongSpace, playlists: list[Rows]) -> Figures:
    return means(figures for trial in trials(space, playlists) for figures in TASKS[task](trial))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("task", choices=TASKS)
    parser.add_argument("libraries", type=Path)
    args = parser.parse_args()
    results = (
        measure(args.task, SongSpace(each.collection), each.playlists) for each in load_all(args.libraries)
    )
    for key, value in sorted(means(results).items()):
        print(f"{key:45} {value:.3f}")


if __name__ == "__main__":
    main()
