"""Whether an unsorted song is the kind of song that the user puts in playlists at all.

Playlists teach only which of them a sorted song went to. The unsorted songs are a mixture of some that are
like the sorted ones and some that have no home, and that takes no known negative to estimate (learning from
positive and unlabelled data). Where unsorted songs are rarest, all are taken to have a home; where the odds
of being unsorted are twice that, half do.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import isotonic_regression
from scipy.special import logit

from sidecut.taste import views
from sidecut.taste.rows import sample
from sidecut.taste.songs import Floats, Mask
from sidecut.taste.space import SongSpace
from sidecut.taste.suggest.kernel import kernel_of

#: Sorted songs are not a fair sample of those with a home, so being unlike them is never proof.
_LEAST = 0.35
#: Songs are counted in bands of how typical they are, cut at these quantiles of the sorted ones.
_BANDS = (0.05, 0.15, 0.3, 0.45, 0.6, 0.75, 0.9)
#: The more songs have no home, the more of them hide even among the most typical. This power of the
#: share that have one was tuned on five libraries, with two thirds of their playlists withheld.
_HIDING = 0.2
_NEIGHBOURS = 800
_CHUNK = 512


def chance_of_home(space: SongSpace, is_sorted: Mask) -> Floats:
    """For each song, the chance that some playlist suits it, were it unsorted."""
    if is_sorted.all() or not is_sorted.any():
        return np.ones(len(space), np.float32)
    artist = np.where(space.artists.firsts < 0, ~np.arange(len(space)), space.artists.firsts)  # or the song
    _, examples, artist = np.unique(artist, return_index=True, return_inverse=True)
    inside, outside = np.bincount(artist, is_sorted), np.bincount(artist, ~is_sorted)
    profiles = views.unit_rows(kernel_of(space).profile[examples])
    typical = np.log(_density(profiles, inside) / _density(profiles, outside))[artist]

    cuts = np.quantile(typical[is_sorted], _BANDS)
    band = np.unique(np.searchsorted(cuts, typical), return_inverse=True)[1]
    songs = np.bincount(band)
    unsorted = (np.bincount(band, ~is_sorted) + 0.5) / (songs + 1)
    rates = isotonic_regression(unsorted, weights=songs, increasing=False)
    lowest = rates.x[-1]
    # One standard error up, because the lowest of several rates is partly luck.
    pure = logit(lowest) + 1 / np.sqrt(rates.weights[-1] * lowest * (1 - lowest))
    by_kind = np.interp(typical, np.bincount(band, typical) / songs, np.exp(pure - logit(rates.x)))
    by_artist = (np.exp(pure) * inside / (outside + 2))[artist]
    chances = _LEAST + (1 - _LEAST) * np.minimum(np.maximum(by_kind, by_artist), 1)
    return views.dense(chances * chances[~is_sorted].mean() ** _HIDING)


def _density(profiles: Floats, songs: NDArray[Any]) -> Floats:
    """How thickly some songs lie around each artist, given how many of them each artist has.

    An artist's own do not count, or nothing by a newly found artist would ever have a home.
    """
    neighbours = sample(np.flatnonzero(songs), _NEIGHBOURS)
    points, weights = profiles[neighbours], views.dense(songs[neighbours] / songs[neighbours].sum())
    density = np.zeros(len(profiles), np.float32)
    for start in range(0, len(profiles), _CHUNK):
        nearness = np.maximum(profiles[start : start + _CHUNK] @ points.T, 0)
        own = np.flatnonzero((start <= neighbours) & (neighbours < start + _CHUNK))
        nearness[neighbours[own] - start, own] = 0
        density[start : start + _CHUNK] = np.square(np.square(nearness)) @ weights
    return views.dense(density + 0.05 * density.mean() + 1e-9)  # far from everyone, the two densities agree
