"""Conditions as people say them: "late 90s", "rated highly", "never played", "160-170 BPM", "45 minutes"."""

import re
from collections.abc import Callable
from math import inf

from sidecut.keys import parse_key
from sidecut.phrases import span
from sidecut.query import ranges
from sidecut.query.fields import in_key
from sidecut.query.model import Condition, NumberField, Range, Total

Reader = Callable[[re.Match[str]], Condition | Total]

_COUNTS = {"a": 1, "an": 1, "half an": 0.5, "half a": 0.5, "fifteen": 15, "twenty": 20, "thirty": 30}
_COUNTS |= {"forty": 40, "forty five": 45, "fifty": 50, "sixty": 60, "ninety": 90, "a couple of": 2}
_COUNTS |= dict(
    zip(
        ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
        range(1, 11),
        strict=True,
    )
)
_DECADES = {"twenties": "1920", "thirties": "30", "forties": "40", "fifties": "50", "sixties": "60"}
_DECADES |= {"seventies": "70", "eighties": "80", "nineties": "90", "noughties": "00", "aughts": "00"}
_THIRDS = {"early": (0, 3), "mid": (3, 6), "late": (6, 9)}
_RECENT_DAYS = 30
_OFTEN, _RARELY = 10, 2  # plays

_PARTS = {
    "N": rf"(?:\d{{1,4}}(?:\.\d+)?|{'|'.join(sorted(_COUNTS, key=len, reverse=True)).replace(' ', '[- ]')})",
    "YEAR": r"(?:1[5-9]|20)\d\d(?!['’]?s)",
    "DECADE": rf"(?:['’]?(?:1[5-9]|20)?\d0(?:['’]?s|(?=/\d0))|{'|'.join(_DECADES)})",
    "TO": r"\s*(?:-|–|to|and|until|through)\s*",
    "ABOVE": r"(?:over|above|more than|longer than|faster than|higher than|after|later than"
    r"|newer than|post-?)",
    "BELOW": r"(?:under|below|less than|fewer than|shorter than|slower than|lower than|before"
    r"|older than|pre-?)",
    "FROM": r"(?:at least|since|min(?:imum)?)",
    "UPTO": r"(?:at most|up to|until|no more than|no longer than|max(?:imum)?)",
    "PLUS": r"(?:\s*\+| (?:or|and) (?:more|up|higher|better|above|over|faster|longer|later))",
    "MINUS": r"(?: (?:or|and) (?:less|fewer|lower|below|under|slower|shorter|earlier))",
    "I": r"(?:(?:that )?i(?:['’]ve| have| had)? )?",
    "PLAYED": r"(?:played|heard|listened to)",
    "UNIT": r"(?:day|week|month|year)",
    "MINUTES": r"(?:minutes?|mins?)",
    "HOURS": r"(?:hours?|hrs?|h)",
}
#: Each phrase, with what reads it. The first that fits a part of the text takes it.
PHRASES: list[tuple[re.Pattern[str], Reader]] = []


def _phrase(template: str) -> Callable[[Reader], Reader]:
    """In a template, `<NAME>` stands for one of `_PARTS`, and `<LIMIT>` for any way to begin a limit."""
    template = template.replace(
        "<LIMIT>", "(?:(?P<above><ABOVE>)|(?P<below><BELOW>)|(?P<from><FROM>)|(?P<upto><UPTO>))"
    )
    pattern = re.sub("<([A-Z]+)>", lambda name: _PARTS[name[1]], template).replace(" ", r"\s+")
    pattern = pattern.replace(r"[-\s+]", r"[-\s]")

    def register(read: Reader) -> Reader:
        PHRASES.append((re.compile(rf"(?<![\w'’-])(?:{pattern})(?!\w)", re.IGNORECASE), read))
        return read

    return register


def _number(text: str) -> float:
    return _COUNTS.get(" ".join(text.lower().replace("-", " ").split())) or float(text)


def _limited(field: NumberField, found: re.Match[str], value: Range) -> Condition:
    """The value, or what lies on the side of it that the phrase names."""
    said = {name for name, text in found.groupdict().items() if text}
    if said & {"above", "below"}:
        return ranges.beyond(field, value, above="above" in said)
    return ranges.condition(
        field, -inf if said & {"upto", "minus"} else value.low, inf if said & {"from", "plus"} else value.high
    )


