"""Taking a title apart: the song's name, its subtitles, and what marks another version of it."""

import re
from functools import lru_cache
from typing import NamedTuple

from sidecut import names

_BRACKETED = re.compile(r"[(\[{]([^()\[\]{}]*)(?:[)\]}]|$)")
_DASH = re.compile(r"\s[-–—]+\s")
_GUESTS = re.compile(r"(?<=\S)\s(?:feat|ft|featuring)\b.*")
_BETWEEN_LABELS = re.compile(r"\s?[/;]\s?|\s[-–—]+\s")
_HAS_PARTS = re.compile(r"[(\[{]|\s[-–—]|\sf(ea)?t")
_CREDIT = re.compile(r"(feat|ft|featuring|with|w|con|avec|prod|produced|duet with|from|as featured)\s")

#: A label of these words alone, and years, marks an edition of the same recording.
_EDITION = frozenset(
    names.words(
        """remaster remastered remastering remasterise remasterizado master mastered digital digitally mono
        stereo explicit clean dirty censored bonus track album single lp ep 7 45 inch radio original orig main
        standard version ver versione mix edit edited cut deluxe edition anniversary expanded reissue
        soundtrack score ost motion picture official audio video lyric lyrics hd hq us uk and the in"""
    )
)
#: Otherwise any of these marks another recording, or another mix of it.
_VERSION = frozenset(
    names.words(
        """live acoustic acoustique akustik unplugged stripped remix mix dub rework reworked refix rub bootleg
        mashup flip vip edit version versione demo instrumental karaoke acapella cappella reprise session
        sessions take alternate alternative alt outtake rehearsal extended rerecorded rerecording recorded
        cover nightcore slowed sped orchestral piano solo symphonic vocal interlude intro outro prelude skit
        commentary medley maxi redux revisited reimagined continued"""
    )
)
_SYNONYMS = {
    "rmx": "remix",
    "remixed": "remix",
    "inst": "instrumental",
    "vivo": "live",
    "directo": "live",
    "acustico": "acoustic",
    "acustica": "acoustic",
    "ver": "version",
}
_SPELLINGS = {
    "pt": "part",
    "pts": "parts",
    "volume": "vol",
    "number": "no",
    "nr": "no",
    "okay": "ok",
    "u": "you",
    "mister": "mr",
    "doctor": "dr",
    "saint": "st",
    "versus": "vs",
    "till": "til",
    "until": "til",
    "o": "oh",
    **dict.fromkeys(["the", "and", "n"], ""),
}
_NUMBERS = {
    word: str(number)
    for words in ("i ii iii iv v vi vii viii ix x xi xii", "one two three four five six seven eight nine ten")
    for number, word in enumerate(words.split(), 1)
}
_CENSORED = {
    re.compile(pattern): word
    for word, pattern in {
        "fuck": r"fu?\*+(c?k)?",
        "shit": r"\bsh?\*+t?",
        "bitch": r"\bb\*+(t?c?h)?",
        "ass": r"\ba\*+s?",
        "nigga": r"\bni?\*+g*a?",
        "pussy": r"\bp\*+s*y",
        "damn": r"\bd\*+m?n",
    }.items()
}
_INITIALS = re.compile(r"\b(?:[a-z]\.){2,}")
_LONE_NUMERAL = re.compile(r"\b[ivx](?=\.)")  # as in "I. Allegro"
_SOURCE = re.compile(r'^(from|de|di|aus) ["“«].*["”»]')  # the name of a film or a show
_COUNTED = ("part", "parts", "vol", "no", "chapter", "act")
_MOVEMENT = re.compile(
    r"(\d+|[ivx]+)?(allegr|andant|adagio|larg[oh]|presto|lento|vivace|moderato|grave|m[ei]nuet|scherzo|rondo"
    r"|aria$|recitativ|prelud|fug[au]|gigue|saraband|allemand|courante|finale|overture|interlude|skit$)"
)


