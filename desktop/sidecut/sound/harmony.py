"""Tonal features from the long-window spectra: chroma, tuning, bass and partials."""

import numpy as np

from sidecut.sound.arrays import Floats, in_parts, joined, log_bands, logarithm
from sidecut.sound.spectra import Spectra

_BASS = np.arange(1, 21) * 6.5  # Hz


def chromagram(spectra: Spectra, bank: Floats) -> Floats:
    """Each audible frame's shares of the pitch classes from C, (frames, 12), at the song's own tuning."""
    thirds = spectra.magnitudes[spectra.audible()] @ spectra.bin_weights(bank)
    in_tune = (int(thirds.sum(axis=0).reshape(12, 3).sum(axis=0).argmax()) + 1) % 3 - 1
    classes = np.roll(thirds, -in_tune, axis=1)[:, ::3] + 1e-12
    return np.asarray(classes / classes.sum(axis=1, keepdims=True), np.float32)


def features(spectra: Spectra, chroma: Floats) -> dict[str, Floats]:
    """Features of the notes, (PARTS, n) each."""
    rows = in_parts(spectra.audible())
    magnitudes = spectra.magnitudes[rows]
    level = spectra.levels(magnitudes * magnitudes)
    return {
        "chords": _chords(chroma[in_parts(np.arange(len(chroma)))]),
        "tuning": _tuning(magnitudes, spectra),
        "bass": _bass(level, spectra.bin_width),
        "partials": _partials(level, spectra.bin_width),
    }


def _chords(chroma: Floats) -> Floats:
    """The Fourier magnitudes of the chroma, which are the same in every key, and how fast they change."""
    intervals = np.fft.rfft(chroma)[..., 1:]
    strength = np.abs(intervals)
    change = np.abs(intervals - np.roll(intervals, 1, axis=1)).mean(axis=1)
    return logarithm(joined(strength.mean(axis=1), np.abs(intervals.mean(axis=1)), change), floor=0.01)


def _tuning(magnitudes: Floats, spectra: Spectra) -> Floats:
    """Where the partials lie between the semitones of concert pitch, and how strictly, in three registers."""
    bands = log_bands(magnitudes.shape[2], spectra.bin_width, 400, 2400, 3)
    angle = 24 * np.pi * np.log2(np.maximum(spectra.frequencies, 1) / 440)[:, None]
    offsets = magnitudes @ (bands * np.cos(angle)) + 1j * (magnitudes @ (bands * np.sin(angle)))
    total = (magnitudes @ bands).mean(axis=1) + 1e-12
    mean = offsets.mean(axis=1) / total
    return joined(mean.real, mean.imag, np.abs(mean), np.abs(offsets).mean(axis=1) / total)


def _bass(level: Floats, bin_width: float) -> Floats:
    """The spectrum below 130 Hz, where the drums, the room and the mastering show."""
    lowest = level[..., :32] @ np.maximum(0, 1 - np.abs(np.arange(32)[:, None] - _BASS / bin_width))
    mean, spread = lowest.mean(axis=1), lowest.std(axis=1)
    return joined(mean, spread[:, ::2])


def _partials(level: Floats, bin_width: float) -> Floats:
    """Spectral flux, slope and contrast in ten bands: how steady and how distinct the partials are."""
    bands = log_bands(level.shape[2], bin_width, 60, 3000, 10)
    change = np.abs(level - np.roll(level, 1, axis=1)).mean(axis=1)
    slope = np.abs(np.gradient(level, axis=2)).mean(axis=1)
    lasting = np.abs(np.gradient(level.mean(axis=1), axis=1))
    spread = np.sqrt(np.maximum((level * level) @ bands - (level @ bands) ** 2, 0)).mean(axis=1)
    return logarithm(joined(change @ bands, slope @ bands, lasting @ bands, spread), floor=0.1)
