"""Long silences, such as the one before a hidden track. A song is sampled as if they had been cut out."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from sidecut.sound.arrays import Floats
from sidecut.sound.plan import EDGE, Span

# Silence is below -55 dB, which takes in tape hiss, and 30 dB below the loudest second, which spares a
# recording that is merely quiet.
_LOUDEST_SILENCE, _SHARE_OF_LOUDEST = 10**-5.5, 1e-3


class Block(NamedTuple):
    """Up to about a second of decoded audio."""

    start: float
    end: float
    power: float


class Stretch(NamedTuple):
    start: float
    end: float


def blocks(start: float, rate: int, samples: Floats) -> Iterator[Block]:
    for first in range(0, len(samples), rate):
        block = samples[first : first + rate]
        power = float(np.vdot(block, block)) / len(block)
        yield Block(start + first / rate, start + (first + len(block)) / rate, power)


def silent(heard: Sequence[Block]) -> list[bool]:
    limit = min(_LOUDEST_SILENCE, _SHARE_OF_LOUDEST * max((block.power for block in heard), default=0))
    return [block.power <= limit for block in heard]


def music(heard: Sequence[Block], duration: float) -> list[Stretch]:
    """What lies between the silences of `EDGE` seconds or more. Empty if there is nothing to cut out.

    A cut runs from the last sound that was heard to the next, so that none of the silence is left.
    """
    is_silent = silent(heard)
    bounds = [0.0]
    for is_pause, indices in groupby(range(len(heard)), is_silent.__getitem__):
        first, *rest = indices
        if is_pause and rest and heard[rest[-1]].end - heard[first].start >= EDGE:
            bounds.append(heard[first - 1].end if first else 0.0)
            bounds.append(heard[rest[-1] + 1].start if rest[-1] + 1 < len(heard) else duration)
    kept = [Stretch(*pair) for pair in zip(bounds[::2], [*bounds[1::2], duration], strict=True)]
    is_worth_it = len(kept) > 1 and max(end - start for start, end in kept) >= EDGE / 2
    return [each for each in kept if each.end > each.start] if is_worth_it else []


def placed(spans: Sequence[Span], stretches: Sequence[Stretch]) -> Iterator[tuple[Span, float]]:
    """`spans` of the joined `stretches` as spans of the file, each with the seconds cut out before it."""
    joined = 0.0
    for start, end in stretches:
        cut = start - joined
        for span in spans:
            first, last = max(span.start + cut, start), min(span.start + span.length + cut, end)
            if last - first > 0.1:
                yield Span(first, last - first, min(span.slack, first - start, end - last)), cut
        joined += end - start
