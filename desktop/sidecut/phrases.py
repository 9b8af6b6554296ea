"""Numbers as people read them."""

_NOTES = ("C", "C♯", "D", "E♭", "E", "F", "F♯", "G", "A♭", "A", "B♭", "B")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def likelihood(chance: float) -> str:
    """A percentage, which is never 100: no guess is certain."""
    return f"{min(chance, 0.99):.0%}"


def clock(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes}:{rest:02}" if minutes < 60 else f"{minutes // 60}:{minutes % 60:02}:{rest:02}"


def span(seconds: float) -> str:
    """A rough length of time: "40 s", "9 min", "4 h 12" or "35 days"."""
    minutes = round(seconds / 60)
    if seconds < 60:
        return f"{seconds:.0f} s"
    if minutes < 60:
        return f"{minutes} min"
    return (
        f"{minutes // 60} h {minutes % 60:02}" if minutes < 72 * 60 else counted(round(minutes / 1440), "day")
    )


def megabytes(size: int) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.1f} MB"


def camelot(key: float) -> str:
    """A key's place on the Camelot wheel, where C major is 8B and A minor is 8A."""
    minor, note = divmod(round(key), 12)
    return f"{7 * (note + 3 * minor + 1) % 12 + 1}{'A' if minor else 'B'}"


def key_name(key: float) -> str:
    """Keys 0 to 11 are C to B major, and 12 to 23 are C to B minor."""
    minor, note = divmod(round(key), 12)
    return f"{_NOTES[note]} {'minor' if minor else 'major'}"
