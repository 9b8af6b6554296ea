"""Whether two credits name the same artists, however a service joins and spells them."""

import re
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz

from sidecut import names

_GUESTS = re.compile(r"\s[(\[]?(?:feat|ft|featuring)\b\.?")
_BETWEEN = re.compile(r"[\0;,&/+×]|\s(?:and|with|x|vs\.?|y|et|und|meets|presents|pres\.)\s")
_JUNIOR = re.compile(r",\s*(?=(?:jr|sr|ii|iii)\b)")
_STYLISED = re.compile(r"(?<=\w)!(?=\w)|\$")
#: Many artists have these beside them, so they tell nothing.
_ACCOMPANISTS = re.compile(
    r"(his|her|their|su|sein|son) .*|sons|daughters|brothers|sisters|co|company|friends|family|guests"
    r"|others|cast|(big )?band|orchestra|ensemble|choir|chorus|strings|trio|quartet|quintet|gang|crew|boys"
    r"|all ?stars"
)
_LINE_UP = re.compile(
    r"(?<= )(\S+) (experience|band|group|project|orchestra|trio|quartet|quintet|sextet|combo)$"
)
_SAME_SPELLING = 90  # of 100, by edit distance


class Credit(NamedTuple):
    """Each name is folded, and has no spaces or punctuation."""

    whole: frozenset[str]  # as one name: in its order, and sorted for "Bowie, David"
    main: frozenset[str]
    everyone: frozenset[str]  # with the guests

    @property
    def keys(self) -> frozenset[str]:
        """Credits that are the same have one of these in common, unless one is misspelled."""
        return self.whole | self.main


@lru_cache(maxsize=65_536)
def parse_credit(credit: str) -> Credit:
    text = _STYLISED.sub(lambda mark: "s" if mark[0] == "$" else "i", _JUNIOR.sub(" ", names.fold(credit)))
    lead, *guests = _GUESTS.split(text.removesuffix(" - topic").removesuffix("vevo"))  # YouTube's channels
    if names.is_placeholder(lead):
        return Credit(frozenset(), frozenset(), frozenset())
    words = [word for word in names.words(lead) if word not in ("the", "and")] or [lead]
    main = _people(lead) or frozenset(["".join(words)])
    whole = frozenset(["".join(words), "".join(sorted(words))])
    return Credit(whole, main, main.union(*map(_people, guests)))


def same_credit(one: Credit, other: Credit) -> bool:
    """One may name more artists than the other, but not other ones: "A & B" is "A", and is not "A & C"."""
    if one.whole & other.whole:
        return True
    if share_someone(one, other):
        return one.main <= other.everyone or other.main <= one.everyone
    return len(one.main) == len(other.main) == 1 and _is_misspelling(*one.main, *other.main)


def share_someone(one: Credit, other: Credit) -> bool:
    return not one.main.isdisjoint(other.main)


def _people(text: str) -> frozenset[str]:
    parts = (" ".join(names.words(part)).removeprefix("the ") for part in _BETWEEN.split(text))
    artists = (part for part in parts if part not in ("", "the") and not _ACCOMPANISTS.fullmatch(part))
    return frozenset(_LINE_UP.sub(r"\1", artist).replace(" ", "") for artist in artists)


def _is_misspelling(one: str, other: str) -> bool:
    marks = [re.findall(r"\d+|[js]r$|ii+$", name) for name in (one, other)]  # a son is not his father
    return marks[0] == marks[1] and fuzz.ratio(one, other) >= _SAME_SPELLING
