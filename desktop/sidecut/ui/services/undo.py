"""The adapter between reversible steps and Qt's undo stack."""

from collections.abc import Callable

from PySide6.QtGui import QUndoCommand

from sidecut.errors import SidecutError
from sidecut.ui.widgets.parts import as_menu_text


class Step(QUndoCommand):
    """A step that has been taken already. One that cannot be reversed any more leaves the stack."""

    def __init__(
        self,
        label: str,
        undo: Callable[[], None],
        redo: Callable[[], None],
        refused: Callable[[SidecutError], None],
    ) -> None:
        super().__init__(as_menu_text(label))
        self._undo, self._redo, self._refused = undo, redo, refused
        self._taken = True

    def undo(self) -> None:
        self._taken = False
        self._try(self._undo)

    def redo(self) -> None:
        if not self._taken:  # Qt calls this when the step is pushed, too
            self._try(self._redo)

    def _try(self, act: Callable[[], None]) -> None:
        try:
            act()
        except SidecutError as error:
            self.setObsolete(True)
            self._refused(error)
