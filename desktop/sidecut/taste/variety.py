"""Choosing the best songs without letting one artist or album fill the list."""

import numpy as np

from sidecut.taste.songs import Floats, Rows
from sidecut.taste.space import SongSpace

#: Subtracted for each song already taken from the same artist, and for each from the same album, as a
#: share of the range of the scores.
_REPEAT_PENALTY = 0.08
_SHORTLIST = 2000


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
