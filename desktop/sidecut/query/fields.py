"""Conditions as beets writes them: `artist:low`, `year:1990..1999`, `rating:4..`, `-genre:holiday`."""

import re
from contextlib import suppress
from math import inf
from typing import cast, get_args

from sidecut.keys import parse_key
from sidecut.phrases import key_name
from sidecut.query import ranges
from sidecut.query.model import Condition, NumberField, Range, TextField

_ALIASES = {
    "albumartist": "album_artist",
    "tag": "term",
    "mood": "term",
    "path": "folder",
    "stars": "rating",
    "lastplayed": "last_played",
    "played": "last_played",
    "last played": "last_played",
    "tempo": "bpm",
    "play_count": "plays",
    "playcount": "plays",
    "duration": "length",
    "initial_key": "key",
}
_NAMES = "|".join([*get_args(TextField), *get_args(NumberField), *_ALIASES])
FIELD = re.compile(
    rf"""(?<!\S)(?P<not>[-^])?(?P<field>{_NAMES}):
         (?:["“](?P<quoted>[^"”]*)["”]?|'(?P<single>[^']*)'(?!\S)|(?P<bare>\S*))""".replace(
        "last played", r"last\ played"
    ),
    re.IGNORECASE | re.VERBOSE,
)
_COMPARISON = re.compile(r"([<>])(=?)(.+)")
_NUMBER = re.compile(r"(?:(\d{1,4}):)?(\d{1,9}(?:\.\d+)?)([ms]?)", re.ASCII)
_DECADE = re.compile(r"(\d{1,3}0)s", re.ASCII)
_AGO = re.compile(r"-(\d{1,5})([dwmy])", re.ASCII)


def read(found: re.Match[str]) -> Condition | None:
    """The condition that a match of `FIELD` stands for, or None if its value makes no sense."""
    field = _ALIASES.get(name := found["field"].lower(), name)
    value = (found["quoted"] or found["single"] or found["bare"] or "").strip()
    condition = None
    if field in get_args(TextField) and value:
        condition = Condition(cast(TextField, field), f"{field.replace('_', ' ')}: {value}", value)
    elif field == "key" and (key := parse_key(value)) is not None:
        condition = in_key(key)
    elif field != "key" and value.strip("."):
        with suppress(ValueError, OverflowError):
            condition = _on_number(cast(NumberField, field), value.lower())
    return condition.opposite() if condition and found["not"] else condition


def in_key(key: int) -> Condition:
    return Condition("key", key_name(key), ranges=(Range(key, key),))


def _on_number(field: NumberField, text: str) -> Condition:
    if compared := _COMPARISON.fullmatch(text):
        sign, or_equal, limit = compared.groups()
        if not or_equal:
            return ranges.beyond(field, _range(field, limit), above=sign == ">")
        text = f"{limit}.." if sign == ">" else f"..{limit}"
    if ".." not in text and not field.endswith(("added", "played")):
        text = text.replace("-", "..")
    first, dots, last = text.partition("..")
    if dots:
        low, high = _range(field, first).low if first else -inf, _range(field, last).high if last else inf
        return ranges.condition(field, low, high)
    low, high = _range(field, text)
    shown = 0.49 if field in ("bpm", "length") else 0  # they are shown rounded
    return ranges.condition(field, low - shown, inf if _AGO.fullmatch(text) else high + shown)


def _range(field: NumberField, text: str) -> Range:
    if field in ("added", "last_played"):
        if ago := _AGO.fullmatch(text):
            days = next(days for unit, days in ranges.DAYS.items() if unit[0] == ago[2])
            return Range(time := ranges.days_ago(int(ago[1]) * days), time)
        return ranges.period(text)
    if field == "year" and (decade := _DECADE.fullmatch(text)):
        return ranges.decade(decade[1])
    if not (number := _NUMBER.fullmatch(text)):
        raise ValueError(text)
    value = 60 * int(number[1] or 0) + float(number[2]) * (60 if number[3] == "m" else 1)
    return Range(value, value)
