"""From any text to a query. What is not understood as a condition is words, so no text is an error."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Protocol

from sidecut import names
from sidecut.query import fields
from sidecut.query.model import Condition, Query, Span, Total, Word
from sidecut.query.phrases import PHRASES

_LONGEST = 500  # characters; the rest is ignored
_WORD = re.compile(r"[^\s\0]+")
_QUOTED = re.compile(r'["“][^"”]*["”]')
_NOT = r"(?:(?:but |and )?(?:no|not|without|except|excluding|nothing)\s+(?:any\s+|by\s+|from\s+)?)"
_NEGATION = re.compile(rf"(?<![^\s\0])(?:{_NOT}|[-^](?=\w))(?=[^\s\0])", re.IGNORECASE)
_NEGATED = re.compile(rf"(?<![^\s\0])(?:{_NOT}|-)$", re.IGNORECASE)
_FURTHER = re.compile(r",?\s+n?or\s+(?=[^\s\0])", re.IGNORECASE)
_MOST_WORDS_IN_A_NAME = 4
#: These ask for nothing.
FILLERS = frozenset(
    names.words(
        """a an the some any all my me i im ive id we you it is are was be to of in on at by for from with
        that which and or but so very really more most please want need give play find make something anything
        stuff things song songs track tracks tune tunes music playlist list mix like this these sound sounds
        vibe vibes hits best top essentials favourites favorites collection ultimate"""
    )
)
#: To be without one of these is to be instrumental.
_VOICE = {"vocals", "vocal", "lyrics", "singing", "words", "voices", "voice"}


class Vocabulary(Protocol):
    """What the parser has to know of a library."""

    def knows(self, phrase: str) -> bool:
        """Whether this is an artist, or whole words of a term."""

    def is_name(self, phrase: str, *, whole: bool) -> bool:
        """Whether the text finds a song whose title or artist has this phrase, and is typed `whole`."""


def parse(text: str, vocabulary: Vocabulary) -> Query:
    parser = _Parser(text[:_LONGEST], vocabulary)
    parser.read_fields()
    parser.read_phrases()
    parser.read_negations()
    return parser.query()


class _Parser:
    def __init__(self, text: str, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._left = text  # with NULs in place of what has been read
        self._conditions: list[Condition] = []
        self._total: Total | None = None
        self._implied: list[Word] = []

    def read_fields(self) -> None:
        for found in fields.FIELD.finditer(self._left):
            if condition := fields.read(found):
                self._conditions.append(condition._replace(spans=(self._take(found.span()),)))
            elif found[0].endswith(":") and not self._vocabulary.is_name(found[0], whole=False):
                self._take(found.span())  # its value is still to be typed

    def read_phrases(self) -> None:
        for pattern, read in PHRASES:
            for found in self._unquoted(pattern):
                with suppress(ValueError, OverflowError):  # a date that does not exist
                    if not self._vocabulary.is_name(found[0], whole=True):
                        self._add(read(found), found.span())

    def read_negations(self) -> None:
        for found in self._unquoted(_NEGATION):
            start, at = found.span()
            while (words := [*_WORD.finditer(self._left, at)]) and words[0].start() == at:
                ends = [
                    word.end()
                    for word in words[:_MOST_WORDS_IN_A_NAME]
                    if "\0" not in self._left[at : word.end()]
                ]
                known = [end for end in ends if self._vocabulary.knows(self._left[at:end])]
                phrase = " ".join(names.words(self._left[at : (end := max(known, default=ends[0]))]))
                is_known = bool(known) or phrase in _VOICE
                if not phrase or self._vocabulary.is_name(self._left[start:end], whole=is_known):
                    break
                self._exclude(phrase, self._take((start, end)))
                if not (further := _FURTHER.match(self._left, end)):
                    break
                start, at = end, further.end()

    def query(self) -> Query:
        words = [Word(found[0], found.span()) for found in _WORD.finditer(self._left)]
        telling = [word for word in words if not FILLERS.issuperset(names.words(word.text))]
        rest = " ".join(word.text for word in (*words, *self._implied))
        return Query(tuple(self._conditions), self._total, (*telling, *self._implied), rest)

    def _add(self, part: Condition | Total, span: Span) -> None:
        if isinstance(part, Total):
            if not self._total and part.seconds:
                self._total = part._replace(spans=(self._take(span),))
            return
        if negation := _NEGATED.search(self._left, 0, span[0]):
            part, span = part.opposite(), (negation.start(), span[1])
        part = part._replace(spans=(self._take(span),))
        for at, earlier in enumerate(self._conditions):
            if _are_alternatives(earlier, part):
                is_new = part.ranges[0] not in earlier.ranges
                self._conditions[at] = earlier._replace(
                    ranges=earlier.ranges + part.ranges,
                    label=f"{earlier.label} or {part.label}" if is_new else earlier.label,
                    spans=earlier.spans + part.spans,
                )
                return
        self._conditions.append(part)

    def _exclude(self, phrase: str, span: Span) -> None:
        if phrase in _VOICE:
            self._conditions.append(Condition("term", "no vocals", "vocals", negated=True, spans=(span,)))
            self._implied.append(Word("instrumental", span))
        else:
            self._conditions.append(Condition("word", f"no {phrase}", phrase, negated=True, spans=(span,)))

    def _unquoted(self, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        return pattern.finditer(_QUOTED.sub(lambda quoted: "\0" * len(quoted[0]), self._left))

    def _take(self, span: Span) -> Span:
        start, end = span
        self._left = self._left[:start] + "\0" * (end - start) + self._left[end:]
        return span


def _are_alternatives(one: Condition, other: Condition) -> bool:
    """As in "70s and 80s": two spans of years that no song can be in at once."""
    if not (one.field == other.field == "year") or one.negated or other.negated:
        return False
    return all(a.high < b.low or b.high < a.low or a == b for a in one.ranges for b in other.ranges)