class Title(NamedTuple):
    """Each text is folded, and has no spaces or punctuation."""

    core: str  # without subtitles, guests and labels, but with the number of its part
    whole: str  # with the subtitles in their places
    subtitles: frozenset[str] = frozenset()
    version: frozenset[str] = frozenset()  # the words that mark a live take, a remix and the like
    has_label: bool = False  # whether a subtitle follows a dash, where services also put the names of remixes

    @property
    def keys(self) -> set[str]:
        return {self.core, self.whole}

    @property
    def is_generic(self) -> bool:
        """Whether one artist may well have several songs of this name, such as "Intro" or "Allegro"."""
        return names.is_generic_title(self.core) or _MOVEMENT.match(self.core) is not None


@lru_cache(maxsize=8_192)
def parse_title(title: str) -> Title:
    text = names.fold(title)
    if not _HAS_PARTS.search(text):
        return Title(key := _key(text) or text, key)
    outside, inside = _BRACKETED.split(text)[::2], _BRACKETED.findall(text)
    core, whole, subtitles, version = "", "", set(), set()
    has_dash = has_label = False
    for plain, bracketed in zip(outside, [*inside, ""], strict=True):
        first, *after_dashes = _DASH.split(plain)
        name = "" if has_dash else _key(_GUESTS.sub("", f"{core[-1:]}{first}")[len(core[-1:]) :])
        core, whole = core + name, whole + name
        labels = [first * has_dash, *after_dashes, bracketed]
        has_dash |= bool(after_dashes)
        for label in filter(str.strip, (part for each in labels for part in _BETWEEN_LABELS.split(each))):
            words = [
                _SYNONYMS.get(word, word)
                for word in names.words(_GUESTS.sub("", _SOURCE.sub("from it", label)))
            ]
            if _is_edition(words):
                continue
            if not _VERSION.isdisjoint(words):
                version.update(words)
            elif (key := _key(label)).rstrip("0123456789") in ("", *_COUNTED) or key in _NUMBERS:
                core, whole = (each + _NUMBERS.get(key, key) for each in (core, whole))
            else:
                whole += key
                subtitles.add(key)
                has_label |= label not in bracketed
    return Title(core or whole or text, whole or text, frozenset(subtitles), frozenset(version), has_label)


def same_version(one: Title, other: Title) -> bool:
    """Whether both are the original, or the same take or remix. One may say less of a live take."""
    first, second = sorted((_telling(one.version), _telling(other.version)), key=len)
    return first == second or ("live" in first and first <= second)


def _telling(version: frozenset[str]) -> frozenset[str]:
    """ "Marl Remix" is "Marl Mix" and "Marl Radio Edit", but "Remix" alone is not the original."""
    telling = version - _EDITION - {"remix", "at", "from", "en", "ao", "by"}
    return telling or version


def _is_edition(words: list[str]) -> bool:
    if _CREDIT.match(" ".join(words)):
        return _VERSION.isdisjoint(words) or bool(
            {"soundtrack", "motion"} & set(words) and "live" not in words
        )
    rest = [word for word in words if word not in _EDITION]
    if any(word.startswith("remaster") for word in words):
        return _VERSION.isdisjoint(rest)
    return all(re.fullmatch(r"(19|20)\d\d|\d+th", word) for word in rest)


def _key(text: str) -> str:
    if "*" in text:
        for pattern, word in _CENSORED.items():
            text = pattern.sub(word, text)
    if "." in text:
        text = _INITIALS.sub(lambda initials: initials[0].replace(".", ""), text)
        text = _LONE_NUMERAL.sub(lambda numeral: _NUMBERS[numeral[0]], text)
    words = [_SPELLINGS.get(word, word) for word in names.words(text)]
    for at, word in enumerate(words):
        if word in _NUMBERS and (len(word) > 1 or (at and words[at - 1] in _COUNTED)):
            words[at] = _NUMBERS[word]
        elif word.endswith("ing"):  # "Rollin'" is "Rolling"
            words[at] = word[:-1]
    return "".join(words)
