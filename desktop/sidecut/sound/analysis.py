"""Feature extraction for one file. This is all that a worker imports, so it needs only NumPy and PyAV."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sidecut.errors import SidecutError
from sidecut.sound import banks, dynamics, harmony, key, rhythm, spectra, tempo, texture, timbre
from sidecut.sound.arrays import PARTS, Floats, joined
from sidecut.sound.decoding import Excerpt, excerpts

#: Raised whenever the banks, the descriptors or the stored bytes change their meaning.
VERSION = 2
#: The oldest version whose stored bytes mean what today's do, so that one model serves them all.
FEATURES_SINCE = 1

_SHORTEST = 2.9  # seconds: three, less what a codec may trim
_LOUDEST = 100.0  # times full scale; only a damaged file of floats holds more
#: The features in `Analysis.summary`, in order, with their columns. Stored models use these names as keys.
_SUMMARY_WIDTHS = {
    "spectrum": 72,
    "ripples": 112,
    "attacks": 64,
    "glides": 20,
    "waveform": 6,
    "chords": 18,
    "tuning": 12,
    "bass": 30,
    "partials": 40,
    "fluctuation": 60,
    "pumping": 64,
    "repetition": 48,
    "beat": 36,
}


@dataclass(frozen=True, slots=True)
class Analysis:
    """All that is kept of a song's sound. Any model can be fitted from it without decoding again."""

    descriptors: dict[str, float | None]
    summary: bytes  # float16, (PARTS, columns): see `summary_features`
    frames: bytes  # MFCCs: see `timbre.pack`


def analyse(path: str) -> Analysis:
    """Analyse the file at `path`.

    Raises `SidecutError` if the file is at fault, and `OSError` if it could not be read.
    """
    return analyse_excerpts(excerpts(path))


def analyse_excerpts(decoded: Sequence[Excerpt]) -> Analysis:
    if max(each.end - each.start for each in decoded) < _SHORTEST:
        # Only a long track has several excerpts, and then its long ones were lost.
        raise SidecutError(
            "The audio is too short to analyse" if len(decoded) == 1 else "The audio is damaged"
        )
    if not all(-_LOUDEST < each.samples.min() <= each.samples.max() < _LOUDEST for each in decoded):
        raise SidecutError("The audio is damaged")
    short, long = spectra.short_window(decoded), spectra.long_window(decoded)
    if np.count_nonzero(short.power > 2 * 10 ** (dynamics.SILENCE / 10)) < 4 * PARTS:
        raise SidecutError("The audio is silent")

    mel = short.levels(np.square(short.magnitudes) @ short.bin_weights(banks.mel()))
    passages = rhythm.passages(mel, short.runs)
    chroma = harmony.chromagram(long, banks.chroma())
    features = {
        **texture.features(short, mel),
        "waveform": texture.waveform(decoded),
        **harmony.features(long, chroma),
        **rhythm.features(passages),
    }
    return Analysis(
        descriptors={**dynamics.describe(short), **tempo.describe(passages), "key": key.estimate(long)},
        summary=joined(*(features[name] for name in _SUMMARY_WIDTHS)).astype("<f2").tobytes(),
        frames=timbre.pack(short, mel),
    )


def summary_features(summary: bytes) -> dict[str, Floats]:
    """The features in `Analysis.summary`, (PARTS, n) each."""
    table = np.frombuffer(summary, "<f2").reshape(PARTS, -1).astype(np.float32)
    return dict(
        zip(
            _SUMMARY_WIDTHS,
            np.split(table, np.cumsum(list(_SUMMARY_WIDTHS.values()))[:-1], axis=1),
            strict=True,
        )
    )