def _decade(found: re.Match[str]) -> Range:
    text = found["decade"].lower()
    first, last = ranges.decade(_DECADES.get(text) or text.strip("'’s"))
    offsets = _THIRDS.get((found["third"] or "").lower())
    return Range(*(first + offset for offset in offsets)) if offsets else Range(first, last)


@_phrase(
    r"<I>(?P<not>(?:have |has )?not |haven['’]?t |hasn['’]?t |never )?(?:been )?(?:last )?"
    r"(?P<verb>added|<PLAYED>) "
    r"(?:(?P<day>today|yesterday)|(?P<recent>recently|lately)|(?P<which>this|last) (?P<calendar><UNIT>)"
    r"|(?:in|for|within|during) (?:over )?(?:the (?:last|past) )?(?:(?P<count><N>) )?(?P<unit><UNIT>)s?"
    r"|(?:in |<LIMIT> )?(?P<year><YEAR>(?:-\d\d){0,2}))"
)
def _when(found: re.Match[str]) -> Condition:
    field: NumberField = "added" if found["verb"].lower() == "added" else "last_played"
    if found["year"]:
        condition = _limited(field, found, ranges.period(found["year"]))
    elif found["day"] or found["calendar"]:
        back = (found["day"] or found["which"]).lower() in ("yesterday", "last")
        condition = ranges.condition(
            field, *ranges.calendar_period((found["calendar"] or "day").lower(), back=back)
        )
    else:
        days = (
            _number(found["count"] or "1") * ranges.DAYS[found["unit"].lower()]
            if found["unit"]
            else _RECENT_DAYS
        )
        condition = (ranges.since if found["not"] else ranges.condition)(field, ranges.days_ago(days))
    return condition.opposite() if found["not"] else condition


@_phrase(r"<I>(?:recently|newly|just) (?P<verb>added|<PLAYED>)")
def _recently(found: re.Match[str]) -> Condition:
    field: NumberField = "added" if found["verb"].lower() == "added" else "last_played"
    return ranges.condition(field, ranges.days_ago(_RECENT_DAYS))


@_phrase(r"<I>(?:never|not|haven['’]?t) (?:been |yet )?<PLAYED>(?: yet)?|unplayed|unheard")
def _never_played(_: re.Match[str]) -> Condition:
    return ranges.condition("plays", 0, 0)._replace(label="never played")


@_phrase(
    r"<I>(?:(?P<often>(?:most|often)[- ]played|played? (?:often|a lot|most))"
    r"|(?:rarely|seldom|hardly) (?:ever )?play(?:ed)?)"
)
def _how_often(found: re.Match[str]) -> Condition:
    return (
        ranges.condition("plays", low=_OFTEN) if found["often"] else ranges.condition("plays", high=_RARELY)
    )


@_phrase(r"<I>(?P<verb>played )?(?:<LIMIT> )?(?P<n><N>)\+? (?(verb)times|plays)(?P<plus><PLUS>)?")
def _plays(found: re.Match[str]) -> Condition:
    return _limited("plays", found, Range(count := _number(found["n"]), inf if "+" in found[0] else count))


@_phrase(r"<I>(?:rated (?:highly|high|well)|(?:highly|top|best|well)[- ]rated|rate highly)")
def _rated_highly(_: re.Match[str]) -> Condition:
    return ranges.condition("rating", 4)


@_phrase(r"<I>(?:never|not|haven['’]?t) (?:yet )?rated(?: yet)?|unrated|no rating|no stars")
def _unrated(_: re.Match[str]) -> Condition:
    return ranges.condition("rating", 0, 0)._replace(label="not rated")


@_phrase(r"<I>(?:rated |gave )?(?P<low><N>)(?:<TO>| or )(?P<high><N>)[- ]stars?")
def _between_stars(found: re.Match[str]) -> Condition:
    return ranges.condition("rating", _number(found["low"]), _number(found["high"]))


