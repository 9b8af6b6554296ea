"""What the pipeline tells the window."""

from typing import Literal, NamedTuple

Stage = Literal["idle", "scan", "analyse", "learn", "fetch"]


class Status(NamedTuple):
    stage: Stage = "idle"
    done: int = 0
    total: int = 0  # 0 if not known
    seconds_left: float | None = None
    notice: str = ""  # why the work stopped, if it should not have
