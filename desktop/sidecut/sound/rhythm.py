"""Tempo, and how the sound moves over seconds, from the long excerpts."""

import numpy as np

from sidecut.sound import plan
from sidecut.sound.arrays import PARTS, Floats, cosines, log_bands, side_by_side
from sidecut.sound.spectra import FRAME_RATE

_FRAMES = int(plan.LONG * FRAME_RATE) - 4
_PADDED = 512  # over twice `_FRAMES`, so that the autocorrelation does not wrap round
_FINER = 8  # autocorrelation values for each frame of lag
_REGISTERS = 4
_TEMPOS = np.geomspace(50, 220, 600)
# People tap near 120 beats a minute, within about an octave.
_PREFERENCE = np.exp(-0.5 * np.log2(_TEMPOS / 120) ** 2)
# A true beat also repeats after two, three and four beats. Half a beat tells it from a dotted one.
_BEATS = np.array([0.5, 1, 2, 3, 4])
_BEAT_WEIGHTS = np.array([0.5, 1, 1, 0.5, 1]) / 4
_LAGS = np.rint(np.outer(60 / _TEMPOS, _BEATS) * FRAME_RATE * _FINER).astype(int)
_WEAKEST_PULSE = 0.12  # noise stays below this
_STEADY = 0.15  # dB: onsets weaker than this are the ripple of a held sound


def passages(mel: Floats, runs: list[slice]) -> Floats:
    """Unbroken stretches of `mel`, (frames, bands) in dB, as (passages, frames, bands)."""
    size = min(_FRAMES, max(run.stop - run.start for run in runs))
    starts = [start for run in runs for start in range(run.start, run.stop - size + 1, size)]
    return np.stack([mel[start : start + size] for start in starts])


def describe(stretches: Floats) -> dict[str, float | None]:
    """Tempo and its standard deviation between passages, in beats a minute, and the beat's strength."""
    repeats = _repeats(_onsets(stretches).mean(axis=1))
    salience = repeats[:, _LAGS] @ _BEAT_WEIGHTS
    # A passage votes by the square of its evidence, so a clear beat outweighs a vague introduction.
    best = int(np.argmax((np.maximum(salience, 0) ** 2).mean(axis=0) ** 0.5 * _PREFERENCE))
    # Under a quarter apart, so that a passage cannot choose another metrical level.
    near = np.flatnonzero(np.abs(np.log(_TEMPOS / _TEMPOS[best])) < 0.17)
    local = near[salience[:, near].argmax(axis=1)]
    strength = np.clip(salience[:, near].max(axis=1), 1e-6, 1)
    pulse = float(strength.mean())
    if pulse < _WEAKEST_PULSE:
        return {"tempo": None, "tempo_variation": None, "pulse": pulse}
    spread = np.cov(_TEMPOS[local], aweights=strength**2, ddof=0) ** 0.5
    return {"tempo": float(_TEMPOS[best]), "tempo_variation": float(spread), "pulse": pulse}


def features(stretches: Floats) -> dict[str, Floats]:
    """Views of the rhythm, (PARTS, n) each."""
    chosen = stretches[np.linspace(0, len(stretches) - 1, PARTS).round().astype(int)]
    return {"fluctuation": _fluctuation(chosen), "beat": _beat(_onsets(chosen))}


def _fluctuation(stretches: Floats) -> Floats:
    """How strongly broad and fine shapes of the spectrum swell, at each speed from 0.4 to 18 Hz."""
    _, frames, bands = stretches.shape
    shapes = (stretches @ cosines(bands, 40)).mT
    tapered = (shapes - shapes.mean(axis=2, keepdims=True)) * np.hanning(frames).astype(np.float32) ** 0.5
    power = np.abs(np.fft.rfft(tapered, 256, norm="ortho")) ** 2
    by_speed = power @ log_bands(129, FRAME_RATE / 256, 0.4, 18, 10)
    return side_by_side(np.log(by_speed.mT @ log_bands(41, 1, 1, 32, 6)[1:] + 0.01))


def _beat(onsets: Floats) -> Floats:
    """How regular and how sudden the onsets of each register are, whatever the tempo."""
    repeats = _repeats(onsets)[..., : 130 * _FINER : _FINER]
    peaks = np.maximum.reduceat(repeats, [8, 30, 70], axis=2)
    skew = (onsets * onsets * onsets).mean(axis=2) / (onsets.std(axis=2) + _STEADY) ** 3
    return side_by_side(peaks, repeats[..., 8:].std(axis=2), repeats[..., 2:6], skew)


def _onsets(stretches: Floats) -> Floats:
    """The rise in level from low to high registers, in dB about its mean: (passages, registers, frames)."""
    rise = np.maximum(stretches[:, 2:] - stretches[:, :-2], 0)
    bands = rise.shape[2]
    pool = np.repeat(np.eye(_REGISTERS, dtype=np.float32), bands // _REGISTERS, axis=0) * _REGISTERS / bands
    pooled = (rise @ pool).mT
    onsets: Floats = pooled - pooled.mean(axis=2, keepdims=True)
    return onsets


def _repeats(onsets: Floats) -> Floats:
    """The autocorrelation along the last axis, interpolated. It is near 1 at the period of a steady beat."""
    frames = onsets.shape[-1]
    power = np.abs(np.fft.rfft(onsets, _PADDED, norm="ortho")) ** 2
    power[..., : _PADDED // 100] = 0  # a swell that takes seconds is no beat
    sums = np.fft.irfft(power, _PADDED * _FINER, norm="forward")[..., : _PADDED * _FINER // 2]
    # Long lags rest on few products, so they are only partly made up for.
    overlap = np.maximum(1 - np.arange(sums.shape[-1], dtype=np.float32) / (frames * _FINER), 0.4)
    repeats: Floats = sums / (sums[..., :1] + frames * _STEADY**2) / overlap
    return repeats
