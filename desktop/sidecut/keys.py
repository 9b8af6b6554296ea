"""Musical keys as taggers write them. Keys 0 to 11 are C to B major, and 12 to 23 are C to B minor."""

import re

_NOTE = re.compile(r"([a-g])\s?-?(#|♯|sharp|b|♭|flat)?\s?-?(?:(m|min|minor|moll)|maj|major|dur)?")
_WHEEL = re.compile(r"0?(1[0-2]|[1-9])\s?([abdm])")
_SEMITONES = dict(zip("cdefgab", (0, 2, 4, 5, 7, 9, 11), strict=True))


def parse_key(text: str) -> int | None:
    """The key in "F#m", "Bb major", Camelot's "8A" or Open Key's "1m", or None."""
    first = re.split(r"\s-\s|[/,(]", text.lower())[0].strip()  # some write two notations
    if wheel := _WHEEL.fullmatch(first):
        fifths_from_c = int(wheel[1]) - (8 if wheel[2] in "ab" else 1)
        is_minor = wheel[2] in "am"
        return (7 * fifths_from_c + 9 * is_minor) % 12 + 12 * is_minor
    if note := _NOTE.fullmatch(first):
        accidental = 0 if not note[2] else 1 if note[2] in ("#", "♯", "sharp") else -1
        return (_SEMITONES[note[1]] + accidental) % 12 + 12 * bool(note[3])
    return None
