"""Stacked generalisation: a very small network that learns a correction to the ridge's log odds."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import expit

from sidecut.taste.songs import Floats, Rows

_HIDDEN = 32
_BATCH_PAIRS = 2000
_STEPS = 300
_LEARNING_RATE = 0.02
# The next three were tuned on five people's libraries; each can be halved or doubled to little effect.
#: The precision of the Gaussian prior on each weight, which keeps a tiny library near no correction.
PRIOR_PRECISION = 20.0
#: The prior standard deviation of a playlist's own weights, relative to that of the shared ones.
PLAYLIST_SCALE = 0.7
#: The weight of the ranking loss, relative to the cross-entropy.
RANKING_WEIGHT = 4.0


@dataclass(frozen=True, slots=True)
class Examples:
    """Pairs of song and playlist. Every array starts with the axes (songs, some playlists of each)."""

    features: Floats
    playlists: Rows
    log_odds: Floats  # the ridge's
    labels: Floats
    weights: Floats  # how many pairs each stands for


@dataclass(frozen=True, slots=True)
class Stacker:
    """The sum of a ReLU hidden layer and a linear term, both shared, and a linear term for each playlist."""

    hidden_weights: Floats  # (features, hidden)
    hidden_biases: Floats
    output_weights: Floats
    linear_weights: Floats
    bias: Floats
    playlist_weights: Floats  # (playlists, features)

    def correction(self, features: Floats, playlists: Rows) -> Floats:
        """What to add to the log odds, for `features` of shape (songs, playlists, features)."""
        return self.forward(features, playlists)[1]

    def forward(self, features: Floats, playlists: Rows) -> tuple[Floats, Floats]:
        hidden = features.reshape(-1, len(self.hidden_weights)) @ self.hidden_weights
        hidden += self.hidden_biases
        np.maximum(hidden, 0, out=hidden)
        weights = self.linear_weights + PLAYLIST_SCALE * self.playlist_weights[playlists]
        linear = np.einsum("...f,...f->...", features, weights)
        return hidden, linear + (hidden @ self.output_weights + self.bias).reshape(linear.shape)


def train(examples: Examples, *, playlists: int) -> Stacker:
    """Fit by Adam with a linearly decaying rate. With no examples, the correction is zero.

    Adam and the gradient are written out because importing PyTorch for them would add about 180 MB, and
    three times this package's own import time, to the first suggestions.
    """
    songs, slots, count = examples.features.shape
    sizes = np.cumsum([count * _HIDDEN, _HIDDEN, _HIDDEN, count, 1, playlists * count])
    values, mean, square = np.zeros((3, sizes[-1]), np.float32)
    first, *middle, last = np.split(values, sizes[:-1])  # these share their memory with `values`
    hidden_biases, output_weights, linear_weights, bias = middle
    model = Stacker(
        first.reshape(count, -1), hidden_biases, output_weights, linear_weights, bias, last.reshape(-1, count)
    )
    random = np.random.default_rng(0)
    first[:] = random.normal(0, count**-0.5, len(first))
    for step in range(_STEPS if songs * slots else 0):
        batch = random.choice(songs, min(songs, _BATCH_PAIRS // slots), replace=False)
        grad = gradient(model, examples, batch) + PRIOR_PRECISION / songs * values
        mean += 0.1 * (grad - mean)
        square += 0.01 * (grad**2 - square)
        spread = np.sqrt(square / (1 - 0.99 ** (step + 1))) + 1e-8
        values -= _LEARNING_RATE * (1 - step / _STEPS) * mean / spread
    return model


def gradient(model: Stacker, examples: Examples, batch: Rows) -> Floats:
    """The gradient of the mean loss of some songs, in the order of `Stacker`'s fields.

    The loss is binary cross-entropy plus a ranking loss: the negative log of the share of a song's total
    probability that falls on its true playlists.
    """
    features, playlists = examples.features[batch], examples.playlists[batch]
    labels, weights = examples.labels[batch], examples.weights[batch]
    hidden, correction = model.forward(features, playlists)
    predicted = expit(np.clip(examples.log_odds[batch] + correction, -30, 30))
    weighted, positive = predicted * weights, predicted * labels
    found, total = positive.sum(axis=1, keepdims=True), weighted.sum(axis=1, keepdims=True)
    excess = (found > 0) * weighted / total - positive / np.maximum(found, 1e-20)
    errors = ((predicted - labels) * weights + RANKING_WEIGHT * excess * (1 - predicted)).ravel() / len(batch)

    inputs = features.reshape(len(errors), -1)
    hidden_errors = (hidden > 0) * errors[:, None] * model.output_weights
    cells = (errors, playlists.ravel(), np.arange(len(errors) + 1))
    linear = sparse.csc_array(cells, (len(model.playlist_weights), len(errors))) @ inputs
    network = inputs.T @ hidden_errors, hidden_errors.sum(axis=0), errors @ hidden
    gradients = [*network, linear.sum(axis=0), errors.sum(), PLAYLIST_SCALE * linear]
    return np.concatenate(gradients, axis=None, dtype=np.float32)
