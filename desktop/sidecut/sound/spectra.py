"""Short-time Fourier transforms of excerpts, which mean the same at any sample rate.

Windows have a length in seconds, not in samples, so nothing is resampled.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

from sidecut.sound.arrays import Floats, Rows
from sidecut.sound.decoding import Excerpt

#: Hz. Above this, encoders cut more than the music decides.
TOP = 11_025.0
#: Hz between the rows of a filter bank.
BANK_STEP = TOP / 4096
MEL_BANDS = 96
#: Frames a second, and seconds in a frame: 2,048 samples of a CD, overlapping by half.
FRAME_RATE = 44_100 / 1024
WINDOW = 2 / FRAME_RATE

_BATCH = 32  # frames. NumPy transforms several at once, and those left over three times as slowly.


@dataclass(frozen=True, slots=True)
class Spectra:
    magnitudes: Floats  # (frames, bins); their squares sum to the frame's mean square
    power: Floats  # (frames,): that mean square
    bin_width: float  # Hz
    times: NDArray[np.float64]  # the middle of each frame, in seconds into the track
    runs: list[slice]  # the frames of each excerpt that has any

    @property
    def frequencies(self) -> Floats:
        return np.arange(self.magnitudes.shape[1], dtype=np.float32) * self.bin_width

    def bin_weights(self, bank: Floats) -> Floats:
        """`bank`, which has a row every `BANK_STEP` Hz, as a matrix that averages these spectra's bins."""
        rows = bank[np.rint(self.frequencies / BANK_STEP).astype(int)]
        weights: Floats = rows / rows.sum(axis=0)
        return weights

    def audible(self) -> Rows:
        """The frames that are not pauses. Silence has no timbre, and would swamp any variance."""
        return np.flatnonzero(self.power >= self.power.mean() / 1000)

    def levels(self, power: Floats) -> Floats:
        """`power` by bin, in dB of the mean frame's, so that the volume does not matter.

        A floor at -85 dB hides dither and the holes that lossy encoders leave.
        """
        return decibels(power / max(float(self.power.mean()), 1e-20) + 3e-9)


def short_window(excerpts: Sequence[Excerpt]) -> Spectra:
    """Spectra of 46 ms up to `TOP`, which follow single notes and drum hits."""
    return _transform(excerpts, window=WINDOW, hop=1 / FRAME_RATE, top=TOP)


def long_window(excerpts: Sequence[Excerpt]) -> Spectra:
    """Spectra of 186 ms up to 4 kHz, which tell semitones apart down to 100 Hz."""
    return _transform(excerpts, window=4 * WINDOW, hop=4 * WINDOW, top=4_000.0)


def _transform(excerpts: Sequence[Excerpt], *, window: float, hop: float, top: float) -> Spectra:
    """The short-time spectra up to `top` Hz, zero above half the sample rate. Lengths are in seconds."""
    rate = excerpts[0].rate
    taper = _hann(rate * window)
    size, step = len(taper), round(rate * hop)
    bins = int(top * size / rate) + 1
    counts = [max(0, (len(each.samples) - size) // step + 1) for each in excerpts]
    tapered = np.empty((sum(counts), size), np.float32)
    times = np.empty(sum(counts))
    runs: list[slice] = []
    for excerpt, count in zip(excerpts, counts, strict=True):
        if not count:
            continue
        first = runs[-1].stop if runs else 0
        runs.append(run := slice(first, first + count))
        stride = excerpt.samples.strides[0]
        np.multiply(
            as_strided(excerpt.samples, (count, size), (step * stride, stride)), taper, out=tapered[run]
        )
        times[run] = excerpt.start + (np.arange(count) * step + size / 2) / rate
    magnitudes = np.zeros((len(tapered), bins), np.float32)
    for first in range(0, len(tapered), _BATCH):
        # With the default `norm`, NumPy computes in double precision.
        spectrum = np.fft.rfft(tapered[first : first + _BATCH], norm="forward")[:, :bins]
        np.abs(spectrum, out=magnitudes[first : first + _BATCH, : spectrum.shape[1]])
    return Spectra(magnitudes, np.einsum("ij,ij->i", magnitudes, magnitudes), rate / size, times, runs)


def decibels(power: Floats) -> Floats:
    level = np.log(power)  # vectorised on more processors than log10
    level *= 10 / math.log(10)
    return level


def loudness_scale(level: Floats) -> Floats:
    """`level` in dB on a compressed linear scale, where the leading voices outweigh the background."""
    scaled: Floats = np.exp(level * (math.log(10) / 50))
    return scaled


@cache
def _hann(samples: float) -> Floats:
    """A Hann window of about that many samples, at a size that the FFT is fast for."""
    sizes = (2**a * 3**b * 5**c for a in range(1, 16) for b in range(4) for c in range(4))
    hann = np.hanning(min(sizes, key=lambda size: abs(size - samples)) + 1)[:-1]
    scaled: Floats = (hann * np.sqrt(2 / np.mean(hann**2))).astype(np.float32)
    return scaled
