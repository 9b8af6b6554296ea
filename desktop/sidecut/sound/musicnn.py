"""The network of Pons and Serra, "musicnn" (2019), for inference with its makers' MSD weights.

Weight decay has left nine in ten filters of its first layers at zero. They are dropped when the weights are
loaded, which changes no answer and saves most of the time.
"""

from collections.abc import Mapping
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from sidecut.sound.arrays import Floats

_EPSILON = 1e-3  # of TensorFlow's batch normalisation
_DEAD = 1e-5  # the length of a filter that has decayed
_NEGLIGIBLE = 1e-12  # smaller weights give subnormal products, which some processors are slow with


class _Scaling(NamedTuple):
    """A batch normalisation, along the last axis."""

    scale: Tensor
    shift: Tensor

    def __call__(self, values: Tensor) -> Tensor:
        return torch.addcmul(self.shift, values, self.scale)


class _Layer(NamedTuple):
    kernel: Tensor  # (..., inputs, outputs)
    bias: Tensor
    scaling: _Scaling

    def activate(self, sums: Tensor) -> Tensor:
        return self.scaling((sums + self.bias).relu_())


class _Convolution:
    """A layer that convolves over time and bands, and keeps each filter's maximum over the bands."""

    def __init__(self, layer: _Layer) -> None:
        filters = layer.kernel[:, :, 0].permute(2, 0, 1)  # (filters, frames, bands)
        self._layer = layer
        self._live = filters.flatten(1).norm(dim=1) > _DEAD
        # The activation is monotonic, so it can follow the maximum. Where it falls, the minimum is needed.
        self._signs = torch.where(layer.scaling.scale[self._live] < 0, -1.0, 1.0)
        self._filters = (filters[self._live] * self._signs[:, None, None]).contiguous()

    def __call__(self, patch: Tensor) -> Tensor:
        """(frames, bands) to (frames, filters). Each branch is the same convolution, in its fastest form."""
        _, frames, bands = self._filters.shape
        padded = functional.pad(patch, (0, 0, (frames - 1) // 2, frames // 2))  # as TensorFlow pads
        windows = padded.unfold(0, frames, 1).mT
        if bands == 1:
            strongest = (self._filters[..., 0] @ windows).amax(dim=2)
        elif bands < patch.shape[1]:
            strongest = torch.conv1d(windows, self._filters).amax(dim=2)
        else:
            strongest = windows.flatten(1) @ self._filters.flatten(1).T
        sums = torch.zeros(len(patch), len(self._live))
        sums[:, self._live] = strongest * self._signs
        return self._layer.activate(sums)


class Network:
    def __init__(self, weights: Mapping[str, Floats]) -> None:
        """`weights` are the checkpoint's arrays, in which TensorFlow numbered the layers of each kind."""

        def array(kind: str, number: int, name: str) -> Tensor:
            stored = torch.tensor(weights[f"{kind}_{number}/{name}" if number else f"{kind}/{name}"])
            return stored * (stored.abs() > _NEGLIGIBLE)

        def scaling(number: int) -> _Scaling:
            names = ("gamma", "beta", "moving_mean", "moving_variance")
            gamma, beta, mean, variance = (array("batch_normalization", number, name) for name in names)
            scale = gamma / (variance + _EPSILON).sqrt()
            return _Scaling(scale, beta - mean * scale)

        convolutions = [
            _Convolution(_Layer(array("conv2d", n, "kernel"), array("conv2d", n, "bias"), scaling(n + 1)))
            for n in range(8)
        ]
        self._scale_input, self._scale_pooled = scaling(0), scaling(9)
        self._front, self._middle = convolutions[:5], convolutions[5:]
        self._dense = _Layer(array("dense", 0, "kernel"), array("dense", 0, "bias"), scaling(10))
        self._output = array("dense", 1, "kernel"), array("dense", 1, "bias")

    @torch.inference_mode()
    def __call__(self, patches: Floats) -> tuple[Floats, Floats]:
        """For log-mel `patches`, (patches, frames, 96): the 50 tags' probabilities, and the layer before."""
        pooled = torch.stack([self._pooled(patch) for patch in self._scale_input(torch.from_numpy(patches))])
        hidden = self._dense.activate(self._scale_pooled(pooled) @ self._dense.kernel)
        kernel, bias = self._output
        return torch.addmm(bias, hidden, kernel).sigmoid().numpy(), hidden.numpy()

    def _pooled(self, patch: Tensor) -> Tensor:
        """The maximum and the mean over time of every convolution's output, interleaved."""
        maps = [torch.cat([layer(patch) for layer in self._front], dim=1)]
        for depth, layer in enumerate(self._middle):
            maps.append(layer(maps[-1]) + maps[-1] if depth else layer(maps[-1]))
        features = torch.cat(maps, dim=1)
        return torch.stack([features.amax(dim=0), features.mean(dim=0)], dim=1).flatten()
