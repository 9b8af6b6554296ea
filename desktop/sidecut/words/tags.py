"""Filtering listeners' tags down to the terms that describe the music."""

import re
from collections.abc import Iterable
from itertools import islice

from sidecut import names

_MAX_TERMS = 20
_MAX_TERM_LENGTH = 40  # letters; anything longer is a remark
_PERSONAL_NOTE = re.compile(
    r"\b(?:seen live|favou?rites?|i (?:own|love|like)|my|fixme|bogus|check out|spotify|\d+ listeners)\b"
)


def descriptive(tags: Iterable[str], *, artist: str) -> list[str]:
    """The first of `tags` as terms, without the artist's own name or notes such as "seen live"."""
    own_name = names.term(artist)
    short = (tag for tag in tags if len(tag) <= _MAX_TERM_LENGTH and names.term(tag) != own_name)
    terms = (term for term in names.terms_in(short) if not _PERSONAL_NOTE.search(term))
    return list(islice(terms, _MAX_TERMS))
