"""The stars that each player showed for the rating that it wrote into a file."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence

# ID3's POPM frame holds a byte. These are written for just so many stars.
_POPM = {
    13: 0.5,
    1: 1.0,
    54: 1.5,
    64: 2.0,
    118: 2.5,
    128: 3.0,
    186: 3.5,
    196: 4.0,
    242: 4.5,  # MediaMonkey
    26: 0.5,
    51: 1.0,
    76: 1.5,
    102: 2.0,
    153: 3.0,
    178: 3.5,
    204: 4.0,
    230: 4.5,  # Traktor, Picard
}
_POPM_STEPS = (1, 32, 96, 160, 224)  # how Windows reads any other
_WMA_STEPS = (1, 13, 38, 63, 87)  # around the 1, 25, 50, 75 and 99 that it writes


def stars(numbers: Mapping[str, Sequence[float]]) -> float | None:
    """From the positive numbers under each key of a file's tags. Of several users' ratings, the highest."""
    for is_key, read in (
        ("popm".__eq__, _from_byte),
        # Picard and Quod Libet put the user's address into the key.
        (lambda key: key == "fmps_rating" or key.startswith("rating:"), _from_share),
        ("wm/shareduserrating".__eq__, lambda value: bisect_right(_WMA_STEPS, value)),
        (lambda key: key in ("rating", "rate", "rating mm", "rating wmp"), _from_any_scale),
    ):
        if found := [read(value) for key, values in numbers.items() if is_key(key) for value in values]:
            return min(5.0, max(found)) or None
    return None


def _from_byte(byte: float) -> float:
    return _POPM.get(int(byte)) or bisect_right(_POPM_STEPS, byte)


def _from_share(share: float) -> float:
    return max(1, round(10 * share)) / 2 if share <= 1 else _from_any_scale(share)


def _from_any_scale(value: float) -> float:
    """Out of 1, 5, 100 or 255."""
    if value < 1 and value != 0.5:
        return _from_share(value)
    return value if value <= 5 else round(value / 10) / 2 if value <= 100 else _from_byte(value)
