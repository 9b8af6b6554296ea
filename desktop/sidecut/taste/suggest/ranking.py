"""From probabilities to the songs that are suggested for a playlist."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from sidecut.taste.songs import Mask, Rows
from sidecut.taste.space import SongSpace
from sidecut.taste.suggest.method import SHORTLIST, Fitted
from sidecut.taste.suggest.reasons import reasons

#: Of any ten suggestions or more from the top, one artist or album may have this share, or else twice the
#: share that it has of the playlist.
_ARTIST_SHARE = 0.3
_ALBUM_SHARE = 0.2
_PAGE = 10

#: Below this probability, a suggestion is a weak guess.
_WEAK = 0.2


@dataclass(frozen=True, slots=True)
class Suggestion:
    row: int
    score: float
    why: str

    @property
    def is_weak(self) -> bool:
        return self.score < _WEAK


def suggestions(
    space: SongSpace, fitted: Fitted, playlist_id: int, *, allowed: Mask, count: int
) -> list[Suggestion]:
    """Up to `count` of the `allowed` songs for one playlist, best first within the quotas for variety."""
    members = fitted.playlists[playlist_id]
    if not len(members):
        return []
    is_member = space.duplicates_of(members)
    candidates = np.flatnonzero(allowed & ~is_member & (space.known | ~space.known[members].any()))
    rows, scores = candidates[:0], np.zeros(0, np.float32)
    while True:
        more, their_scores = fitted.shortlist(playlist_id, candidates)
        rows, scores = np.append(rows, more), np.append(scores, their_scores)
        order = np.lexsort((rows, -scores))[: np.count_nonzero(scores)]
        order = order[space.first_occurrences(rows[order])]
        chosen = order[_within_quotas(space, members, rows[order], count)]
        if len(chosen) >= count or len(more) < SHORTLIST:
            break
        # A prolific artist can fill a whole shortlist, so look further without those who have enough.
        artists, songs = np.unique(space.artists.first[rows], return_counts=True)
        enough = np.isin(space.artists.first[candidates], artists[(songs >= count) & (artists >= 0)])
        candidates = np.setdiff1d(candidates[~enough], more, assume_unique=True)
    rows, scores = rows[chosen], scores[chosen]
    return list(map(Suggestion, rows.tolist(), scores.tolist(), reasons(space, fitted, members, rows)))


def varied(space: SongSpace, members: Rows, ranked: Rows) -> Rows:
    """`ranked`, with the songs that pass the quotas for variety moved to the end."""
    first = _within_quotas(space, members, ranked, 10 * _PAGE)
    return np.append(ranked[first], np.delete(ranked, first))


def _within_quotas(space: SongSpace, members: Rows, ranked: Rows, count: int) -> list[int]:
    """Indices into `ranked`. Each page takes the best songs whose artist and album still have room."""
    shares = np.zeros((len(ranked), 2))
    groups = np.zeros((len(ranked), 2), np.intp)
    for kind, (bag, least) in enumerate([(space.artists, _ARTIST_SHARE), (space.albums, _ALBUM_SHARE)]):
        numbers = bag.first[ranked]
        in_playlist = np.bincount(bag.matrix[members].indices, minlength=bag.matrix.shape[1] + 1)
        shares[:, kind] = np.where(
            numbers < 0, 1, np.maximum(least, 2 * in_playlist[numbers] / max(1, len(members)))
        )
        groups[:, kind] = 2 * numbers + kind
    waiting = dict(enumerate(zip(groups.tolist(), shares.tolist(), strict=True)))
    taken: Counter[int] = Counter()
    chosen: list[int] = []
    for page_end in range(_PAGE, count + _PAGE, _PAGE):
        for place, (its_groups, its_shares) in list(waiting.items()):
            if all(
                taken[g] + 0.5 <= share * page_end for g, share in zip(its_groups, its_shares, strict=True)
            ):
                taken.update(its_groups)
                chosen.append(place)
                del waiting[place]
                if len(chosen) == page_end:
                    break
        if len(chosen) < page_end:
            break
    return chosen[:count]
