"""How long work reports on itself."""

from collections.abc import Callable

#: Called with the steps done and the steps in all. It may block to pause the work, or raise to end it.
Progress = Callable[[int, int], None]


def unwatched(done: int, total: int) -> None:
    """The `Progress` of work that nobody is watching."""
