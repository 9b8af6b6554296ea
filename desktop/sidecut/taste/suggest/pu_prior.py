"""Positive-unlabelled (PU) learning: the probability that any playlist at all suits an unsorted song.

Playlists show only where sorted songs went. The unsorted songs are a mixture of those that suit some playlist
and those that suit none, and no example of the second kind is labelled. So the songs are ranked by how
typical of the sorted ones they are. Where unsorted songs are rarest, all of them are taken to suit a
playlist; where the odds of being unsorted are twice that, half of them.

Users file the surest songs first, which empties the most typical end and says nothing about the other songs.
So the estimate is used only as far as a trend over all the songs bears it out.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from sidecut.taste import matrices
from sidecut.taste.rows import sample
from sidecut.taste.songs import Floats, Mask
from sidecut.taste.space import SongSpace
from sidecut.taste.suggest.kernel import kernel_of

# Tuned on five libraries, with 8% to 80% of their songs hidden and up to two thirds of playlists withheld.
#: The lowest estimate. Sorted songs are a biased sample of the suitable ones, so unlikeness is no proof.
_FLOOR = 0.2
#: Songs are binned by how typical they are, at these quantiles of the sorted ones.
_BINS = (0.05, 0.15, 0.3, 0.45, 0.6, 0.75, 0.9)
#: The songs above this quantile count as typical. They are too many for a few filings to change their odds.
_TYPICAL = 0.75
#: Up to these odds of being unsorted, songs are only taken not to have been filed yet.
_LEAST_BASE_ODDS = 0.15
#: The share of unsorted songs that seem to suit no playlist: what chance gives, and what leaves no doubt.
_CHANCE_SHARE, _CLEAR_SHARE = 0.1, 0.22
#: The more songs suit no playlist, the more of them are among the most typical too. So all estimates are
#: scaled by this power of their mean.
_MEAN_EXPONENT = 0.16
_NEIGHBOURS = 800
_CHUNK = 512


def estimate(space: SongSpace, is_sorted: Mask) -> Floats:
    """For each song, the probability that some playlist suits it, were it unsorted."""
    if is_sorted.all() or not is_sorted.any():
        return np.ones(len(space), np.float32)
    # A song with no artist counts as an artist by itself.
    artist = np.where(space.artists.first < 0, ~np.arange(len(space)), space.artists.first)
    _, examples, artist = np.unique(artist, return_index=True, return_inverse=True)
    inside, outside = np.bincount(artist, is_sorted), np.bincount(artist, ~is_sorted)
    profiles = matrices.unit_rows(kernel_of(space).profile[examples])
    typicality = np.log(_density(profiles, inside) / _density(profiles, outside))[artist]

    if not (
        belief := np.interp(_homeless_share(typicality, is_sorted), (_CHANCE_SHARE, _CLEAR_SHARE), (0, 1))
    ):
        return np.ones(len(space), np.float32)
    by_typicality, base_odds = _suitable_shares(typicality, is_sorted)
    by_artist = (base_odds * inside / (outside + 2))[artist]
    probabilities = _FLOOR + (1 - _FLOOR) * np.minimum(np.maximum(by_typicality, by_artist), 1)
    return matrices.dense((probabilities * probabilities[~is_sorted].mean() ** _MEAN_EXPONENT) ** belief)


def _homeless_share(typicality: Floats, is_sorted: Mask) -> float:
    """The share of unsorted songs that suit no playlist, by a logistic regression: coarse, but steady."""
    inputs = np.c_[np.ones(len(is_sorted)), matrices.standard_scores(typicality[:, None], limit=6)]
    weights, penalty = np.zeros(2), np.diag([1e-3, 20.0])
    for _ in range(8):  # Newton's method, written out because scikit-learn is slow to import
        predicted = expit(inputs @ weights)
        hessian = (inputs.T * (predicted * (1 - predicted))) @ inputs + penalty
        weights += np.linalg.solve(hessian, inputs.T @ (~is_sorted - predicted) - penalty @ weights)
    odds = np.exp(np.clip(inputs @ weights, -30, 30))
    base_odds = max(np.quantile(odds[is_sorted], 1 - _TYPICAL), _LEAST_BASE_ODDS)
    return float(1 - np.minimum(base_odds / odds[~is_sorted], 1).mean())


def _suitable_shares(typicality: Floats, is_sorted: Mask) -> tuple[Floats, float]:
    """For each song, the base odds over its own odds of being unsorted; and those base odds."""
    from scipy.optimize import isotonic_regression  # slow to import, and a kept fit does without it

    cuts = np.quantile(typicality[is_sorted], _BINS)
    bins = np.unique(np.searchsorted(cuts, typicality), return_inverse=True)[1]
    songs = np.bincount(bins)
    unsorted = (np.bincount(bins, ~is_sorted) + 0.5) / (songs + 1)
    rates = isotonic_regression(unsorted, weights=songs, increasing=False)
    lowest, typical = rates.x[-1], is_sorted[typicality >= np.quantile(typicality[is_sorted], _TYPICAL)]
    base_odds = max(
        # One standard error up, because the lowest of several rates is partly luck.
        np.exp(logit(lowest) + 1 / np.sqrt(rates.weights[-1] * lowest * (1 - lowest))),
        (~typical).sum() / typical.sum(),
        _LEAST_BASE_ODDS,
    )
    centres = np.bincount(bins, typicality) / songs
    return matrices.dense(np.interp(typicality, centres, base_odds * np.exp(-logit(rates.x)))), float(
        base_odds
    )


def _density(profiles: Floats, songs: NDArray[Any]) -> Floats:
    """A kernel density estimate at each artist's profile, of `songs`: a count for each artist.

    An artist's own songs are left out, or an artist who is new to the playlists would never suit one.
    """
    neighbours = sample(np.flatnonzero(songs), _NEIGHBOURS)
    points, weights = profiles[neighbours], matrices.dense(songs[neighbours] / songs[neighbours].sum())
    density = np.zeros(len(profiles), np.float32)
    for start in range(0, len(profiles), _CHUNK):
        nearness = np.maximum(profiles[start : start + _CHUNK] @ points.T, 0)
        own = np.flatnonzero((start <= neighbours) & (neighbours < start + _CHUNK))
        nearness[neighbours[own] - start, own] = 0
        density[start : start + _CHUNK] = np.square(np.square(nearness)) @ weights
    # The offset makes the two densities agree far from every artist.
    return matrices.dense(density + 0.05 * density.mean() + 1e-9)
