"""What sets one group of songs apart from another: genres, artists, years and qualities of sound."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from sidecut.taste import labels
from sidecut.taste.songs import DESCRIPTORS, Floats, Rows, Song
from sidecut.taste.space import SongSpace

#: For each descriptor: its word when low, its word when high, and the least difference worth a word.
SOUND_WORDS = {
    "loudness": ("quiet", "loud", 2.0),
    "brightness": ("dark", "bright", 150.0),
    "tempo": ("slow", "fast", 8.0),
    "pulse": ("flowing", "rhythmic", 0.03),
}
#: A trait is worth saying when this much more of the group has it than of the rest.
MIN_STRENGTH = 0.25
#: Longer groups are described from an evenly spaced sample.
_SAMPLE = 1000
#: Any two groups differ somewhat in their years, so a period must stand out further than a term has to.
_YEAR_HANDICAPS = {"decade": 0.1, "year": 0.15, "two decades": 0.18, "open": 0.28}
_LABELS: dict[str, Callable[[Song], Iterable[str]]] = {"term": labels.of, "artist": lambda song: song.artists}


@dataclass(frozen=True, slots=True)
class Trait:
    kind: str  # "term", "artist", "year" or a descriptor
    text: str
    strength: float  # up to 1: the share of the group that has it, less the share of the rest
    share: float = 1.0  # of the whole group, so that a song of which nothing is known counts against it
    years: tuple[float, float] = (0, 0)  # the first and last of a period

    def is_stated_by(self, song: Song) -> bool:
        """Whether the song's tags or terms bear this out. They say nothing of its sound."""
        if self.kind == "year":
            return bool(song.year and self.years[0] <= song.year <= self.years[1])
        return self.kind in _LABELS and self.text in _LABELS[self.kind](song)


class Contrast:
    """A group of songs, `rows`, against `others`. Neither may be empty."""

    def __init__(self, space: SongSpace, rows: Rows, others: Rows) -> None:
        self._space = space
        self._groups = [group[:: 1 + len(group) // _SAMPLE] for group in (rows, others)]
        self._holders = {kind: [self._holding(kind, group) for group in self._groups] for kind in _LABELS}
        # An untagged song of the rest may well have a term, so its lack is only half believed.
        self._rest = {
            kind: (len(self._groups[1]) + len(set().union(*there.values()))) / 2
            for kind, (_, there) in self._holders.items()
        }

    def any_of(self, kind: str, texts: list[str]) -> Trait:
        """The trait of having at least one of these terms, or artists."""
        here, there = (
            len(set().union(*(held.get(text, ()) for text in texts))) for held in self._holders[kind]
        )
        share = here / len(self._groups[0])
        text = " and ".join(filter(None, [", ".join(texts[:-1]), texts[-1]]))
        return Trait(kind, text, share - there / self._rest[kind], share)

    def labelled(self, kind: str) -> list[Trait]:
        """Every term, or artist, of the group, strongest first. Of two as strong, the finer leads."""
        found = [self.any_of(kind, [text]) for text in self._holders[kind][0]]
        return sorted(found, key=lambda trait: (-trait.strength, -len(trait.text.split()), trait.text))

    def measured(self) -> list[Trait]:
        """The period and the qualities of sound in which the group differs, strongest first."""
        years = (self._space.years[group] for group in self._groups)
        descriptors = (self._space.collection.descriptors[group] for group in self._groups)
        periods = sorted(_year_traits(*years), key=lambda trait: -trait.strength)
        return sorted([*periods[:1], *_sound_traits(*descriptors)], key=lambda trait: -trait.strength)

    def distinctive(self) -> list[Trait]:
        """What is true of the group and not of the rest, strongest first. No word comes twice."""
        terms = [
            trait for trait in self.labelled("term") if labels.is_familiar(trait.text) or trait.share > 0.5
        ]
        found = [*terms, *self.labelled("artist"), *self.measured()]
        used: set[str] = set()
        kept = []
        for trait in sorted(found, key=lambda trait: -trait.strength):
            if trait.strength >= MIN_STRENGTH and used.isdisjoint(words := trait.text.casefold().split()):
                used.update(words)
                kept.append(trait)
        return kept

    def _holding(self, kind: str, group: Rows) -> dict[str, set[int]]:
        holders = defaultdict(set)
        for row in group.tolist():
            for text in _LABELS[kind](self._space.collection.songs[row]):
                holders[text].add(row)
        return holders


def traits(space: SongSpace, rows: Rows, others: Rows) -> list[Trait]:
    return Contrast(space, rows, others).distinctive() if len(rows) and len(others) else []


def _year_traits(inside: Floats, outside: Floats) -> Iterator[Trait]:
    years, other_years = inside[np.isfinite(inside)], outside[np.isfinite(outside)]
    if not len(years) or not len(other_years):
        return
    median, other_median = (int(np.quantile(group, 0.5, method="nearest")) for group in (years, other_years))
    decade = median // 10 * 10
    periods: list[tuple[str, str, float, float]] = [
        ("decade", f"{decade}s", decade, decade + 9),
        ("year", str(median), median, median),
        *(("two decades", f"{at}s–{at + 10}s", at, at + 19) for at in (decade - 10, decade)),
    ]
    for border in range(min(median, other_median) + 1, max(median, other_median) + 1):
        older = median < other_median
        periods.append(
            ("open", f"before {border}", 0, border - 1)
            if older
            else ("open", f"since {border}", border, np.inf)
        )
    for form, text, first, last in periods:
        here, there = (int(((first <= group) & (group <= last)).sum()) for group in (years, other_years))
        share = here / len(inside)
        yield Trait(
            "year", text, share - there / len(other_years) - _YEAR_HANDICAPS[form], share, (first, last)
        )


def _sound_traits(inside: Floats, outside: Floats) -> Iterator[Trait]:
    for descriptor, (low, high, audible) in SOUND_WORDS.items():
        column = DESCRIPTORS.index(descriptor)
        here, there = (group[np.isfinite(group[:, column]), column] for group in (inside, outside))
        if len(here) and len(there) and abs(gap := np.median(here) - np.median(there)) >= audible:
            middle = (np.median(here) + np.median(there)) / 2
            own, theirs = (float(((group - middle) * gap > 0).mean()) for group in (here, there))
            heard = len(here) / len(inside)
            yield Trait(descriptor, high if gap > 0 else low, (own - theirs) * heard, own * heard)
