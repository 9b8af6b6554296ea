"""The undo stack."""

from collections.abc import Callable
from typing import NamedTuple

from sidecut.errors import ConflictError


class Step(NamedTuple):
    """Something that the user has done already."""

    label: str
    undo: Callable[[], None]
    redo: Callable[[], None]


class UndoStack:
    """A step that fails for now, as on a full disk, keeps its place. One that never can work is dropped."""

    def __init__(self) -> None:
        self.done: list[Step] = []
        self.undone: list[Step] = []

    def push(self, step: Step) -> None:
        self.done.append(step)
        self.undone.clear()

    def undo(self) -> Step:
        return _take(self.done[-1].undo, self.done, self.undone)

    def redo(self) -> Step:
        return _take(self.undone[-1].redo, self.undone, self.done)


def _take(act: Callable[[], None], source: list[Step], target: list[Step]) -> Step:
    try:
        act()
    except ConflictError:
        source.pop()
        raise
    target.append(source.pop())
    return target[-1]
