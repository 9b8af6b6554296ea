"""The filter banks. They are made once, because librosa is too heavy to load in a worker."""

import numpy as np

from sidecut.sound.spectra import BANK_STEP, MEL_BANDS, TOP


def make_banks() -> dict[str, np.ndarray]:
    """Weights by frequency, one row every `BANK_STEP` Hz: fine enough to serve any sample rate."""
    import librosa

    rate = 2 * TOP
    size = round(rate / BANK_STEP)
    mel = librosa.filters.mel(sr=rate, n_fft=size, n_mels=MEL_BANDS, fmin=20.0, htk=True)
    # Three bins a semitone, so that a recording that is off concert pitch can be put right.
    chroma = librosa.filters.chroma(sr=rate, n_fft=size, n_chroma=36, ctroct=3.7, octwidth=1.5)
    return {"mel": np.ascontiguousarray(mel.T), "chroma": np.ascontiguousarray(chroma.T)}
