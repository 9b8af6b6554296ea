"""The first pass's filter banks, as (bins, bands) matrices.

They equal librosa's, whose import alone would cost as much as analysing two albums.
"""

from functools import cache

import numpy as np

from sidecut.sound.arrays import Floats
from sidecut.sound.spectra import BANK_STEP, MEL_BANDS, TOP

_CHROMA_BINS = 36  # three a semitone, so that a recording that is off concert pitch can be put right
_C0 = 440 * 2 ** (-57 / 12)  # Hz
_FAVOURED, _FAVOURED_OCTAVES = 27.5 * 2**3.7, 1.5  # around where chords are played
_ROWS = np.arange(round(TOP / BANK_STEP) + 1) * BANK_STEP  # Hz: fine enough to serve any sample rate


@cache
def mel() -> Floats:
    """On the mel scale of HTK, with a row every `BANK_STEP` Hz."""
    return _triangles(_ROWS, np.geomspace(700 + 20, 700 + TOP, MEL_BANDS + 2) - 700)


@cache
def chroma() -> Floats:
    """A bell for each third of a pitch class, from C, with a row every `BANK_STEP` Hz."""
    hertz = np.maximum(_ROWS, BANK_STEP / 2)[:, None]
    pitch = _CHROMA_BINS * np.log2(hertz / _C0)
    width = np.maximum(_CHROMA_BINS * np.log2(1 + BANK_STEP / hertz), 1)  # low rows span several bins
    offset = (pitch - np.arange(_CHROMA_BINS) + _CHROMA_BINS / 2) % _CHROMA_BINS - _CHROMA_BINS / 2
    bells = np.exp(-2 * (offset / width) ** 2)
    favour = np.exp(-0.5 * (np.log2(hertz / _FAVOURED) / _FAVOURED_OCTAVES) ** 2)
    weights = bells / np.linalg.norm(bells, axis=1, keepdims=True) * favour
    return np.asarray(weights * (weights > 1e-12), np.float32)  # subnormal products are slow


def _triangles(hertz: np.ndarray, edges: np.ndarray) -> Floats:
    """Triangles of area 1, each over three neighbouring `edges`."""
    low, peak, high = edges[:-2], edges[1:-1], edges[2:]
    slopes = np.minimum((hertz[:, None] - low) / (peak - low), (high - hertz[:, None]) / (high - peak))
    return np.asarray(slopes.clip(min=0) * 2 / (high - low), np.float32)
