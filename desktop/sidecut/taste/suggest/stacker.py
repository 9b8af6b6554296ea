"""A very small network that corrects a guess at the log odds, as far as the examples justify."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from sidecut.taste.songs import Floats

_HIDDEN = 32
_BATCH = 1024
_STEPS = 500
_LEARNING_RATE = 0.02
#: The precision of the Gaussian prior on each weight, which keeps a tiny library to the guess.
_CAUTION = 10.0


@dataclass(frozen=True, slots=True)
class Stacker:
    """One rectified hidden layer beside a linear one. Features have shape (features, examples)."""

    inner: Floats
    thresholds: Floats
    outer: Floats
    direct: Floats
    bias: Floats

    def hidden(self, features: Floats) -> Floats:
        units = self.inner @ features
        units += self.thresholds[:, None]
        return np.maximum(units, 0, out=units)

    def correction(self, features: Floats) -> Floats:
        return self.outer @ self.hidden(features) + self.direct @ features + self.bias


def train(features: Floats, guesses: Floats, labels: Floats, weights: Floats) -> Stacker:
    """Minimise the weighted cross-entropy of `guesses` + correction, by Adam with a falling rate."""
    count, examples = features.shape
    random = np.random.default_rng(0)
    sizes = np.cumsum([_HIDDEN * count, _HIDDEN, _HIDDEN, count, 1])
    values, mean, square = np.zeros((3, sizes[-1]), np.float32)
    inner, *rest = np.split(values, sizes[:-1])  # views, which follow `values`
    model = Stacker(inner.reshape(_HIDDEN, count), *rest)
    if not examples:
        return model
    inner[:] = random.normal(0, count**-0.5, len(inner))
    by_example = np.ascontiguousarray(features.T)
    for step in range(_STEPS):
        batch = random.integers(examples, size=min(_BATCH, 4 * examples))
        inputs = by_example[batch]
        units = model.hidden(inputs.T)
        logits = guesses[batch] + model.outer @ units + inputs @ model.direct + model.bias
        errors = (expit(logits) - labels[batch]) * weights[batch] / len(batch)
        blame = (units > 0) * errors * model.outer[:, None]
        slopes = [
            (blame @ inputs).ravel(),
            blame.sum(axis=1),
            units @ errors,
            errors @ inputs,
            [errors.sum()],
        ]
        slope = np.concatenate(slopes) + _CAUTION / examples * values
        mean += 0.1 * (slope - mean)
        square += 0.01 * (slope**2 - square)
        spread = np.sqrt(square / (1 - 0.99 ** (step + 1))) + 1e-8
        values -= _LEARNING_RATE * (1 - step / _STEPS) * mean / spread
    return model
