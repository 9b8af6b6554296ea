"""Which seconds of a track are decoded. Decoding is most of the cost, so they are few."""

from collections.abc import Callable
from dataclasses import dataclass

#: Seconds at each end of a track that have a loudness of their own (Martinez and Studebaker, section 3).
EDGE = 10.0
#: Seconds in an excerpt that shows rhythm: four beats or more at any usual tempo.
LONG = 4.0
#: A track of up to this many seconds is read whole, since its excerpts would all but touch.
WHOLE = 50.0
#: How many stretches the tagger hears.
PATCHES = 10

# Seconds in each excerpt, chosen on the Debian game soundtracks. Loudness and rolloff need many places
# rather than long ones.
_EDGE_LENGTHS = (0.25,) * 5
_BODY_LENGTHS = (0.4, 0.4, 0.4, LONG, 0.4, 0.4, 0.4) * 4
_PATCH_LENGTH = 3.05


@dataclass(frozen=True, slots=True)
class Span:
    """A stretch to decode, in seconds."""

    start: float
    length: float
    slack: float = 0.0  # how far from `start` is near enough, since an exact seek costs several rough ones


#: The stretches to decode, in order, for a track of so many seconds.
Plan = Callable[[float], list[Span]]


def spans(duration: float) -> list[Span]:
    """The `Plan` of the first pass."""
    if duration <= WHOLE:
        return [Span(0.0, WHOLE)]
    return [
        *_spread(_EDGE_LENGTHS, 0.0, EDGE),
        *_spread(_BODY_LENGTHS, EDGE, duration - EDGE),
        *_spread(_EDGE_LENGTHS, duration - EDGE, duration),
    ]


def patches(duration: float) -> list[Span]:
    """The `Plan` of the tagger."""
    if duration <= WHOLE:
        return [Span(0.0, WHOLE)]
    return _spread((_PATCH_LENGTH,) * PATCHES, EDGE / 2, duration - EDGE / 2)


def _spread(lengths: tuple[float, ...], start: float, end: float) -> list[Span]:
    """Spans of these `lengths` with equal gaps and half a gap at each end."""
    gap = (end - start - sum(lengths)) / len(lengths)
    return [
        Span(start + sum(lengths[:index]) + (index + 0.5) * gap, length, gap / 2)
        for index, length in enumerate(lengths)
    ]
