"""A small synthesiser for the demo's songs."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

RATE = 22_050

Wave = NDArray[np.float64]

_MAJOR = np.array([0, 2, 4, 5, 7, 9, 11])
_MINOR = np.array([0, 2, 3, 5, 7, 8, 10])


class Band:
    """One song being synthesised. Times are in beats, and pitches are MIDI numbers."""

    def __init__(self, random: np.random.Generator, *, tempo: float, seconds: float) -> None:
        self.random = random
        self._beat = 60 / tempo
        self._samples = np.zeros(round(seconds * RATE))
        self._tonic = int(random.integers(45, 57))
        self._scale = _MINOR if random.random() < 0.5 else _MAJOR

    def bars(self) -> Iterator[tuple[int, NDArray[np.int64]]]:
        """The first beat of each bar, with its triad."""
        degrees = [0, *self.random.choice([3, 4, 5], 2, replace=False), 0]
        for bar in range(int(len(self._samples) / RATE / self._beat / 4) + 1):
            octaves, steps = np.divmod(degrees[bar % 4] + np.array([0, 2, 4]), 7)
            yield 4 * bar, self._tonic + 12 * octaves + self._scale[steps]

    def time(self, beats: float) -> Wave:
        return np.arange(round(beats * self._beat * RATE)) / RATE

    def phase(self, pitch: float, beats: float) -> Wave:
        """A note's progress, in cycles."""
        return self.time(beats) * 440 * float(2 ** ((pitch - 69) / 12))

    def add(self, beat: float, wave: Wave, *, level: float, decay: float = 0) -> None:
        stretch = self._samples[round(beat * self._beat * RATE) :][: len(wave)]
        seconds = np.arange(len(wave)) / RATE
        without_clicks = np.minimum(1, np.minimum(seconds, seconds[::-1]) / 0.004)
        stretch += (level * wave * without_clicks * np.exp(-decay * seconds))[: len(stretch)]

    def kick(self, beat: float, level: float) -> None:
        seconds = self.time(0.6)
        self.add(beat, _sine(48 * seconds - 3 * np.exp(-35 * seconds)), level=level, decay=11)

    def hiss(self, beat: float, *, level: float, decay: float) -> None:
        self.add(beat, np.diff(self.random.normal(size=len(self.time(0.5)))), level=level, decay=decay)

    def mixed(self) -> Wave:
        fade = np.minimum(1, np.arange(len(self._samples))[::-1] / RATE)
        return np.asarray(0.9 * np.tanh(self._samples) * fade)


def ambient(band: Band) -> None:
    for beat, chord in band.bars():
        for pitch in (*chord, chord[0] + 12):
            phase = band.phase(pitch, 6)
            band.add(beat, (_sine(phase) + _sine(phase * 1.004)) * np.hanning(len(phase)), level=0.04)


def techno(band: Band) -> None:
    for bar, chord in band.bars():
        for beat in range(bar, bar + 4):
            band.kick(beat, 1.0)
            band.hiss(beat + 0.5, level=0.1, decay=60)
            band.add(beat + 0.5, _saw(band.phase(chord[0] - 12, 0.45)), level=0.35, decay=9)
            band.add(
                beat + 0.75, _saw(band.phase(int(band.random.choice(chord)) + 12, 0.25)), level=0.12, decay=20
            )


def folk(band: Band) -> None:
    for bar, chord in band.bars():
        for step in range(8):
            phase = band.phase(chord[0] if step % 4 == 0 else int(band.random.choice(chord)) + 12, 2)
            string = [_sine(n * phase) * np.exp(-1.5 * n * band.time(2)) / n for n in range(1, 7)]
            band.add(bar + step / 2, np.sum(string, axis=0), level=0.16, decay=1.5)


def rock(band: Band) -> None:
    for bar, chord in band.bars():
        power_chord = np.tanh(5 * (_saw(band.phase(chord[0], 0.5)) + _saw(band.phase(chord[0] + 7, 0.5))))
        for step in range(8):
            band.add(bar + step / 2, power_chord, level=0.3, decay=2)
        for beat in (bar, bar + 2):
            band.kick(beat, 0.7)
            band.hiss(beat + 1, level=0.3, decay=18)


def chiptune(band: Band) -> None:
    for bar, chord in band.bars():
        for beat in range(bar, bar + 4):
            band.add(beat, np.abs(_saw(band.phase(chord[0], 0.5))) - 0.5, level=0.4)
        for step in range(16):
            pitch = chord[step % 3] + 12 * band.random.integers(1, 4)
            band.add(bar + step / 4, np.sign(_sine(band.phase(pitch, 0.2))), level=0.1)


def _sine(phase: Wave) -> Wave:
    return np.sin(2 * np.pi * phase)


def _saw(phase: Wave) -> Wave:
    return 2 * (phase % 1) - 1
