"""MFCC frames: how they are stored, and the covariance features that are computed from them."""

from dataclasses import dataclass

import numpy as np

from sidecut.sound.arrays import Floats, dct_basis, in_parts
from sidecut.sound.spectra import MEL_BANDS, Spectra, loudness_scale

COEFFICIENTS = 30
_MOST_FRAMES = 512  # keeps a track within 25 KB of the library
# dB for each step of a byte. The first coefficients, level and tilt, range the widest.
_STEPS = np.maximum(4 / np.arange(1, COEFFICIENTS + 1) ** 0.7, 0.6).astype(np.float32)
_USUAL_LEVEL = -45.0  # dB of a band, relative to the whole


@dataclass(frozen=True, slots=True)
class Frames:
    cepstra: Floats  # (frames, COEFFICIENTS)
    deltas: Floats  # the same shape: the change since 46 ms before


def pack(spectra: Spectra, mel: Floats) -> bytes:
    """Audible frames that do not overlap, a byte a coefficient, each with a flag for following the last."""
    rows = spectra.audible()
    rows = rows[rows % 2 == rows[0] % 2]
    if len(rows) > _MOST_FRAMES:
        # Thinned in groups, so that most frames keep their neighbour.
        groups = np.linspace(0, len(rows) - 16, _MOST_FRAMES // 16).astype(int)
        rows = rows[(groups[:, None] + np.arange(16)).ravel()]
    cepstra = (mel[rows] - _USUAL_LEVEL) @ dct_basis(MEL_BANDS, COEFFICIENTS)
    follows = np.abs(np.diff(spectra.times[rows], prepend=-1.0)) < 0.05
    return np.column_stack([np.clip(np.rint(cepstra / _STEPS), -127, 127), follows]).astype(np.int8).tobytes()


def unpack(packed: bytes) -> Frames:
    table = np.frombuffer(packed, np.int8).reshape(-1, COEFFICIENTS + 1)
    cepstra = table[:, :-1] * _STEPS
    rows = np.flatnonzero(table[:, -1])
    if not len(rows):
        return Frames(cepstra, np.zeros_like(cepstra))
    return Frames(cepstra[rows], cepstra[rows] - cepstra[rows - 1])


def observations(frames: Frames) -> Floats:
    """What the mixture models, (frames, 40): cepstra about the song's own mean, and their deltas."""
    cepstra = frames.cepstra[:, :20]
    return np.hstack([cepstra - cepstra.mean(axis=0), frames.deltas[:, :20]])


def features(frames: Frames) -> dict[str, Floats]:
    """Features of the timbre, (PARTS, n) each: the log-covariances of MFCCs, deltas and band loudness."""
    rows = in_parts(np.arange(len(frames.cepstra)))
    cepstra = frames.cepstra[rows]
    bands = cepstra @ dct_basis(COEFFICIENTS, COEFFICIENTS).T * (COEFFICIENTS / MEL_BANDS) ** 0.5
    return {  # stored models use these names as keys
        "colours": _log_covariance(cepstra, floor=1.0),
        "changes": _log_covariance(frames.deltas[rows][..., :20], floor=1.0),
        "voices": _log_covariance(loudness_scale(bands), floor=3e-3),
    }


def _log_covariance(parts: Floats, *, floor: float) -> Floats:
    """The upper triangle of the matrix logarithm, in which covariances compare by Euclidean distance."""
    centred = parts - parts.mean(axis=(0, 1))
    values, vectors = np.linalg.eigh(centred.mT @ centred / parts.shape[1])
    logarithm: Floats = (vectors * np.log(np.maximum(values, 0) + floor)[:, None]) @ vectors.mT
    above, beside = np.triu_indices(parts.shape[2])
    return logarithm[:, above, beside]
