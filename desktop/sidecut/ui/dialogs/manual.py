"""The manual, as it is installed with the program."""

from importlib.resources import files
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QTimer, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QTextCursor, QTextDocument
from PySide6.QtWidgets import QTextBrowser

from sidecut.ui.dialogs.questions import Dialog
from sidecut.ui.services.session import Session
from sidecut.ui.widgets.parts import named

_PICTURE_WIDTH = 720


class ManualDialog(Dialog):
    def __init__(self, session: Session, heading: str = "") -> None:
        super().__init__(session, "Sidecut Manual", size=(820, 560))
        self.pages = named(_Pages(openLinks=False), "Manual")
        self.pages.anchorClicked.connect(self._follow)
        self.offer("Back", self.pages.backward, default=False)
        self.lay_out(self.pages, closing="Close")
        guide = QUrl.fromLocalFile(str(files("sidecut_manual") / "docs" / "guide.md"))
        QTimer.singleShot(0, self, lambda: self._open(guide, heading))  # scrolling needs its size on screen

    def _follow(self, link: QUrl) -> None:
        page = self.pages.source().resolved(link)
        if not page.isLocalFile():
            QDesktopServices.openUrl(page)
        elif Path(page.toLocalFile()).is_file():
            self._open(QUrl.fromLocalFile(page.toLocalFile()), page.fragment().replace("-", " "))

    def _open(self, page: QUrl, heading: str) -> None:
        self.pages.setSource(page, QTextDocument.ResourceType.MarkdownResource)
        block = self.pages.document().begin()
        while heading and block.isValid():
            if block.blockFormat().headingLevel() and block.text().casefold() == heading.casefold():
                self.pages.moveCursor(QTextCursor.MoveOperation.End)  # so that the heading comes to the top
                self.pages.setTextCursor(QTextCursor(block))
                return
            block = block.next()


class _Pages(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return super().loadResource(kind, name)
        picture = QImage(self.source().resolved(name).toLocalFile())
        return picture.scaledToWidth(_PICTURE_WIDTH, Qt.TransformationMode.SmoothTransformation)
