"""Even levels: how far to turn each song down."""

from sidecut.library.tracks import Track

# ReplayGain goes by a song's loud passages. This is the `loudness_high` at which it is 0 dB: the median
# over 34 recordings, against FFmpeg's `replaygain` filter.
_REFERENCE = -15.0
_USUAL_GAIN = -6.0  # dB, so that a song that is not analysed yet does not stand out
_LEAST_GAIN = -24.0


def levelling(track: Track) -> float:
    """The factor for a song's amplitude, by its ReplayGain or our loudness. At most 1, so nothing clips."""
    gain = track.gain
    if gain is None:
        loudness = track.descriptors.get("loudness_high")
        gain = _USUAL_GAIN if loudness is None else _REFERENCE - loudness
    return float(10 ** (min(0.0, max(gain, _LEAST_GAIN)) / 20))
