"""Names for the parts of the map."""

import re
from typing import NamedTuple

import numpy as np
from sklearn.cluster import KMeans

from sidecut.taste import naming
from sidecut.taste.songs import Floats, Rows
from sidecut.taste.space import SongSpace

_MOST_REGIONS = 24
_LEAST_SONGS = 12  # for each region
_SAMPLE = 4000
_LONGEST = 28  # letters


class Region(NamedTuple):
    name: str
    row: int  # of the song at its centre


def regions(space: SongSpace, rows: Rows, places: Floats) -> list[Region]:
    """The clusters of `rows` at `places` that one name describes, the largest first and each name once."""
    sample = np.random.default_rng(0).permutation(len(rows))[:_SAMPLE]
    rows, places = rows[sample], places[sample]
    if (count := min(_MOST_REGIONS, len(rows) // _LEAST_SONGS)) < 2:
        return []
    clusters = KMeans(count, n_init=1, random_state=0).fit(places)
    found: dict[str, Region] = {}
    for cluster in np.argsort(-np.bincount(clusters.labels_), kind="stable"):
        inside = clusters.labels_ == cluster
        if name := _short(naming.name(space, rows[inside], rows[~inside])):
            central = np.linalg.norm(places[inside] - clusters.cluster_centers_[cluster], axis=1).argmin()
            found.setdefault(name, Region(name, int(rows[inside][central])))
    return list(found.values())


def _short(name: naming.Name) -> str:
    """A name with a genre, or with artists who fill most of the region, cut down if long. Else nothing."""
    nouns = [
        trait
        for trait in name.traits
        if trait.kind == "term" or (trait.kind == "artist" and trait.share >= 0.5)
    ]
    if name.is_partial or not nouns:
        return ""
    if len(name.text) <= _LONGEST:
        return name.text
    first, *others = re.split(r", | and (?:others|more)$", nouns[0].text)
    if nouns[0].kind == "artist":
        return f"{first} and others" if others else first
    return first[0].upper() + first[1:]
