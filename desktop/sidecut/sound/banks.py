"""The filter banks. They are made once, because librosa is too heavy to load in a worker."""

import numpy as np

from sidecut.sound import tagger
from sidecut.sound.spectra import BANK_STEP, MEL_BANDS, TOP

_CHROMA_BINS = 36  # three a semitone, so that a recording that is off concert pitch can be put right
_C0 = 440 * 2 ** (-57 / 12)  # Hz
_FAVOURED, _FAVOURED_OCTAVES = 27.5 * 2**3.7, 1.5  # around where chords are played


def make_banks() -> dict[str, np.ndarray]:
    """Weights by frequency. The first pass's have a row every `BANK_STEP` Hz, to serve any sample rate."""
    import librosa

    rate = 2 * TOP
    size = round(rate / BANK_STEP)
    mel = librosa.filters.mel(sr=rate, n_fft=size, n_mels=MEL_BANDS, fmin=20.0, htk=True)
    return {
        "mel": np.ascontiguousarray(mel.T),
        "chroma": _chroma(librosa.fft_frequencies(sr=rate, n_fft=size)),
        "tagger": np.ascontiguousarray(librosa.filters.mel(sr=tagger.RATE, n_fft=tagger.FRAME, n_mels=96).T),
    }


def _chroma(hertz: np.ndarray) -> np.ndarray:
    """A bell for each pitch class, from C. librosa's own makes a new installation compile for ten seconds."""
    hertz = np.maximum(hertz, BANK_STEP / 2)[:, None]
    pitch = _CHROMA_BINS * np.log2(hertz / _C0)
    width = np.maximum(_CHROMA_BINS * np.log2(1 + BANK_STEP / hertz), 1)  # low rows span several bins
    offset = (pitch - np.arange(_CHROMA_BINS) + _CHROMA_BINS / 2) % _CHROMA_BINS - _CHROMA_BINS / 2
    bells = np.exp(-2 * (offset / width) ** 2)
    favour = np.exp(-0.5 * (np.log2(hertz / _FAVOURED) / _FAVOURED_OCTAVES) ** 2)
    return np.asarray(bells / np.linalg.norm(bells, axis=1, keepdims=True) * favour, np.float32)