@_phrase(
    r"<I>(?P<rated>rated |gave )?(?:<LIMIT> )?(?:(?P<signs>[★⭐]{1,5})"
    r"|(?P<n>[0-5](?:\.5)?|one|two|three|four|five)"
    r"(?P<sign><PLUS>)?(?(rated)(?:[- ]?stars?)?|[- ]?stars?))(?P<plus><PLUS>)?(?P<minus><MINUS>)?"
)
def _stars(found: re.Match[str]) -> Condition:
    stars = len(found["signs"]) if found["signs"] else _number(found["n"])
    return _limited("rating", found, Range(stars, inf if found["sign"] else stars))


@_phrase(r"(?:at |between |from )?(?P<low>\d{2,3})(?:\s*bpm)?<TO>(?P<high>\d{2,3})\s*bpm")
def _between_tempos(found: re.Match[str]) -> Condition:
    return ranges.condition("bpm", int(found["low"]), int(found["high"]))


@_phrase(
    r"(?:at )?(?:(?P<about>around |about |roughly |~)|<LIMIT> )?(?P<n>\d{2,3})(?P<sign>\+)?[-\s]*bpm"
    r"(?P<plus><PLUS>)?(?P<minus><MINUS>)?"
)
def _tempo(found: re.Match[str]) -> Condition:
    is_limit = any(found[name] for name in ("above", "below", "from", "upto", "plus", "minus", "sign"))
    tempo, slack = int(found["n"]), 0 if is_limit else 5 if found["about"] else 2
    return _limited("bpm", found, Range(tempo - slack, inf if found["sign"] else tempo + slack))


@_phrase(r"in (?:the key of )?(?P<key>[a-g](?:#|b|♯|♭|[- ]sharp|[- ]flat)? (?:major|minor))")
def _key(found: re.Match[str]) -> Condition:
    return in_key(parse_key(" ".join(found["key"].split())) or 0)


@_phrase(
    r"<LIMIT> (?P<n>\d:\d\d|1?\d(?:\.\d)?|20|one|two|three|four|five|six|seven|eight|nine|ten|a)"
    r"[-\s]*<MINUTES>(?: long)?"
)
def _song_length(found: re.Match[str]) -> Condition:
    minutes, _, seconds = found["n"].partition(":")
    return _limited("length", found, Range(length := 60 * _number(minutes) + int(seconds or 0), length))


@_phrase(
    r"(?:(?:about|around|for|lasting|<BELOW>|<UPTO>) )?(?:an? (?=\d))?"
    r"(?:(?P<hours><N>)(?P<half> and a half)?(?:(?<=\d)|[-\s])[-\s]*<HOURS>(?P<and_half> and a half)?"
    r"(?:(?: and)?\s*(?P<more>\d\d?)(?:\s*(?:<MINUTES>|m)|(?<=h\d\d)))?"
    r"|(?P<minutes><N>)[-\s]*<MINUTES>)(?:[- ]long)?"
)
def _total(found: re.Match[str]) -> Total:
    hours = _number(found["hours"] or "0") + 0.5 * bool(found["half"] or found["and_half"])
    seconds = 3600 * hours + 60 * _number(found["minutes"] or found["more"] or "0")
    return Total(seconds, f"{span(seconds)} in all")


@_phrase(r"(?:from |between )?(?P<low><YEAR>)<TO>(?P<high><YEAR>|now|today|present)")
def _between_years(found: re.Match[str]) -> Condition:
    return ranges.condition("year", int(found["low"]), int(found["high"]) if found["high"].isdigit() else inf)


@_phrase(r"(?:<LIMIT>\s*|(?:released )?(?:from|in|of) )(?P<year><YEAR>)(?P<plus><PLUS>| on(?:wards?)?)?")
def _year(found: re.Match[str]) -> Condition:
    return _limited("year", found, Range(year := int(found["year"]), year))


@_phrase(r"(?:<LIMIT>\s*|(?:from|in|of) )?(?:the )?(?:(?P<third>early|mid|late)[-\s]+)?(?P<decade><DECADE>)")
def _decades(found: re.Match[str]) -> Condition:
    return _limited("year", found, _decade(found))
