"""How long work reports on itself."""

from collections.abc import Callable
from typing import Literal, NamedTuple

Stage = Literal["idle", "scan", "analyse", "tag", "learn", "fetch", "sync"]

#: Called with the steps done and the steps in all. It may block to pause the work, or raise to end it.
Progress = Callable[[int, int], None]


def unwatched(done: int, total: int) -> None:
    """The `Progress` of work that nobody is watching."""


class Status(NamedTuple):
    """What a background job tells the window."""

    stage: Stage = "idle"
    done: int = 0
    total: int = 0  # 0 if not known
    seconds_left: float | None = None
    notice: str = ""  # why the work stopped, if it should not have
    subject: int | None = None  # the id of the destination that is being synced
