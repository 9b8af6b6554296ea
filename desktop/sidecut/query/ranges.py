"""Numbers and dates as ranges, and conditions on them with their labels."""

import re
from datetime import datetime, timedelta
from math import inf, nextafter

from sidecut.phrases import clock
from sidecut.query.model import Condition, NumberField, Range

DAYS = {"day": 1, "week": 7, "month": 30, "year": 365}
_DATE = re.compile(r"(\d{4})(?:-(\d\d?)(?:-(\d\d?))?)?")
_LABELS = {"year": "{}", "rating": "{} stars", "plays": "{} plays", "length": "length {}", "bpm": "{} BPM"}
_LABELS |= {"added": "added {}", "last_played": "last played {}"}


def condition(field: NumberField, low: float = -inf, high: float = inf) -> Condition:
    """`low` and `high` may be in either order."""
    low, high = sorted((low, high))
    first, last = (_spelled(field, end) for end in (low, high))
    is_time = field in ("year", "added", "last_played")
    if first and last:
        text = first if first == last else f"{first}–{last}" if "-" not in first else f"{first} to {last}"
    elif is_time:
        text = f"{first} or later" if first else f"{last} or earlier"
    else:
        text = f"{first}+" if first else f"up to {last}"
    return Condition(field, _LABELS[field].format(text), ranges=(Range(low, high),))


def since(field: NumberField, time: float) -> Condition:
    """From `time` on, in words that also read well after "not"."""
    verb = "added" if field == "added" else "played"
    return condition(field, time)._replace(label=f"{verb} since {_spelled(field, time)}")


def beyond(field: NumberField, limit: Range, *, above: bool) -> Condition:
    """What is strictly above or below `limit`."""
    step = {"year": 1, "plays": 1, "added": 1, "last_played": 1, "rating": 0.5}.get(field)
    if above:
        return condition(field, low=limit.high + step if step else nextafter(limit.high, inf))
    return condition(field, high=limit.low - step if step else nextafter(limit.low, -inf))


def decade(digits: str) -> Range:
    """ "90" is 1990 to 1999. Of two digits, the latest such decade that has begun."""
    first = int(digits)
    if first < 100:
        first += 2000 if first <= datetime.now().year % 100 else 1900
    return Range(first, first + 9)


def period(text: str) -> Range:
    """The times of a year, a month or a day, such as "2024-05". Raises `ValueError` for anything else."""
    if not (date := _DATE.fullmatch(text)):
        raise ValueError(text)
    year, month, day = (int(part or 0) for part in date.groups())
    start = datetime(year, month or 1, day or 1)
    end = start + timedelta(days=1 if day else 32 if month else 367)
    end = end if day else end.replace(day=1)
    return Range(_timestamp(start), _timestamp(end) - 1)


def calendar_period(unit: str, *, back: int) -> Range:
    """This day, week, month or year, or the one so many before it."""
    now = datetime.now()
    if unit == "year":
        return period(str(now.year - back))
    if unit == "month":
        year, month = divmod(12 * now.year + now.month - 1 - back, 12)
        return period(f"{year}-{month + 1}")
    first = now - timedelta(days=back * DAYS[unit] + (now.weekday() if unit == "week" else 0))
    start, end = (period(f"{day:%Y-%m-%d}") for day in (first, first + timedelta(days=DAYS[unit] - 1)))
    return Range(start.low, end.high)


def days_ago(days: float) -> float:
    return (datetime.now() - timedelta(days=min(days, 18_000))).timestamp()


def _timestamp(time: datetime) -> float:
    """In local time. Unlike `datetime.timestamp`, this takes years before 1970 on Windows too."""
    return (
        time - datetime(1970, 1, 1) - (datetime.now().astimezone().utcoffset() or timedelta())
    ).total_seconds()


def _spelled(field: NumberField, value: float) -> str:
    if abs(value) == inf:
        return ""
    if field in ("added", "last_played"):
        return (datetime(1970, 1, 1) + timedelta(seconds=value - _timestamp(datetime(1970, 1, 1)))).strftime(
            "%Y-%m-%d"
        )
    return clock(value) if field == "length" else f"{round(value) if field == 'bpm' else value:g}"
