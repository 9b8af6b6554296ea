"""Splitting a joint credit, such as "A & B" or "A, B with C", into the artists that it names.

A separator can also be part of a name, as in "Earth, Wind & Fire with The Emotions". So every run of
neighbouring pieces is a possible name, and the longest one that is a known artist wins.
"""

import re
from collections.abc import Container
from functools import lru_cache
from typing import NamedTuple

from sidecut import names

_MAX_PIECES_IN_A_NAME = 4  # "Crosby, Stills, Nash & Young"
_SEPARATOR = re.compile(
    r"(?:,?\s+(?:(?P<and>&|\+|and)|with|w/|vs\.?|[x×](?!\s+(?:&|and|with|x)\s))\s+|,(?!\d{3}\b)\s*|\s*/\\?\s*)"
    # These belong to the name before them: "Mumford & Sons", "Grover Washington, Jr.", "Beatles, The".
    r"(?!\s|(?:sons?|daughters?|brothers?|sisters?|co|company|jr|sr|i{2,3}|inc|the)\.?"
    r"\s*(?:$|[,&/]|\s(?:and|with|w/|vs\.?|[+x×])\s))",
    re.IGNORECASE,
)
_ACCOMPANISTS = re.compile(
    r"(?:his|her|their) .*|(?:the )?(?:(?:big )?band|orchestra|ensemble|choir|chorus|strings|trio|quartet"
    r"|quintet|group|gang|crew|cast|friends|family|guests|others|more|boys|all[- ]?stars)",
    re.IGNORECASE,
)


class _Piece(NamedTuple):
    """The text between two separators."""

    start: int
    end: int
    is_artist: bool  # whether a name can begin with it


def possible_names(credit: str) -> list[str]:
    """The names to look up when `credit` as a whole is unknown. Empty if it is not a joint credit."""
    pieces = _pieces(credit)
    return [name for first in range(len(pieces)) for name, _ in _names_from(credit, first)]


def split(credit: str, known: Container[str] = ()) -> list[str]:
    """The artists in `credit`, by longest match against the folded names in `known`."""
    artists, first = [], 0
    while first < len(_pieces(credit)):
        options = _names_from(credit, first)
        first += 1
        if options:
            matches = [(name, end) for name, end in options if names.fold(name) in known]
            name, first = matches[-1] if matches else options[0]
            artists.append(name)
    return artists


def _names_from(credit: str, first: int) -> list[tuple[str, int]]:
    """The names that begin with piece `first`, shortest first, each with the number of the piece after it."""
    pieces = _pieces(credit)
    if not pieces[first].is_artist:
        return []
    ends = range(first + 1, min(first + _MAX_PIECES_IN_A_NAME, len(pieces)) + 1)
    return [
        (credit[pieces[first].start : pieces[end - 1].end], end) for end in ends if end - first < len(pieces)
    ]


@lru_cache(maxsize=65_536)
def _pieces(credit: str) -> tuple[_Piece, ...]:
    separators = list(_SEPARATOR.finditer(credit))
    ends = [*(separator.start() for separator in separators), len(credit)]
    pieces = [_Piece(0, ends[0], _can_be_a_name(credit[: ends[0]]))]
    for separator, end in zip(separators, ends[1:], strict=True):
        text, before = credit[separator.end() : end], credit[pieces[-1].start : pieces[-1].end]
        if _ACCOMPANISTS.fullmatch(text):
            pieces.append(_Piece(separator.end(), end, is_artist=False))
        elif not (separator["and"] and text.lower().startswith("the ")):
            pieces.append(_Piece(separator.end(), end, _can_be_a_name(text)))
        elif " " in before.lower().removeprefix("the "):  # a leader's band: "Huey Lewis & The News"
            pieces.append(_Piece(separator.end(), end, is_artist=False))
        else:  # one name: "Jay & The Americans", "The Head and the Heart"
            pieces[-1] = pieces[-1]._replace(end=end)
    return tuple(pieces)


def _can_be_a_name(text: str) -> bool:
    is_initial = len(text) == 1 and text.isascii()
    return not is_initial and not names.is_placeholder(text)
