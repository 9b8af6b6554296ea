"""I-vectors (Dehak et al. 2011; Vall et al. 2016, section 2.1): a song as a few factors of its timbre.

A Gaussian mixture describes the MFCC frames of the whole library. A song shifts the mixture's means by
`loadings @ w`, where `loadings` is the total-variability matrix. Its i-vector is the posterior mean of `w`.
Training is in `training`.
"""

from dataclasses import dataclass

import numpy as np

from sidecut.sound.arrays import Floats

#: Songs handled at once. Each needs a matrix of rank × rank.
BATCH = 256


@dataclass(frozen=True, slots=True)
class Mixture:
    """The universal background model, with diagonal covariances."""

    weights: Floats  # (components,)
    means: Floats  # (components, dimensions)
    variances: Floats  # (components, dimensions)

    def posteriors(self, frames: Floats) -> Floats:
        """Each component's share of each frame: (components, frames)."""
        precisions = 1 / self.variances
        constant = np.log(self.weights) + (np.log(precisions) - self.means**2 * precisions).sum(axis=1) / 2
        scores = (self.means * precisions) @ frames.T - (precisions / 2) @ (frames * frames).T
        scores += constant[:, None]
        # The limit keeps clear of denormal numbers, which are slow.
        shares: Floats = np.exp(np.maximum(scores - scores.max(axis=0), -40))
        shares /= shares.sum(axis=0)
        return shares

    def statistics(self, frames: Floats) -> tuple[Floats, Floats]:
        """The Baum-Welch counts (components,), and the centred, whitened sums (components, dimensions)."""
        shares = self.posteriors(frames)
        counts = shares.sum(axis=1)
        sums = (shares @ frames - counts[:, None] * self.means) / np.sqrt(self.variances)
        return counts, sums.astype(np.float32, copy=False)


def extract(loadings: Floats, counts: Floats, sums: Floats) -> Floats:
    """The i-vectors (songs, rank) of stacked statistics, for `loadings` of (components, dimensions, rank)."""
    components, _, rank = loadings.shape
    products = (loadings.mT @ loadings).reshape(components, -1)
    factors = (sums.reshape(len(sums), -1) @ loadings.reshape(-1, rank))[..., None]
    for start in range(0, len(factors), BATCH):
        batch = slice(start, start + BATCH)
        precisions = (counts[batch] @ products).reshape(-1, rank, rank) + np.eye(rank, dtype=np.float32)
        factors[batch] = np.linalg.solve(precisions, factors[batch])
    return factors[..., 0]


def shift_metric(loadings: Floats) -> Floats:
    """The (rank, rank) matrix after which i-vectors are as far apart as the mixtures they stand for.

    A raw i-vector gives its weakest factor as much weight as its strongest, which ranks songs poorly.
    """
    return np.asarray(np.linalg.qr(loadings.reshape(-1, loadings.shape[2]), mode="r")).T
