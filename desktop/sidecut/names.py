"""When two spellings mean the same artist, genre or song."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import count

# Only the accents of Latin, Greek and Cyrillic: marks in kana or Devanagari make another letter.
_ACCENTS = re.compile("[\u0300-\u036f]")
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "’": "'"})
_BETWEEN_ARTISTS = re.compile(r"[\0;]|\s/\s|\s[(\[]?(?:feat\.?|ft\.?|featuring)\s", re.IGNORECASE)
_BETWEEN_TERMS = re.compile(r"[\0;,/|]")
_NOBODY = re.compile(
    r"[<\[(]?(various( artists?)?|v[./]?a\.?|unknown( artist| album)?|no artist|none|n/a|)[>\])]?"
)
_EDITION = re.compile(
    r"\s*(?:[(\[][^)\]]*\b(?:{0})\b[^)\]]*[)\]]|\s-\s[^-]*\b(?:{0})\b.*)".format(
        r"remaster(?:ed)?|feat|ft|featuring|mono|stereo|explicit|bonus track|(?:album|single|lp) version"
    )
)
_GENERIC_TITLE = re.compile(r"[\d\W_]*(audio ?track|track|piste|titel|pista|untitled|intro|outro)?[\d\W_]*")
_NUMBER = re.compile(r"([0-9]{1,18})")
_PUNCTUATION = re.compile(r"[\s\0-/:-@\[-`{-~\u2010-\u2027\u3001-\u3003]+")


def fold(text: str) -> str:
    """`text` without case, accents or extra spaces: "Björk " and "BJORK" fold alike."""
    if not text.isascii():
        bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
        text = bare if bare.isascii() else unicodedata.normalize("NFC", bare).translate(_PLAIN_LETTERS)
    return " ".join(text.lower().split())


def natural_order(name: str) -> list[str | int]:
    """A key by which "List 2" comes before "List 10"."""
    return [int(part) if at % 2 else part for at, part in enumerate(_NUMBER.split(fold(name)))]


def caseless(name: str) -> str:
    """A file name as the least particular of disks sees it."""
    return unicodedata.normalize("NFC", name).casefold()


def words(text: str) -> list[str]:
    """The folded words of `text`, without punctuation."""
    folded = fold(text)
    if folded.replace(" ", "").isalnum():  # most names, and much quicker
        return folded.split()
    return _PUNCTUATION.sub(" ", folded.replace("'", "")).split()


def singular(word: str) -> str:
    """Of an English noun, roughly."""
    is_plural = len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is", "blues", "as"))
    return word[: -2 if word.endswith(("xes", "shes", "sses")) else -1] if is_plural else word


def is_placeholder(name: str) -> bool:
    """Whether `name` is what taggers write for nobody, such as "Various Artists" or "<Unknown>"."""
    return _NOBODY.fullmatch(fold(name)) is not None


@lru_cache(maxsize=65_536)
def artists_in(credit: str) -> tuple[str, ...]:
    """The artists that a credit names. "AC/DC" and "Earth, Wind & Fire" are one; "A feat. B" is two."""
    found: dict[str, str] = {}
    for part in _BETWEEN_ARTISTS.split(credit):
        name = part.strip()
        if name is not credit and name.endswith((")", "]")) and re.search(r"[(\[]f", credit, re.IGNORECASE):
            name = name[:-1]
        if not is_placeholder(name):
            found.setdefault(fold(name), name)
    return tuple(found.values())


@lru_cache(maxsize=65_536)
def term(text: str) -> str:
    """The one spelling of a genre or tag: "Hip-Hop" and "hip hop" are the same term."""
    return fold(text.replace("-", " ").replace("_", " "))


def terms_in(tags: Iterable[str]) -> tuple[str, ...]:
    """The distinct terms in tag values such as "Rock; Pop" and "Hip-Hop/Rap", in order."""
    parts = (part for tag in tags for part in _BETWEEN_TERMS.split(tag))
    return tuple(dict.fromkeys(filter(None, map(term, parts))))


def bare_title(title: str) -> str:
    """A title without what marks an edition of the same recording, such as "(2011 Remaster)"."""
    folded = fold(title)
    return " ".join(words(_EDITION.sub("", folded))) or folded


def is_generic_title(title: str) -> bool:
    """Whether a title or a file's name, such as "Track 01" or "Intro", could be anyone's."""
    return _GENERIC_TITLE.fullmatch(fold(title)) is not None


def numbered(name: str) -> Iterator[str]:
    """`name`, "name (2)", "name (3)" and so on, for when a name is taken."""
    yield name
    yield from (f"{name} ({number})" for number in count(2))
