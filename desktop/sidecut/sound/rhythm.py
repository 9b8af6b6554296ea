"""Rhythm features, from the long excerpts."""

import numpy as np

from sidecut.sound import plan
from sidecut.sound.arrays import PARTS, Floats, dct_basis, even_bands, joined, log_bands, logarithm
from sidecut.sound.spectra import FRAME_RATE, loudness_scale

_FRAMES = int(plan.LONG * FRAME_RATE) - 4
_PADDED = 512  # over twice `_FRAMES`, so that the autocorrelation does not wrap round
_REGISTERS = 4
_STEADY = 0.15  # dB: onsets weaker than this are the ripple of a held sound


def passages(mel: Floats, runs: list[slice]) -> Floats:
    """Unbroken stretches of `mel`, (frames, bands) in dB, as (passages, frames, bands)."""
    size = min(_FRAMES, max(run.stop - run.start for run in runs))
    starts = [start for run in runs for start in range(run.start, run.stop - size + 1, size)]
    return np.stack([mel[start : start + size] for start in starts])


def features(stretches: Floats) -> dict[str, Floats]:
    """Features of the rhythm, (PARTS, n) each."""
    chosen = stretches[np.linspace(0, len(stretches) - 1, PARTS).round().astype(int)]
    bands = chosen.shape[2]
    shapes = centred((chosen @ dct_basis(bands, 48)).mT)
    by_detail = log_bands(49, 1, 1, 32, 6)[1:].T
    loudness = centred((loudness_scale(chosen) @ even_bands(bands, 8)).mT)
    return {
        # The modulation spectra of the cepstra, and of each band's loudness.
        "fluctuation": logarithm(joined(by_detail @ _modulation_spectrum(shapes, rates=10)), floor=0.01),
        "pumping": logarithm(joined(_modulation_spectrum(loudness, rates=8)), floor=1e-6),
        "repetition": _repetition(by_detail @ power_spectrum(shapes), frames=chosen.shape[1]),
        "beat": _beat(_onsets(chosen)),
    }


def _modulation_spectrum(curves: Floats, *, rates: int) -> Floats:
    """The power of each curve, along the last axis, in `rates` bands from 0.4 to 18 Hz."""
    taper = np.sqrt(np.hanning(curves.shape[-1]).astype(np.float32))
    return power_spectrum(curves * taper) @ log_bands(_PADDED // 2 + 1, FRAME_RATE / _PADDED, 0.4, 18, rates)


def _repetition(power: Floats, *, frames: int) -> Floats:
    """The autocorrelation of the cepstra: how soon it decays, and how far it recovers, as in a loop."""
    sums = np.fft.irfft(power)[..., :120]
    overlap = np.maximum(1 - np.arange(120, dtype=np.float32) / frames, 0.25)
    similarity: Floats = (sums / (sums[..., :1] + 1e-5) / overlap).astype(np.float32)
    regained = similarity - np.minimum.accumulate(similarity, axis=2)
    fading = similarity[..., [1, 2, 4, 8, 16]]
    return joined(fading, regained.max(axis=2), regained[..., :40].max(axis=2), regained.mean(axis=2))


def _beat(onsets: Floats) -> Floats:
    """How regular and how sudden the onsets of each register are, whatever the tempo."""
    correlation = autocorrelation(
        power_spectrum(onsets), frames=onsets.shape[2], floor=_STEADY**2, upsampling=1
    )[..., :130]
    peaks = np.maximum.reduceat(correlation, [8, 30, 70], axis=2)
    skew = (onsets * onsets * onsets).mean(axis=2) / (onsets.std(axis=2) + _STEADY) ** 3
    return joined(peaks, correlation[..., 8:].std(axis=2), correlation[..., 2:6], skew)


def _onsets(stretches: Floats) -> Floats:
    """Onset strength (rectified spectral flux) in dB about its mean: (passages, registers, frames)."""
    rise = np.maximum(stretches[:, 2:] - stretches[:, :-2], 0)
    return centred((rise @ even_bands(rise.shape[2], _REGISTERS)).mT)


def autocorrelation(power: Floats, *, frames: int, floor: float | Floats, upsampling: int) -> Floats:
    """From the `power_spectrum` of some onsets, with `upsampling` values for each frame of lag.

    It is near 1 at the period of a steady beat whose variance is well above `floor`.
    """
    power = power * (np.arange(power.shape[-1]) >= _PADDED // 100)  # a swell that takes seconds is no beat
    sums = np.fft.irfft(power, _PADDED * upsampling, norm="forward")[..., : _PADDED * upsampling // 2]
    # Long lags rest on few products, so they are only partly compensated.
    overlap = np.maximum(1 - np.arange(sums.shape[-1], dtype=np.float32) / (frames * upsampling), 0.4)
    return np.asarray(sums / (sums[..., :1] + frames * floor) / overlap, np.float32)


def power_spectrum(curves: Floats) -> Floats:
    power: Floats = np.abs(np.fft.rfft(curves, _PADDED, norm="ortho")) ** 2
    return power


def centred(curves: Floats) -> Floats:
    centred: Floats = curves - curves.mean(axis=-1, keepdims=True)
    return centred
