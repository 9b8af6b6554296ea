"""Words for what sets one group of songs apart from another."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from sidecut import names
from sidecut.taste.songs import DESCRIPTORS, Floats, Rows, Song
from sidecut.taste.space import SongSpace

#: For each descriptor: its word when low, its word when high, and the least difference worth a word.
_ADJECTIVES = {
    "loudness": ("quiet", "loud", 2.0),
    "brightness": ("dark", "bright", 150.0),
    "tempo": ("slow", "fast", 8.0),
    "pulse": ("flowing", "rhythmic", 0.03),
}
#: A trait is worth saying when this much more of the group has it than of the rest.
_MIN_STRENGTH = 0.25
#: Longer groups are described from an evenly spaced sample.
_SAMPLE = 1000


@dataclass(frozen=True, slots=True)
class Trait:
    kind: str  # "term", "artist", "year" or a descriptor
    text: str
    strength: float  # 0 to 1: the share of the group that has it, less the share of the rest


def traits(space: SongSpace, rows: Rows, others: Rows) -> list[Trait]:
    """What is true of `rows` and not of `others`, strongest first. No word comes twice."""
    if not len(rows) or not len(others):
        return []
    rows, others = (group[:: 1 + len(group) // _SAMPLE] for group in (rows, others))
    inside, outside = ([space.collection.songs[row] for row in group] for group in (rows, others))
    found = [
        *_label_traits("term", inside, outside, lambda song: song.all_terms),
        *_label_traits("artist", inside, outside, lambda song: song.artists),
        *_year_traits(space.years[rows], space.years[others]),
        *_sound_traits(space.collection.descriptors[rows], space.collection.descriptors[others]),
    ]
    used: set[str] = set()
    kept = []
    for trait in sorted(found, key=lambda trait: (-trait.strength, trait.text)):
        if trait.strength >= _MIN_STRENGTH and used.isdisjoint(words := trait.text.casefold().split()):
            used.update(words)
            kept.append(trait)
    return kept


def name(found: Sequence[Trait], *, fallback: str, taken: Container[str] = ()) -> str:
    """A name such as "Slow trip hop" or "Disco, 1970s" that is not `taken`."""
    adjectives = [trait.text for trait in found if trait.kind in _ADJECTIVES]
    terms = [trait.text for trait in found if trait.kind == "term"]
    texts = [trait.text for trait in found]
    if adjectives and terms and {adjectives[0], terms[0]} == set(texts[:2]):
        texts[:2] = [f"{adjectives[0]} {terms[0]}"]
        shortest = 1
    else:
        shortest = min(2, len(texts))
    choices = [", ".join(texts[:length]) for length in range(shortest, 4)] if texts else [fallback]
    choices = [choice[0].upper() + choice[1:] for choice in choices]
    return next(choice for choice in chain(choices, names.numbered(choices[0])) if choice not in taken)


def summary(found: Sequence[Trait]) -> str:
    """The strongest traits as a phrase, such as "trip hop · slow · 1990s"."""
    return " · ".join(trait.text for trait in found[:3])


def _label_traits(
    kind: str, inside: Sequence[Song], outside: Sequence[Song], labels: Callable[[Song], Iterable[str]]
) -> Iterator[Trait]:
    here, there = (Counter(label for song in group for label in labels(song)) for group in (inside, outside))
    for label, times in here.items():
        yield Trait(kind, label, times / len(inside) - there[label] / len(outside))


def _year_traits(inside: Floats, outside: Floats) -> Iterator[Trait]:
    """The years of the middle of the group, as a decade where they fit in one."""
    years, other_years = inside[np.isfinite(inside)], outside[np.isfinite(outside)]
    if len(years) and len(other_years):
        first, last = np.quantile(years, [0.15, 0.85], method="nearest").astype(int)
        spans = {f"{first}–{last}" if first < last else str(first): (first, last)}
        if first // 10 == last // 10:
            spans = {f"{first // 10}0s": (first // 10 * 10, first // 10 * 10 + 9)} | spans
        for text, (start, end) in spans.items():
            here, there = (((start <= group) & (group <= end)).sum() for group in (years, other_years))
            # Any group has a middle span, so it must stand out further than a term has to.
            strength = here / len(inside) - there / len(other_years) - _MIN_STRENGTH / 2
            if strength >= _MIN_STRENGTH:
                yield Trait("year", text, float(strength))
                return


def _sound_traits(inside: Floats, outside: Floats) -> Iterator[Trait]:
    for descriptor, (low, high, audible) in _ADJECTIVES.items():
        column = DESCRIPTORS.index(descriptor)
        here, there = (group[np.isfinite(group[:, column]), column] for group in (inside, outside))
        if len(here) and len(there) and abs(np.median(here) - np.median(there)) >= audible:
            middle = (np.median(here) + np.median(there)) / 2
            lead = float((here > middle).mean() - (there > middle).mean())
            yield Trait(descriptor, high if lead > 0 else low, abs(lead) * len(here) / len(inside))
