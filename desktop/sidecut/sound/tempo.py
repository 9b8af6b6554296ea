"""The tempo, by autocorrelation of the onsets in each of several bands."""

import numpy as np

from sidecut.sound.arrays import Floats, even_bands
from sidecut.sound.rhythm import autocorrelation, centred, power_spectrum
from sidecut.sound.spectra import FRAME_RATE, loudness_scale

_BANDS = 8
_UPSAMPLING = 8
_TEMPOS = np.geomspace(45, 260, 700)
# A beat also repeats after two beats and four, or in a waltz three. Two thirds of a beat does that less well.
_BEATS, _BEAT_WEIGHTS = np.array([1, 2, 3, 4]), np.array([2, 2, 1, 2]) / 7
_LAGS = np.rint(np.outer(60 / _TEMPOS, _BEATS) * FRAME_RATE * _UPSAMPLING).astype(int)
# People tap near 120 beats a minute, and faster where the sound changes faster: see `_expected_tempo`.
_USUAL_TEMPO, _PRIOR_OCTAVES = 120.0, 1.5
_CHANGE_FRAMES = 4  # about a tenth of a second, the shortest time between two notes that are heard apart
_USUAL_CHANGE = 1.2  # about the median of music
_STEADY = 0.015  # onsets below this share of a band's loudness, 0.3 dB, are the ripple of a held sound
_WEAKEST_PULSE = 0.06  # noise reaches 0.05


def describe(passages: Floats) -> dict[str, float | None]:
    """Tempo and its standard deviation between passages, in beats a minute, and the beat's strength.

    `passages` are mel spectrograms in dB, (passages, frames, bands). A tempo that would be a guess is None.
    """
    loudness = loudness_scale(passages)
    salience = _onset_autocorrelation(loudness)[:, _LAGS] @ _BEAT_WEIGHTS
    prior = np.exp(-0.5 * (np.log2(_TEMPOS / _expected_tempo(loudness)) / _PRIOR_OCTAVES) ** 2)
    best = int(np.argmax(salience.mean(axis=0) * prior))
    # Under a quarter apart, so that a passage cannot choose another metrical level.
    near = np.flatnonzero(np.abs(np.log(_TEMPOS / _TEMPOS[best])) < 0.17)
    local = near[salience[:, near].argmax(axis=1)]
    strength = np.clip(salience[:, near].max(axis=1), 1e-6, 1)
    pulse = float(strength.mean())
    if pulse < _WEAKEST_PULSE:
        return {"tempo": None, "tempo_variation": None, "pulse": pulse}
    spread = np.cov(_TEMPOS[local], aweights=strength**2, ddof=0) ** 0.5
    return {"tempo": float(_TEMPOS[best]), "tempo_variation": float(spread), "pulse": pulse}


def _onset_autocorrelation(loudness: Floats) -> Floats:
    """Summed over the bands, so that a bass drum is not taken for a repeat of the snare or the hi-hat."""
    bands = even_bands(loudness.shape[2], _BANDS)
    onsets = centred((np.maximum(loudness[:, 2:] - loudness[:, :-2], 0) @ bands).mT)
    ripple = _STEADY * loudness.mean(axis=1) @ bands
    weights = 1 / (onsets.std(axis=2) + ripple)  # halfway to counting every band the same
    power = np.einsum("pb,pbf->pf", weights, power_spectrum(onsets))
    floor = (weights * ripple**2).sum(axis=1, keepdims=True)
    return autocorrelation(power, frames=onsets.shape[2], floor=floor, upsampling=_UPSAMPLING)


def _expected_tempo(loudness: Floats) -> float:
    """In proportion to how much of the spectrum's variance is change within `_CHANGE_FRAMES`."""
    change = np.square(loudness[:, _CHANGE_FRAMES:] - loudness[:, :-_CHANGE_FRAMES]).mean()
    speed = float(change / (loudness.var(axis=1).mean() + 1e-12)) / _USUAL_CHANGE
    return _USUAL_TEMPO * min(max(speed, 2 / 3), 3 / 2)
