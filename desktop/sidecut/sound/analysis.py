"""One file to its numbers. This is all that a worker imports, so it needs only NumPy and PyAV."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from sidecut.errors import SidecutError
from sidecut.sound import dynamics, harmony, rhythm, spectra, texture, timbre
from sidecut.sound.arrays import PARTS, Floats, side_by_side
from sidecut.sound.decoding import Excerpt, excerpts

#: Raised whenever the banks, the descriptors or the stored bytes change their meaning.
VERSION = 1

_SHORTEST = 2.9  # seconds: three, less what a codec may trim
_LOUDEST = 100.0  # times full scale; only a damaged file of floats holds more
# The columns of a summary.
_VIEWS = {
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
    summary: bytes
    frames: bytes


def analyse(path: str, banks: Mapping[str, np.ndarray]) -> Analysis:
    """Listen to the file at `path`, with the filter banks of `banks.make_banks`.

    Raises `SidecutError` if the file is at fault, and `OSError` if it could not be read.
    """
    return analyse_excerpts(excerpts(path), banks)


def analyse_excerpts(heard: Sequence[Excerpt], banks: Mapping[str, np.ndarray]) -> Analysis:
    if max(each.end - each.start for each in heard) < _SHORTEST:
        # Only a long track has several excerpts, and then its long ones were lost.
        raise SidecutError("The audio is too short to analyse" if len(heard) == 1 else "The audio is damaged")
    if not all(-_LOUDEST < each.samples.min() <= each.samples.max() < _LOUDEST for each in heard):
        raise SidecutError("The audio is damaged")
    quick, sharp = spectra.quick(heard), spectra.sharp(heard)
    if np.count_nonzero(quick.power > 2 * 10 ** (dynamics.SILENCE / 10)) < 4 * PARTS:
        raise SidecutError("The audio is silent")

    mel = quick.levels(np.square(quick.magnitudes) @ quick.fitted(banks["mel"]))
    passages = rhythm.passages(mel, quick.runs)
    chroma = harmony.chromagram(sharp, banks["chroma"])
    views = {
        **texture.features(quick, mel),
        "waveform": texture.waveform(heard),
        **harmony.features(sharp, chroma),
        **rhythm.features(passages),
    }
    return Analysis(
        descriptors={**dynamics.describe(quick), **rhythm.describe(passages), "key": harmony.key(chroma)},
        summary=side_by_side(*(views[name] for name in _VIEWS)).astype("<f2").tobytes(),
        frames=timbre.pack(quick, mel),
    )


def summary_views(summary: bytes) -> dict[str, Floats]:
    """The views in `Analysis.summary`, (PARTS, n) each."""
    table = np.frombuffer(summary, "<f2").reshape(PARTS, -1).astype(np.float32)
    return dict(zip(_VIEWS, np.split(table, np.cumsum(list(_VIEWS.values()))[:-1], axis=1), strict=True))
