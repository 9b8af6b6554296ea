"""Fits the background mixture and the total-variability matrix of `ivectors`, both by EM."""

import numpy as np
import torch

from sidecut.sound.arrays import Floats
from sidecut.sound.ivectors import BATCH, Mixture

_MIXTURE_ROUNDS = 12
# Few, because EM starts from principal components and not at random.
_LOADING_ROUNDS = 3


def fit_mixture(frames: Floats, *, components: int) -> Mixture:
    """A mixture for `frames`, (frames, dimensions). Variances are floored, so no component collapses.

    scikit-learn's `GaussianMixture` ranks songs no better, takes half as much memory again, and is slow to
    import. It would replace only this loop, since embedding needs `Mixture.posteriors` anyway.
    """
    spread = frames.var(axis=0) + 1e-3
    means = frames[np.random.default_rng(0).choice(len(frames), components, replace=False)]
    mixture = Mixture(
        np.full(components, 1 / components, np.float32), means, np.tile(spread, (components, 1))
    )
    squares = frames * frames
    for _ in range(_MIXTURE_ROUNDS):
        shares = mixture.posteriors(frames)
        counts = shares.sum(axis=1, keepdims=True) + 1e-6
        means = shares @ frames / counts
        variances = np.maximum(shares @ squares / counts - means * means, spread / 20)
        mixture = Mixture(counts[:, 0] / counts.sum(), means, variances)
    return mixture


def fit_loadings(counts: Floats, sums: Floats, *, rank: int) -> Floats:
    """The total-variability matrix, (components, dimensions, rank), for stacked `Mixture.statistics`."""
    zeroth, first = torch.from_numpy(counts), torch.from_numpy(sums)
    loadings = _principal_shifts(zeroth, first, rank)
    for _ in range(_LOADING_ROUNDS):
        loadings = _em_step(loadings, zeroth, first)
    return loadings.contiguous().numpy()


def _principal_shifts(counts: torch.Tensor, sums: torch.Tensor, rank: int) -> torch.Tensor:
    """A start for EM: the main directions in which songs move the means."""
    shifts = (sums / (counts[..., None] + counts.mean())).flatten(1)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        _, sizes, directions = torch.svd_lowrank(shifts, q=rank)
    start: torch.Tensor = directions * sizes / len(shifts) ** 0.5
    return start.reshape(*sums.shape[1:], rank)


def _em_step(loadings: torch.Tensor, counts: torch.Tensor, sums: torch.Tensor) -> torch.Tensor:
    """One round of EM, then a minimum-divergence step that gives the factors unit covariance again."""
    components, dimensions, rank = loadings.shape
    identity = torch.eye(rank)
    products = (loadings.mT @ loadings).flatten(1)
    weighted = torch.zeros(components, rank * rank)
    crossed = torch.zeros(components * dimensions, rank)
    overall = torch.zeros(rank, rank)
    for zeroth, first in zip(torch.split(counts, BATCH), torch.split(sums.flatten(1), BATCH), strict=True):
        covariances = torch.linalg.inv((zeroth @ products).view(-1, rank, rank) + identity)
        means = covariances @ (first @ loadings.flatten(0, 1))[..., None]
        moments = torch.baddbmm(covariances, means, means.mT)
        weighted += zeroth.T @ moments.flatten(1)
        crossed += first.T @ means[..., 0]
        overall += moments.sum(dim=0)
    # The small ridge serves components that no song uses.
    solved = torch.linalg.solve(
        weighted.view(-1, rank, rank) + 1e-3 * identity, crossed.view(components, dimensions, rank).mT
    )
    improved: torch.Tensor = solved.mT @ torch.linalg.cholesky(overall / len(counts))
    return improved
