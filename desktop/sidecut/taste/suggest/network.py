"""The playlist network of Vall et al. (2016), sections 2.3 and 3.2."""

from copy import deepcopy

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from sidecut.taste.songs import Floats

HIDDEN_UNITS = 500
BATCH = 50
MAX_EPOCHS = 100
#: The paper has 0.1, at which the network learned far less on every library tried: see docs/suggestions.md.
LEARNING_RATE = 0.01
MOMENTUM = 0.9
#: Early stopping: training ends after this many epochs without a thousandth less validation loss.
_PATIENCE = 5
_VALIDATION = 0.1  # of the songs
#: Fewer validation songs than this say nothing, so the training loss decides instead.
_FEWEST_VALIDATION = 10
_ROWS_AT_ONCE = 8192


class NesterovAdagrad:
    """AdaGrad's step (Duchi et al., 2011) taken with Nesterov momentum, which PyTorch's own lacks."""

    def __init__(self, network: nn.Module) -> None:
        self._state = [(p, torch.full_like(p, 1e-6), torch.zeros_like(p)) for p in network.parameters()]

    @torch.no_grad()
    def step(self) -> None:
        for parameter, squares, velocity in self._state:
            if (gradient := parameter.grad) is not None:
                step = gradient.mul_(squares.addcmul_(gradient, gradient).rsqrt())
                torch.add(step, velocity, alpha=MOMENTUM, out=velocity)
                parameter.sub_(step.add_(velocity, alpha=MOMENTUM), alpha=LEARNING_RATE)
                parameter.grad = None


def learn(training: Floats, labels: Floats, vectors: Floats) -> Floats:
    """Train on unit rows `training` and their `labels`, and give the probabilities of `vectors`."""
    network = _train(torch.from_numpy(training), torch.from_numpy(labels))
    with torch.no_grad():
        chunks = torch.split(torch.from_numpy(vectors), _ROWS_AT_ONCE)
        return np.concatenate([network(chunk).sigmoid().numpy() for chunk in chunks])


def _build(inputs: int, labels: Tensor, random: torch.Generator) -> nn.Module:
    first, second = nn.Linear(inputs, HIDDEN_UNITS), nn.Linear(HIDDEN_UNITS, HIDDEN_UNITS)
    last = nn.Linear(HIDDEN_UNITS, labels.shape[1])
    for layer in (first, second, last):
        nn.init.xavier_uniform_(layer.weight, generator=random)
        nn.init.zeros_(layer.bias)
    last.bias.data = labels.mean(dim=0).logit(eps=1e-4)  # or the first steps go on learning that most are 0
    return nn.Sequential(first, nn.Tanh(), second, nn.Tanh(), last)


def _train(inputs: Tensor, labels: Tensor) -> nn.Module:
    random = torch.Generator().manual_seed(0)
    network = _build(inputs.shape[1], labels, random)
    optimiser = NesterovAdagrad(network)
    order = torch.randperm(len(inputs), generator=random)
    held = int(len(order) * _VALIDATION)
    validation, trained = (order[:held], order[held:]) if held >= _FEWEST_VALIDATION else (order, order)
    best, least_loss, best_epoch = network, np.inf, 0
    for epoch in range(MAX_EPOCHS):
        for batch in torch.split(trained[torch.randperm(len(trained), generator=random)], BATCH):
            torch.autograd.backward(cross_entropy(network(inputs[batch]), labels[batch]))
            optimiser.step()
        with torch.no_grad():
            loss = cross_entropy(network(inputs[validation]), labels[validation]).item()
        if loss < 0.999 * least_loss:
            best, least_loss, best_epoch = deepcopy(network), loss, epoch
        elif epoch - best_epoch >= _PATIENCE:
            break
    return best
