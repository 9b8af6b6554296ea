"""The second pass over a file: musicnn's tags and embedding, from a few patches of its mel spectrogram."""

from collections.abc import Callable, Sequence

import av
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from sidecut.errors import SidecutError
from sidecut.sound import plan
from sidecut.sound.arrays import Floats
from sidecut.sound.decoding import Excerpt, excerpts

#: Raised whenever the stored probabilities or embedding change their meaning.
VERSION = 1
#: What the network was trained on: Hz, and the samples in a frame.
RATE, FRAME = 16_000, 512

_HOP = 256
_FRAMES = 187  # in a patch
_PATCH_SAMPLES = FRAME + (_FRAMES - 1) * _HOP
_TAPER = np.hanning(FRAME + 1)[:-1].astype(np.float32) * FRAME  # undoes the FFT's "forward" scaling
_PAUSE = 1e-3  # a patch with less than this share of the loudest one's power


def tag(path: str, network: Callable[[Floats], tuple[Floats, Floats]], bank: Floats) -> tuple[Floats, Floats]:
    """The means of a `musicnn.Network`'s outputs over the file. It raises as `analysis.analyse` does."""
    probabilities, embeddings = network(patches(excerpts(path, plan.patches), bank))
    if not np.isfinite(embeddings).all():
        raise SidecutError("The audio is damaged")
    return probabilities.mean(axis=0), embeddings.mean(axis=0)


def patches(decoded: Sequence[Excerpt], bank: Floats) -> Floats:
    """Up to `plan.PATCHES` log-mel spectrograms, (patches, frames, bands), of what is not a pause."""
    waves = [_resampled(each) for each in decoded]
    pieces = [
        wave[start : start + _PATCH_SAMPLES]
        for wave in waves
        for start in range(0, len(wave) - _PATCH_SAMPLES + 1, _PATCH_SAMPLES)
    ] or [np.resize(np.concatenate(waves), _PATCH_SAMPLES)]  # training repeated short clips too
    power = np.array([piece @ piece for piece in pieces])
    audible = np.flatnonzero(~(power < _PAUSE * power.max()))
    chosen = audible[np.linspace(0, len(audible) - 1, min(len(audible), plan.PATCHES)).round().astype(int)]
    return np.stack([_log_mel(pieces[index], bank) for index in chosen])


def _log_mel(wave: Floats, bank: Floats) -> Floats:
    spectrum = np.fft.rfft(sliding_window_view(wave, FRAME)[::_HOP] * _TAPER, norm="forward")
    return np.asarray(np.log10(10_000 * (np.square(np.abs(spectrum)) @ bank) + 1), np.float32)


def _resampled(excerpt: Excerpt) -> Floats:
    frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(excerpt.samples)[None], "fltp", "mono")
    frame.sample_rate = excerpt.rate
    resampler = av.AudioResampler("fltp", "mono", RATE)
    frames = [*resampler.resample(frame), *resampler.resample(None)]
    return np.concatenate([np.zeros(0, np.float32), *(each.to_ndarray()[0] for each in frames)])
