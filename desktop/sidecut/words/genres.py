"""Comparing genres by family, so that a coarse "Alternative" agrees with a fine "shoegaze"."""

import re
from collections import Counter
from collections.abc import Collection
from enum import Enum, auto
from functools import lru_cache
from itertools import chain

# Words that put a term into a family. A term can be in several ("jazz funk"), or in none: "soundtrack",
# "christmas" and "world" say nothing of an artist's style.
_KEYWORDS = {
    "rock": r"\w*rock|alternative|indie|\w*punk|grunge|emo|shoegaze|new wave|psychedeli[ac]|britpop"
    r"|(?:hard|math|noise|sad|slow)core|prog|surf|goth(?:ic)?|aor",
    "metal": r"\w*metal\w*|thrash|doom|deathcore|\w*grind\w*|djent|sludge|hardcore|industrial",
    "pop": r"\w*pop|chanson|schlager|easy listening|adult contemporary|oldies|new wave|singer songwriter",
    "electronic": r"\w*electr[oó]\w*|\w*tronica?|techno|house|\w*trance|edm|idm|dance|ambient|downtempo"
    r"|\w+step|drum (?:and|&|n) bass|dnb|jungle|breakbeat|trip hop|synth\w*|industrial|chill\w*|new age"
    r"|disco|garage|hardcore|lounge",
    "hip hop": r"hip ?hop|t?rap|grime|drill",
    "soul": r"soul|funk|r ?& ?b|rnb|rhythm (?:and|&) blues|motown|disco|gospel|doo wop|afrobeats?",
    "blues": r"blues",
    "jazz": r"jazz|swing|(?:be)?bop|big band|bossa nova|ragtime|dixieland|standards|lounge",
    "folk": r"\w*folk|country|bluegrass|americana|celtic|singer songwriter|rockabilly",
    "reggae": r"reggae|dub|ska|dancehall|rocksteady",
    "latin": r"latino?|salsa|samba|bossa nova|cumbia|tango|bachata|reggaeton|mpb|flamenco",
    "classical": r"classical|baroque|opera|orchestral|symphony|chamber music|choral|composer|new age",
}
_FAMILIES = {family: re.compile(rf"\b(?:{words})\b") for family, words in _KEYWORDS.items()}

# Pairs of families that are often given to the same artist. Each pair is listed once.
_RELATED = {
    frozenset((family, other))
    for family, others in {
        "pop": ("rock", "electronic", "hip hop", "soul", "jazz", "folk", "reggae", "latin"),
        "rock": ("metal", "blues", "folk"),
        "soul": ("hip hop", "electronic", "blues", "jazz", "reggae"),
        "jazz": ("blues", "latin"),
        "hip hop": ("electronic", "reggae"),
        "folk": ("blues",),
    }.items()
    for other in others
}
_COARSE = {*_KEYWORDS, "alternative", "indie", "dance", "electronica", "rap", "r&b", "country"}


class Agreement(Enum):
    SAME_STYLE = auto()  # a fine genre in common, such as "slowcore"
    SAME_FAMILY = auto()
    UNKNOWN = auto()  # the main families are related, or one side names no family
    CONFLICT = auto()


def compare(genres: Collection[str], tags: Collection[str]) -> Agreement:
    """How well two sets of terms agree. Both are spelled by `names.term`."""
    common = set(genres).intersection(tags)
    if any(map(_families, common - _COARSE)):
        return Agreement.SAME_STYLE
    ours, theirs = (Counter(chain.from_iterable(map(_families, terms))) for terms in (genres, tags))
    if common or ours & theirs:
        return Agreement.SAME_FAMILY
    # Only the main families count here: nearly every long list of tags has one that is related.
    if not ours or not theirs or any({a, b} in _RELATED for a in _main(ours) for b in _main(theirs)):
        return Agreement.UNKNOWN
    return Agreement.CONFLICT


def _main(families: Counter[str]) -> list[str]:
    most = max(families.values())
    return [family for family, count in families.items() if count == most]


@lru_cache(maxsize=65_536)
def _families(term: str) -> tuple[str, ...]:
    return tuple(family for family, pattern in _FAMILIES.items() if pattern.search(term))
