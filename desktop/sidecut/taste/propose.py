"""Proposals for whole new playlists, by k-means clustering of the songs' embedding."""

import warnings
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from sidecut import names
from sidecut.taste import embedding, naming
from sidecut.taste.matrices import Matrix
from sidecut.taste.rows import membership
from sidecut.taste.songs import Floats, Mask, Rows
from sidecut.taste.space import SongSpace
from sidecut.taste.variety import diversified

SHORTEST, LONGEST = 5, 30  # songs
_SAMPLE = 8000  # songs that the groups are found in
_COMPARED = 900  # songs of the library that a proposal is named against
_RESTARTS = 3
_OVERSAMPLING = 3  # groups found for each proposal wanted


@dataclass(frozen=True, slots=True)
class Proposal:
    name: str
    rows: Rows
    why: str


def propose(
    space: SongSpace,
    *,
    profiles: Floats,
    allowed: Mask,
    count: int,
    playlists: Sequence[Rows] = (),
    shown: Sequence[Rows] = (),
    stale_names: Collection[str] = (),
) -> list[Proposal]:
    """Up to `count` playlists of `allowed` songs, best first. No song is in two of them.

    None takes most of its songs from one of the user's `playlists`, or any from the proposals `shown` before.
    One whose name is among `stale_names`, in lower case, comes last.
    """
    points = embedding.blended(space, profiles)
    rows = space.without_duplicates(np.flatnonzero(allowed & space.known & points.any(axis=1)))
    rows = rows[~space.duplicates_of(np.concatenate([rows[:0], *shown]))[rows]]
    if len(rows) < SHORTEST or count < 1:
        return []
    sample = np.random.default_rng(0).permutation(rows)[:_SAMPLE]
    # A small library has room for fewer groups: 30 songs make three, and 1,000 make twenty.
    groups = min(max(_OVERSAMPLING * count, 12), round(np.sqrt(len(rows) / 2.5)), len(rows) // (2 * SHORTEST))
    centres = _centres(points[sample], max(groups, 1))
    closeness = (points @ centres.T)[rows]
    clusters = closeness.argmax(axis=1)
    # A playlist of most of the library, such as "Everything", is no reason to propose nothing.
    held = membership([own for own in playlists if len(own) < len(space) / 2], len(space)).T.tocsr()
    lists = []
    for group in range(len(centres)):
        typical = _typical(space, rows[clusters == group], closeness[clusters == group, group])
        if len(chosen := _unlike_playlists(typical, held)) >= SHORTEST:
            lists.append(chosen)
    if not lists:
        return []
    library = np.random.default_rng(0).permutation(len(space))[:_COMPARED]
    found = [naming.name(space, chosen, library[~np.isin(library, chosen)]) for chosen in lists]
    quality = [_quality(space, points, chosen, name) for chosen, name in zip(lists, found, strict=True)]
    quality = [value - (name.text.lower() in stale_names) for value, name in zip(quality, found, strict=True)]
    means = np.array([points[chosen].mean(axis=0) for chosen in (*lists, *shown) if len(chosen)])
    proposals: list[Proposal] = []
    for index in _diverse_best(np.array(quality), means, count):
        proposals.append(_named(space, lists[index], found[index], {taken.name for taken in proposals}))
    return proposals


def _typical(space: SongSpace, rows: Rows, closeness: Floats) -> Rows:
    """A group's songs, best first. The fifth that is farthest from its centre is left out."""
    return diversified(space, rows, closeness, count=min(max(round(0.8 * len(rows)), SHORTEST), 10 * LONGEST))


def _unlike_playlists(ranked: Rows, held: Matrix) -> Rows:
    """The longest list from the top of `ranked` of which no playlist holds more than half."""
    holders = np.split(held[ranked].indices, held[ranked].indptr[1:-1])
    for length in range(min(LONGEST, len(ranked)), SHORTEST - 1, -1):
        room = np.full(held.shape[1], length // 2)
        chosen = []
        for row, own in zip(ranked, holders, strict=True):
            if room[own].all():
                room[own] -= 1
                chosen.append(row)
                if len(chosen) == length:
                    return np.array(chosen, np.intp)
    return ranked[:0]


def _centres(points: Floats, count: int) -> Floats:
    """By SciPy, since importing scikit-learn takes longer than the clustering."""
    from scipy.cluster.vq import kmeans2

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # fewer distinct songs than groups is no fault
        runs = [kmeans2(points, count, minit="++", rng=seed) for seed in range(_RESTARTS)]
    centres, clusters = min(runs, key=lambda run: float(np.square(points - run[0][run[1]]).sum()))
    centres = centres[np.unique(clusters)]
    return np.asarray(centres / np.linalg.norm(centres, axis=1, keepdims=True).clip(1e-6))


def _quality(space: SongSpace, points: Floats, rows: Rows, name: naming.Name) -> float:
    """From 0 to 1: coherent, of many artists (the user has each album already), and easy to describe."""
    coherence = float((points[rows].mean(axis=0) ** 2).sum())
    artists = space.artists.first[rows]
    artist_count = len(np.unique(artists[artists >= 0])) + int((artists < 0).sum())
    distinctness = max((trait.strength for trait in name.traits if trait.kind != "year"), default=0)
    return float(coherence * np.sqrt(min(2 * artist_count / LONGEST, 1)) * (0.3 + 0.7 * distinctness))


def _diverse_best(quality: Floats, means: Floats, count: int) -> Iterator[int]:
    """Maximal marginal relevance: the indices of the best lists, each unlike those before it.

    `means` has a row for each list, and then one for each that was shown earlier.
    """
    means, earlier = np.split(means, [len(quality)])
    left, overlap = np.ones(len(quality), bool), (means @ earlier.T).max(axis=1, initial=0)
    for _ in range(min(count, len(quality))):
        best = int(np.where(left, quality - 0.5 * overlap, -np.inf).argmax())
        left[best] = False
        overlap = np.maximum(overlap, means @ means[best])
        yield best


def _named(space: SongSpace, rows: Rows, name: naming.Name, taken: set[str]) -> Proposal:
    """A list that no word fits is named after its most typical song."""
    typical = space.collection.songs[rows[0]]
    example = typical.title or typical.file_name
    wanted = name.text or (f"Like “{example}”" if example else "Mix")
    alike = "Songs that sound alike" if space.analysed[rows].all() else "Songs with much in common"
    text = next(text for text in names.numbered(wanted) if text not in taken)
    return Proposal(text, rows, naming.summary(name.traits) or alike)
