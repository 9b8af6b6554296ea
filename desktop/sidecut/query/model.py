"""The query model."""

from math import inf
from typing import Literal, NamedTuple

#: These hold if the value is part of the song's; "term" and "word" go by whole words.
TextField = Literal[
    "artist",
    "album",
    "title",
    "album_artist",
    "composer",
    "genre",
    "term",
    "word",
    "format",
    "folder",
    "playlist",
]
#: Lengths are in seconds, and dates in Unix time.
NumberField = Literal["year", "rating", "plays", "added", "last_played", "length", "bpm", "key"]
Span = tuple[int, int]


class Range(NamedTuple):
    """Both ends count."""

    low: float = -inf
    high: float = inf


class Condition(NamedTuple):
    field: TextField | NumberField
    label: str  # how it was understood
    text: str = ""
    ranges: tuple[Range, ...] = ()  # a number has to be in one of them
    negated: bool = False
    spans: tuple[Span, ...] = ()  # where the text says it

    def opposite(self) -> "Condition":
        return self._replace(negated=not self.negated, label=f"not {self.label}".removeprefix("not not "))


class Total(NamedTuple):
    """How long the songs are to last together."""

    seconds: float
    label: str
    spans: tuple[Span, ...] = ()


class Word(NamedTuple):
    text: str
    span: Span


class Query(NamedTuple):
    conditions: tuple[Condition, ...] = ()
    total: Total | None = None
    words: tuple[Word, ...] = ()  # without those, such as "songs" or "for", that ask for nothing
    rest: str = ""  # the text without its conditions, as typed

    @property
    def is_plain(self) -> bool:
        return not (self.conditions or self.total)

    @property
    def parts(self) -> list[tuple[str, tuple[Span, ...]]]:
        """How each part of the text was understood, with where it stands, in the order of the text."""
        parts = [(each.label, each.spans) for each in self.conditions]
        if self.total:
            parts.append((self.total.label, self.total.spans))
        if self.words:
            said = " ".join(word.text for word in self.words).strip(",")
            parts.append((f"“{said}”", tuple(word.span for word in self.words)))
        return sorted(parts, key=lambda part: part[1])


def without(text: str, spans: tuple[Span, ...]) -> str:
    for start, end in sorted(set(spans), reverse=True):
        text = f"{text[:start]} {text[end:]}"
    return " ".join(text.split())
