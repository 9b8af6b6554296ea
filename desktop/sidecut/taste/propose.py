"""Proposals for whole new playlists, by k-means clustering of the songs' embedding."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from sidecut import names
from sidecut.taste import embedding, naming
from sidecut.taste.mix import diversified
from sidecut.taste.songs import Floats, Mask, Rows
from sidecut.taste.space import SongSpace

SHORTEST, LONGEST = 5, 30  # songs
_SAMPLE = 8000  # songs that the groups are found in
_OVERSAMPLING = 2  # groups found for each proposal wanted


@dataclass(frozen=True, slots=True)
class Proposal:
    name: str
    rows: Rows
    why: str


def propose(space: SongSpace, *, allowed: Mask, count: int) -> list[Proposal]:
    """Up to `count` playlists of `allowed` songs, best first. No song is in two of them."""
    points = embedding.points(space)
    rows = space.without_duplicates(np.flatnonzero(allowed & points.any(axis=1)))
    if len(rows) < SHORTEST or count < 1:
        return []
    sample = np.random.default_rng(0).permutation(rows)[:_SAMPLE]
    # A small library has room for fewer groups: 30 songs make three, and 1,000 make twenty.
    groups = min(max(_OVERSAMPLING * count, 12), round(np.sqrt(len(rows) / 2.5)), len(rows) // (2 * SHORTEST))
    centres = _centres(points[sample], max(groups, 1))
    closeness = (points @ centres.T)[rows]
    clusters = closeness.argmax(axis=1)
    lists = [
        diversified(space, rows[clusters == group], closeness[clusters == group, group], count=_size(size))
        for group, size in enumerate(np.bincount(clusters).tolist())
        if size >= SHORTEST
    ]
    found = [naming.name(space, chosen, sample[~np.isin(sample, chosen)]) for chosen in lists]
    quality = [_quality(space, chosen, name) for chosen, name in zip(lists, found, strict=True)]
    means = np.array([points[chosen].mean(axis=0) for chosen in lists])
    proposals: list[Proposal] = []
    for index in _diverse_best(np.array(quality), means, count):
        proposals.append(_named(space, lists[index], found[index], {taken.name for taken in proposals}))
    return proposals


def _centres(points: Floats, count: int) -> Floats:
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # fewer distinct songs than groups is no fault
        centres = KMeans(count, n_init=3, random_state=0).fit(points).cluster_centers_
    return np.asarray(centres / np.linalg.norm(centres, axis=1, keepdims=True).clip(1e-6))


def _size(group: int) -> int:
    """A playlist's length. The fifth of a group that is farthest from its centre is left out."""
    return min(max(round(0.8 * group), SHORTEST), LONGEST)


def _quality(space: SongSpace, rows: Rows, name: naming.Name) -> float:
    """From 0 to 1: coherent, of many artists (the user has each album already), and easy to describe."""
    coherence = float((embedding.points(space)[rows].mean(axis=0) ** 2).sum())
    artists = space.artists.first[rows]
    artist_count = len(np.unique(artists[artists >= 0])) + int((artists < 0).sum())
    distinctness = max((trait.strength for trait in name.traits if trait.kind != "year"), default=0)
    return float(coherence * np.sqrt(min(2 * artist_count / LONGEST, 1)) * (0.3 + 0.7 * distinctness))


def _diverse_best(quality: Floats, means: Floats, count: int) -> Iterator[int]:
    """Maximal marginal relevance: the indices of the best lists, each unlike those before it."""
    left, overlap = np.ones(len(quality), bool), np.zeros(len(quality))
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
