"""The key, from a pitch class profile of spectral peaks (after Gómez, 2006) and published key profiles."""

import numpy as np

from sidecut.sound.arrays import Floats, unit
from sidecut.sound.spectra import Spectra

# How much each degree of the scale is heard, in major and in minor: in scores of classical music (Albrecht
# and Shanahan, 2013), and in recordings of dance music ("bgate": Faraldo, Jordà and Herrera, 2017).
_PUBLISHED = np.array(
    [
        [
            [0.238, 0.006, 0.111, 0.006, 0.137, 0.094, 0.016, 0.214, 0.009, 0.080, 0.008, 0.081],
            [0.220, 0.006, 0.104, 0.123, 0.019, 0.103, 0.012, 0.214, 0.062, 0.022, 0.061, 0.052],
        ],
        [
            [1.00, 0.00, 0.42, 0.00, 0.53, 0.37, 0.00, 0.77, 0.00, 0.38, 0.21, 0.30],
            [1.00, 0.00, 0.36, 0.39, 0.00, 0.38, 0.00, 0.74, 0.27, 0.00, 0.42, 0.23],
        ],
    ],
    np.float32,
)
_MODES = (_PUBLISHED / _PUBLISHED.sum(axis=2, keepdims=True)).mean(axis=0)
_KEYS = unit(np.array([np.roll(mode - mode.mean(), tonic) for mode in _MODES for tonic in range(12)]))

# MIDI notes. From C5 to C7 peaks count ever less: they are overtones, whose major third hides a minor key.
_LOWEST, _FADING, _HIGHEST = 28, 72, 96
_LOWEST_TUNED = 55  # below this, bins are too wide to tell the tuning
_BACKGROUND_BINS, _ENVELOPE_BINS = 21, 41
# The best profile's correlation, times the pitch classes' spread as a share of their mean. Below this a key
# is a guess: noise reaches 0.1, and tonal music about 0.5.
_LEAST_CLARITY = 0.25


def estimate(spectra: Spectra) -> float | None:
    """0 to 11 for C to B major, 12 to 23 for minor, or None where it would be a guess."""
    profile = pitch_classes(spectra)
    correlations = _KEYS @ unit(profile - profile.mean())
    if correlations.max() * profile.std() <= _LEAST_CLARITY * profile.mean():
        return None
    return float(correlations.argmax())


def pitch_classes(spectra: Spectra) -> Floats:
    """How much of each of the 12 pitch classes from C is heard, at the song's own tuning."""
    frames, pitches, strengths = _peaks(spectra)
    turns = 2 * np.pi * pitches
    tuned = strengths * (pitches > _LOWEST_TUNED)
    pitches = pitches - np.arctan2(tuned @ np.sin(turns), tuned @ np.cos(turns)) / (2 * np.pi)
    notes = np.rint(pitches)
    register = np.clip((_HIGHEST - notes) / (_HIGHEST - _FADING), 0, 1) * (notes >= _LOWEST)
    weights = strengths * register * np.cos(np.pi * (pitches - notes)) ** 2
    weights /= np.sqrt(
        np.bincount(frames, weights)[frames] + 1e-12
    )  # so that loud frames do not decide alone
    return np.bincount(notes.astype(int) % 12, weights, minlength=12).astype(np.float32)


def _peaks(spectra: Spectra) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each peak's frame, its MIDI pitch, and how far it stands above its surroundings."""
    low, high = (int(440 * 2 ** ((note - 69) / 12) / spectra.bin_width) for note in (_LOWEST, _HIGHEST))
    magnitudes = spectra.magnitudes[spectra.audible(), : high + _ENVELOPE_BINS // 2] + 1e-9
    background = _moving_mean(magnitudes, _BACKGROUND_BINS)
    below, middle, above = (magnitudes[:, low + step : high + step] for step in (-1, 0, 1))
    frames, bins = np.nonzero((middle > below) & (middle >= above) & (middle > background[:, low:high]))
    bins += low
    left, top, right = (np.log(magnitudes[frames, bins + step]) for step in (-1, 0, 1))
    hertz = (bins + 0.5 * (left - right) / np.minimum(left - 2 * top + right, -1e-6)) * spectra.bin_width
    # Half whitened, so that the mix's tone colour matters less, and compressed as loudness is.
    envelope = _moving_mean(magnitudes.mean(axis=0, keepdims=True), _ENVELOPE_BINS)[0] ** 0.25
    strengths = (np.sqrt(magnitudes[frames, bins]) - np.sqrt(background[frames, bins])) / envelope[bins]
    return frames, (69 + 12 * np.log2(hertz / 440)).astype(np.float32), strengths


def _moving_mean(rows: Floats, width: int) -> Floats:
    sums = np.cumsum(np.pad(rows, ((0, 0), (width // 2 + 1, width // 2)), "edge"), axis=1)
    means: Floats = np.maximum((sums[:, width:] - sums[:, :-width]) / width, 1e-9)
    return means
