"""Short questions, and the frame that the larger dialogs share."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QHeaderView,
    QInputDialog,
    QLayout,
    QMessageBox,
    QPushButton,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from sidecut.ui.services.session import Session
from sidecut.ui.widgets.parts import as_tooltip, column, fit_to_screen


class Dialog(QDialog):
    def __init__(self, session: Session, title: str, *, size: tuple[int, int]) -> None:
        super().__init__(_topmost(session))
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        fit_to_screen(self, *size)
        self.session = session
        self._buttons = QDialogButtonBox()
        self._buttons.rejected.connect(self.reject)

    def lay_out(self, *items: QWidget | QLayout | None, closing: str = "Cancel") -> None:
        self._buttons.addButton(closing, QDialogButtonBox.ButtonRole.RejectRole).setAutoDefault(False)
        self.setLayout(column(*items, self._buttons, margins=(20, 18, 20, 16), gap=12))

    def offer(self, text: str, act: Callable[[], object], *, default: bool = True) -> QPushButton:
        role = QDialogButtonBox.ButtonRole.AcceptRole if default else QDialogButtonBox.ButtonRole.ActionRole
        made = self._buttons.addButton(text, role)
        made.setAutoDefault(False)
        made.setDefault(default)
        made.clicked.connect(lambda: act())
        return made


class Listing(QTreeWidget):
    """A plain table of text."""

    def __init__(self, name: str, headings: Sequence[str]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setRootIsDecorated(False)
        self.setHeaderLabels(headings)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setMaximumSectionSize(2000)
        self.setHeaderHidden(not any(headings))

    @property
    def current_row(self) -> int:
        return self.currentIndex().row()

    def fill(self, rows: Sequence[Sequence[str]]) -> list[QTreeWidgetItem]:
        """Show these rows, with the cursor where it was."""
        self.ensurePolished()  # or its rows keep the height that they have without the style sheet
        cursor = max(0, min(self.current_row, len(rows) - 1))
        items = [QTreeWidgetItem(list(texts)) for texts in rows]
        for item in items:
            item.setToolTip(0, as_tooltip(item.text(0)))
        self.clear()
        self.addTopLevelItems(items)
        if items:
            self.setCurrentItem(items[cursor])
        return items


def ask(session: Session, text: str, answers: Mapping[str, Callable[[], object]]) -> None:
    """Say something, and offer these answers besides closing."""
    box = QMessageBox(_topmost(session), text=text, textFormat=Qt.TextFormat.PlainText)
    box.setWindowTitle("Sidecut")
    box.setDefaultButton(box.addButton("Cancel" if answers else "Close", QMessageBox.ButtonRole.RejectRole))
    for answer, act in answers.items():
        box.addButton(answer, QMessageBox.ButtonRole.AcceptRole).clicked.connect(
            lambda _=False, act=act: act()
        )
    _open(box)


def ask_text(session: Session, title: str, prompt: str, text: str, then: Callable[[str], object]) -> None:
    dialog = _input(session, title, prompt, then)
    dialog.setTextValue(text)
    _open(dialog)


def ask_choice(
    session: Session,
    title: str,
    prompt: str,
    options: Sequence[str],
    then: Callable[[str], object],
) -> None:
    """One of `options`, or whatever is typed."""
    dialog = _input(session, title, prompt, then)
    dialog.setComboBoxItems(options)
    dialog.setComboBoxEditable(True)
    _open(dialog)


def ask_folder(session: Session, title: str, then: Callable[[Path], object], start: str = "") -> None:
    dialog = QFileDialog(_topmost(session), title, start or str(Path.home()))
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    dialog.accepted.connect(lambda: then(Path(dialog.selectedFiles()[0])))
    _open(dialog)


def ask_files(session: Session, title: str, kinds: str, then: Callable[[list[Path]], object]) -> None:
    dialog = QFileDialog(_topmost(session), title, str(Path.home()), kinds)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    dialog.accepted.connect(lambda: then(list(map(Path, dialog.selectedFiles()))))
    _open(dialog)


def _input(session: Session, title: str, prompt: str, then: Callable[[str], object]) -> QInputDialog:
    dialog = QInputDialog(_topmost(session))
    dialog.setWindowTitle(title)
    dialog.setLabelText(prompt)
    dialog.resize(380, 0)
    dialog.accepted.connect(lambda: then(dialog.textValue()))
    return dialog


def _topmost(session: Session) -> QWidget:
    modal = QApplication.activeModalWidget()
    return modal if isinstance(modal, Dialog) else session.window


def _open(dialog: QDialog) -> None:
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()
