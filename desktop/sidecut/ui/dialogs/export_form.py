"""The fields that an export and a destination share: the folder, the style, and what happens to the songs."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QFormLayout, QLineEdit

from sidecut.errors import SidecutError
from sidecut.exchange import styles
from sidecut.library.destinations import Options
from sidecut.ui.dialogs.questions import ask_folder
from sidecut.ui.services.session import Session
from sidecut.ui.widgets.parts import button, choice, choose, named, row

_SONGS = {"": "Leave them where they are", "copy": "Copy them"} | {
    key: f"Copy them, converted to {name}" for key, (name, _) in styles.FORMATS.items()
}


class ExportForm(QFormLayout):
    def __init__(
        self, session: Session, folder: str, options: Options, changed: Callable[[], object]
    ) -> None:
        super().__init__(verticalSpacing=10)
        self._given, self._changed = options, changed
        self.folder = named(QLineEdit(folder), "Folder")
        self.preset = choice("For", {key: name for key, (name, _) in styles.PRESETS.items()})
        self.root = QLineEdit(options.root, placeholderText="/srv/music")
        self.songs, self.quality = choice("Songs", _SONGS), choice("Quality", {})
        choose(self.preset, options.preset)
        choose(self.songs, options.convert or ("copy" if options.copy else ""))
        browse = button(
            "Choose…",
            lambda: ask_folder(
                session, "Folder", lambda to: self.folder.setText(str(to)), self.folder.text()
            ),
        )
        self.addRow("Folder", row(self.folder, browse))
        self.addRow("For", self.preset)
        self.addRow("Music folder there", self.root)
        self.addRow("Songs", self.songs)
        self.addRow("Quality", self.quality)
        self._list_qualities()
        self._show_rows()
        self.songs.currentIndexChanged.connect(self._list_qualities)
        for box in (self.preset, self.songs, self.quality):
            box.currentIndexChanged.connect(self._note_change)
        for field in (self.folder, self.root):
            field.textChanged.connect(self._note_change)

    def chosen(self) -> tuple[Path, Options]:
        """Raises `SidecutError` if something is missing. What only the command line can choose is kept."""
        folder, songs = Path(os.path.expanduser(self.folder.text().strip())), self.songs.currentData()
        options = replace(
            self._given,
            preset=self.preset.currentData(),
            root=self.root.text().strip() if self._has_root() else "",
            copy=bool(songs),
            convert=songs if songs in styles.FORMATS else "",
            quality=self.quality.currentData() or 0,
        )
        styles.style_of(options)
        if not folder.is_absolute():
            raise SidecutError("Choose the folder to write to")
        return folder, options

    def _has_root(self) -> bool:
        preset = self.preset.currentData()
        return bool(preset == "server" or (preset == self._given.preset and self._given.root))

    def _list_qualities(self) -> None:
        self.quality.clear()
        if (key := self.songs.currentData()) in styles.FORMATS:
            usual = styles.FORMATS[key][1]
            start = (key == self._given.convert and self._given.quality) or usual[0]
            for kbits in sorted({start, *usual}, reverse=True):
                self.quality.addItem(f"{kbits} kbit/s", kbits)
            self.quality.setCurrentIndex(self.quality.findData(start))

    def _show_rows(self) -> None:
        self.setRowVisible(self.root, self._has_root())
        self.setRowVisible(self.quality, self.quality.count() > 0)

    def _note_change(self) -> None:
        self._show_rows()
        self._changed()
