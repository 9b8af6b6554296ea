"""The second pass over a file: musicnn's tags and embedding, from a few patches of its mel spectrogram."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from sidecut.errors import SidecutError
from sidecut.sound import plan
from sidecut.sound.arrays import Floats
from sidecut.sound.decoding import Excerpt, excerpts

#: Raised whenever the stored probabilities or embedding change their meaning.
VERSION = 1

# What the network was trained on: Hz, the samples in a frame, and mel bands.
_RATE, _FRAME, _BANDS = 16_000, 512, 96
_FRAMES = 187  # in a patch. They overlap by half.
_PAUSE = 1e-3  # a patch with less than this share of the loudest one's power


def mel_bank() -> Floats:
    """The filters that the network was trained with, (bins, bands). Loading librosa takes a second."""
    import librosa

    return np.ascontiguousarray(librosa.filters.mel(sr=_RATE, n_fft=_FRAME, n_mels=_BANDS).T)


def tag(path: str, network: Callable[[Floats], tuple[Floats, Floats]], bank: Floats) -> tuple[Floats, Floats]:
    """The means of a `musicnn.Network`'s outputs over the file. It raises as `analysis.analyse` does."""
    probabilities, embeddings = network(patches(excerpts(path, plan.patches), bank))
    if not np.isfinite(embeddings).all():
        raise SidecutError("The audio is damaged")
    return probabilities.mean(axis=0), embeddings.mean(axis=0)


def patches(decoded: Sequence[Excerpt], bank: Floats) -> Floats:
    """Up to `plan.PATCHES` log-mel spectrograms, (patches, frames, bands), of what is not a pause."""
    # Nothing is resampled: a frame of the same seconds has the same bins. Its size is rounded for the FFT.
    size = 16 * round(_FRAME * decoded[0].rate / _RATE / 16)
    length = (_FRAMES + 1) * size // 2
    pieces = [
        each.samples[start : start + length]
        for each in decoded
        for start in range(0, len(each.samples) - length + 1, length)
    ] or [np.resize(np.concatenate([each.samples for each in decoded]), length)]  # as in its training
    power = np.array([piece @ piece for piece in pieces])
    audible = np.flatnonzero(~(power < _PAUSE * power.max()))
    chosen = audible[np.linspace(0, len(audible) - 1, min(len(audible), plan.PATCHES)).round().astype(int)]
    return np.stack([_log_mel(pieces[index], size, bank) for index in chosen])


def _log_mel(samples: Floats, size: int, bank: Floats) -> Floats:
    taper = np.hanning(size + 1)[:-1].astype(np.float32) * _FRAME
    frames = sliding_window_view(samples, size)[:: size // 2]
    power = np.square(np.abs(np.fft.rfft(frames * taper, norm="forward")[:, : len(bank)]))
    return np.asarray(np.log10(10_000 * (power @ bank[: power.shape[1]]) + 1), np.float32)
