"""Features of the mel spectrogram and the waveform over about a tenth of a second."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from sidecut.sound.arrays import (
    Floats,
    Rows,
    dct_basis,
    even_bands,
    in_parts,
    joined,
    log_bands,
    logarithm,
)
from sidecut.sound.decoding import Excerpt
from sidecut.sound.spectra import MEL_BANDS, WINDOW, Spectra

# Ripples along the mel axis, as (bands in a period, places): from single partials to formants.
_RIPPLES = ((3, 10), (6, 8), (12, 6), (24, 4))


def features(spectra: Spectra, mel: Floats) -> dict[str, Floats]:
    """Features of the texture, (PARTS, n) each, from `mel`: (frames, bands) in dB."""
    rows = _inner(spectra)
    return {
        "spectrum": mel[rows].mean(axis=1) @ dct_basis(MEL_BANDS, 72),
        "ripples": _ripples(mel, rows),
        "attacks": _attacks(mel, rows),
        "glides": _glides(mel, rows),
    }


def waveform(excerpts: Sequence[Excerpt]) -> Floats:
    """Level, crest factor and asymmetry, (PARTS, n): the marks of a limiter, and of voices and brass."""
    size = round(excerpts[0].rate * WINDOW)
    sums = []
    for excerpt in excerpts:
        blocks = excerpt.samples[: len(excerpt.samples) // size * size].reshape(-1, size)
        squares = blocks * blocks
        sums.append([squares.sum(axis=1), squares.max(axis=1), np.vecdot(squares, blocks)])
    square, peak, cube = np.concatenate(sums, axis=1)
    rows = in_parts(np.flatnonzero(square >= square.mean() / 1000))
    power = square[rows] / size + 1e-12
    shape = np.stack(
        [np.log(power) / 4, np.log1p(peak[rows] / power), cube[rows] / size / power**1.5], axis=2
    )
    return joined(shape.mean(axis=1), shape.std(axis=1))


def _inner(spectra: Spectra) -> Rows:
    """The audible frames that have two neighbours on each side in their excerpt, in parts."""
    inner = np.concatenate([np.arange(run.start + 2, run.stop - 2) for run in spectra.runs])
    audible = np.intersect1d(inner, spectra.audible(), assume_unique=True)
    return in_parts(audible if len(audible) else inner)


def _ripples(mel: Floats, rows: Rows) -> Floats:
    """The strength of spectro-temporal Gabor patterns: each ripple as it stands, and at three speeds."""
    response = (mel @ _gabor_filters()).view(np.complex64)
    now, before, after = response[rows], response[rows - 1], response[rows + 1]
    patterns = (now, after - before, after + before - 2 * now, response[rows + 2] - response[rows - 2])
    return logarithm(joined(*(np.abs(each).mean(axis=1) for each in patterns)), floor=0.05)


@cache
def _gabor_filters() -> Floats:
    """(MEL_BANDS, 2 n): the real and imaginary parts of each filter, side by side."""
    bands = np.arange(MEL_BANDS)
    filters = []
    for period, places in _RIPPLES:
        for centre in np.linspace(0, MEL_BANDS, places + 2)[1:-1]:
            window = np.exp(-0.5 * ((bands - centre) / max(period / 2, 3)) ** 2)
            wave = np.exp(2j * np.pi * bands / period)
            filters.append((wave - np.average(wave, weights=window)) * window / window.sum())
    return np.stack(filters, axis=1).astype(np.complex64).view(np.float32)


def _glides(mel: Floats, rows: Rows) -> Floats:
    """Frequency modulation in five registers: how far change is partials sliding, as in a vibrato."""
    registers = log_bands(MEL_BANDS, 1, 20, 80, 5)
    change, slope = mel[rows + 1] - mel[rows - 1], np.gradient(mel[rows], axis=2)
    shared, sloping = (change * slope) @ registers, (slope * slope) @ registers + 1
    sliding = shared / np.sqrt(((change * change) @ registers + 1) * sloping)
    strengths = (np.abs(sliding).mean(axis=1), np.abs(shared / sloping).mean(axis=1), sliding.std(axis=1))
    return joined(logarithm(joined(*strengths), floor=0.01), sliding.mean(axis=1))


def _attacks(mel: Floats, rows: Rows) -> Floats:
    """In 16 bands: the spread, mean size and skew of the changes in level, and the level at onsets."""
    bands = mel @ even_bands(MEL_BANDS, 16)
    change = bands[rows + 1] - bands[rows - 1]
    spread = change.std(axis=1, keepdims=True) + 0.1
    scaled = change / spread
    onset = np.maximum(change, 0).mean(axis=2, keepdims=True) ** 3 + 1e-6
    struck = (onset * (bands[rows + 1] - bands[rows].mean(axis=1, keepdims=True))).sum(axis=1)
    signed_square = (scaled * np.abs(scaled)).mean(axis=1)
    return joined(np.log(spread), np.abs(scaled).mean(axis=1), signed_square, struck / onset.sum(axis=1))
