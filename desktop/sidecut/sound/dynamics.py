"""Loudness and rolloff over a whole track (Martinez and Studebaker 2014, section 3), from its excerpts."""

from itertools import pairwise

import numpy as np

from sidecut.sound.arrays import Floats
from sidecut.sound.plan import EDGE
from sidecut.sound.spectra import Spectra, decibels

#: dB below full scale. Anything quieter is silence, so that a digital zero counts no more than a quiet room.
SILENCE = -70.0
_ROLLOFF_SHARE = 0.99


def describe(spectra: Spectra) -> dict[str, float]:
    """Loudness in dB of the mean square, and rolloff and brightness (the spectral centroid) in Hz."""
    level = decibels(np.maximum(spectra.power, 10 ** (SILENCE / 10)))
    times, weights = spectra.times, _frame_weights(spectra)
    mean = np.average(level, weights=weights)
    level_high, level_low = _quantiles(level, weights, (0.9, 0.1))

    # Frames overlap by half, so every other one still sees all the sound.
    rows = np.flatnonzero(level > SILENCE + 0.01)[::2]
    magnitudes = spectra.magnitudes[rows]
    below = np.cumsum(magnitudes, axis=1)
    total = below[:, -1:]
    rolloff = np.argmax(below >= _ROLLOFF_SHARE * total, axis=1) * spectra.bin_width
    high, mid, low = _quantiles(rolloff, weights[rows], (0.9, 0.5, 0.1))
    centroid = magnitudes @ spectra.frequencies / total[:, 0]
    return {
        "loudness": float(mean),
        "loudness_start": float(level[times < max(EDGE, times[0] + 1)].mean()),
        "loudness_end": float(level[times > times[-1] - EDGE].mean()),
        "loudness_high": level_high,
        "loudness_low": level_low,
        "loudness_variance": float(np.average((level - mean) ** 2, weights=weights)),
        "rolloff_high": high,
        "rolloff_mid": mid,
        "rolloff_low": low,
        "brightness": float(np.average(centroid, weights=weights[rows])),
    }


def _frame_weights(spectra: Spectra) -> Floats:
    """The seconds of the track that each frame represents. An excerpt represents the time nearest to it."""
    times, runs = spectra.times, spectra.runs
    middles = [(times[early.stop - 1] + times[late.start]) / 2 for early, late in pairwise(runs)]
    end = times[-1] + times[0]  # the last excerpt is as far from the end as the first is from the start
    seconds = np.maximum(np.diff([0.0, *middles, end]), 1e-3)
    counts = np.array([run.stop - run.start for run in runs])
    return np.repeat(seconds / counts, counts).astype(np.float32)


def _quantiles(values: Floats, weights: Floats, shares: tuple[float, ...]) -> list[float]:
    return [float(each) for each in np.quantile(values, shares, weights=weights, method="inverted_cdf")]
