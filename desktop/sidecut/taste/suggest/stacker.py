"""A very small network that corrects a guess at the log odds, as far as the examples justify."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import expit

from sidecut.taste.songs import Floats, Rows

_HIDDEN = 32
_PAIRS_A_STEP = 2000
_STEPS = 300
_LEARNING_RATE = 0.02
# The next three were tuned on five people's libraries; each can be halved or doubled to little effect.
#: The precision of the Gaussian prior on each weight, which keeps a tiny library to the guess.
CAUTION = 20.0
#: How far one playlist's weights may stray from those of all, against the others' freedom.
OWN_SAY = 0.7
#: The weight of ranking a song's playlists rightly, against that of each probability by itself.
RANKING = 4.0


@dataclass(frozen=True, slots=True)
class Examples:
    """Pairs of song and playlist. Every array starts with the axes (songs, some playlists of each)."""

    features: Floats
    playlists: Rows
    guesses: Floats
    labels: Floats
    weights: Floats  # how many pairs each stands for


@dataclass(frozen=True, slots=True)
class Stacker:
    """One rectified hidden layer and a linear one for all playlists, and a linear one for each."""

    inner: Floats  # (features, hidden)
    thresholds: Floats
    outer: Floats
    direct: Floats
    bias: Floats
    own: Floats  # (playlists, features)

    def correction(self, features: Floats, playlists: Rows) -> Floats:
        """What to add to the guesses, for `features` of shape (songs, playlists, features)."""
        return self.forward(features, playlists)[1]

    def forward(self, features: Floats, playlists: Rows) -> tuple[Floats, Floats]:
        units = features.reshape(-1, len(self.inner)) @ self.inner
        units += self.thresholds
        np.maximum(units, 0, out=units)
        linear = np.einsum("...f,...f->...", features, self.direct + OWN_SAY * self.own[playlists])
        return units, linear + (units @ self.outer + self.bias).reshape(linear.shape)


def train(examples: Examples, *, playlists: int) -> Stacker:
    """Fit by Adam with a falling rate. With no examples, the correction is zero."""
    songs, slots, count = examples.features.shape
    sizes = np.cumsum([count * _HIDDEN, _HIDDEN, _HIDDEN, count, 1, playlists * count])
    values, mean, square = np.zeros((3, sizes[-1]), np.float32)
    inner, thresholds, outer, direct, bias, own = np.split(values, sizes[:-1])  # views that follow `values`
    model = Stacker(inner.reshape(count, -1), thresholds, outer, direct, bias, own.reshape(-1, count))
    random = np.random.default_rng(0)
    inner[:] = random.normal(0, count**-0.5, len(inner))
    for step in range(_STEPS if songs * slots else 0):
        batch = random.choice(songs, min(songs, _PAIRS_A_STEP // slots), replace=False)
        slope = gradient(model, examples, batch) + CAUTION / songs * values
        mean += 0.1 * (slope - mean)
        square += 0.01 * (slope**2 - square)
        spread = np.sqrt(square / (1 - 0.99 ** (step + 1))) + 1e-8
        values -= _LEARNING_RATE * (1 - step / _STEPS) * mean / spread
    return model


def gradient(model: Stacker, examples: Examples, batch: Rows) -> Floats:
    """The gradient of the mean loss of some songs, in the order of `Stacker`'s fields.

    The loss is cross-entropy, less the log of the share of a song's probability that its playlists get.
    """
    features, playlists = examples.features[batch], examples.playlists[batch]
    labels, weights = examples.labels[batch], examples.weights[batch]
    units, correction = model.forward(features, playlists)
    chances = expit(np.clip(examples.guesses[batch] + correction, -30, 30))
    said, right = chances * weights, chances * labels
    found = right.sum(axis=1, keepdims=True)
    excess = (found > 0) * said / said.sum(axis=1, keepdims=True) - right / np.maximum(found, 1e-20)
    errors = ((chances - labels) * weights + RANKING * excess * (1 - chances)).ravel() / len(batch)

    inputs = features.reshape(len(errors), -1)
    blame = (units > 0) * errors[:, None] * model.outer
    cells = (errors, playlists.ravel(), np.arange(len(errors) + 1))
    own = sparse.csc_array(cells, (len(model.own), len(errors))) @ inputs
    slopes = [
        inputs.T @ blame,
        blame.sum(axis=0),
        errors @ units,
        own.sum(axis=0),
        errors.sum(),
        OWN_SAY * own,
    ]
    return np.concatenate(slopes, axis=None, dtype=np.float32)
