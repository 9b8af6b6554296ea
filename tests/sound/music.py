"""Music with a known tempo and key, and files that hold it."""

import av
import numpy as np

from sidecut.sound.analysis import analyse_excerpts
from sidecut.sound.decoding import Excerpt

# Scale degrees of a cadence, as triads in semitones above the tonic.
CADENCES = {
    "major": [(0, 4, 7), (5, 9, 12), (7, 11, 14), (0, 4, 7)],
    "minor": [(0, 3, 7), (5, 8, 12), (7, 11, 14), (0, 3, 7)],
}


def song(*, seconds=12.0, rate=22_050, tempo=120.0, key=0, meter=4, drums=0.3, partials=5, cents=0.0, seed=0):
    """Struck chords over a bass and drums. Keys 0 to 11 are major, and 12 to 23 minor."""
    random = np.random.default_rng(seed)
    time = np.arange(round(rate * 60 / tempo)) / rate
    bars = []
    for chord in CADENCES["minor" if key >= 12 else "major"]:
        notes = 60 + key % 12 + cents / 100 + np.array([chord[0] - 24, *chord])
        tones = sum(
            np.sin(2 * np.pi * 440 * 2 ** ((note - 69) / 12) * partial * time) / partial
            for note in notes
            for partial in range(1, partials + 1)
        )
        for beat in range(meter):
            drum = random.normal(size=len(time)) if beat % 2 else 2 * np.sin(2 * np.pi * 60 * time)
            bars.append(0.06 * tones * np.exp(-4 * time) + 0.5 * drums * drum * np.exp(-40 * time))
    return np.resize(np.concatenate(bars), round(seconds * rate)).astype(np.float32)


def write(path, samples, rate, codec="pcm_s16le", *, layout="mono", container=None, options=None):
    """Encode mono `samples`, the same on every channel of `layout`."""
    with open(path, "wb") as file, av.open(file, "w", format=container, options=options) as output:
        stream = output.add_stream(codec, rate=rate, layout=layout)
        count = av.AudioLayout(layout).nb_channels
        stream.codec_context.bit_rate = 64_000 * count
        channels = np.tile(samples.astype(np.float32), (count, 1))
        frame = av.AudioFrame.from_ndarray(channels, format="fltp", layout=layout)
        frame.rate, frame.pts = rate, 0
        output.mux(stream.encode(frame))
        output.mux(stream.encode(None))
    return str(path)


def hear(samples, rate=22_050):
    """The analysis of `samples`, with no file in between."""
    return analyse_excerpts([Excerpt(0.0, rate, samples.astype(np.float32))])
