"""Exporting playlists, with what will be written shown first."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QProgressBar

from sidecut.errors import SidecutError, explain
from sidecut.exchange import styles
from sidecut.exchange.atomic import partial_of
from sidecut.library.playlists import Playlist
from sidecut.phrases import counted, megabytes
from sidecut.ui.dialogs.questions import Dialog, ask, ask_folder
from sidecut.ui.services.background import Remote
from sidecut.ui.services.session import Session
from sidecut.ui.widgets.parts import button, choice, choose, label, named, row
from sidecut.work import services

if TYPE_CHECKING:
    from sidecut.exchange.exporting import Plan

_MOST_NAMED = 15
_AHEAD = 20  # copies that the child may have begun since its last word


class ExportDialog(Dialog):
    def __init__(self, session: Session, chosen: Sequence[Playlist]) -> None:
        super().__init__(session, "Export", size=(560, 300))
        self._chosen = chosen
        self._plan: Plan | None = None
        # Its own, so that a long copy holds up nothing and can be ended.
        self._file_tasks = Remote(session, services.file_tasks, session.library.path)
        self._copied: int | None = None
        self.finished.connect(self._stop)
        settings = session.settings
        start = session.recall("export folder") or str(Path.home() / "Playlists")
        self.folder = named(QLineEdit(start), "Folder")
        self._preset = choice("For", {key: name for key, (name, _) in styles.PRESETS.items()}, self._replan)
        choose(self._preset, settings.export_preset)
        self._root = QLineEdit(settings.server_root, placeholderText="/srv/music")
        self._copy, self._mp3 = QCheckBox("Copy the songs too"), QCheckBox("Convert other formats to MP3")
        self._summary = label(kind="quiet", wrap=True)
        self._bar = QProgressBar(textVisible=False)
        self._bar.hide()
        self.export = self.offer("Export", self._confirm)
        browse = button(
            "Choose…", lambda: ask_folder(session, "Export To", self._set_folder, self.folder.text())
        )
        self._form = QFormLayout(verticalSpacing=10)
        self._form.addRow("Folder", row(self.folder, browse))
        self._form.addRow("For", self._preset)
        self._form.addRow("Music folder there", self._root)
        self._form.addRow("", self._copy)
        self._form.addRow("", self._mp3)
        what = f"“{chosen[0].name}”" if len(chosen) == 1 else counted(len(chosen), "playlist")
        self.lay_out(label(f"Export {what} as M3U", "heading"), self._form, self._summary, None, self._bar)
        for signal in (
            self.folder.textChanged,
            self._root.textChanged,
            self._copy.toggled,
            self._mp3.toggled,
        ):
            signal.connect(self._replan)
        self._replan()

    def _set_folder(self, folder: Path) -> None:
        self.folder.setText(str(folder))

    def _replan(self) -> None:
        self.export.setEnabled(False)
        self._form.setRowVisible(self._root, self._preset.currentData() == "server")
        self._mp3.setEnabled(copy := self._copy.isChecked())
        folder, as_mp3 = Path(os.path.expanduser(self.folder.text().strip())), self._mp3.isChecked()
        ids = [playlist.id for playlist in self._chosen]
        try:
            style = styles.preset(self._preset.currentData(), root=self._root.text().strip())
            if not folder.is_absolute():
                raise SidecutError("Choose the folder to write to")
        except SidecutError as error:
            self._file_tasks.tasks.cancel("plan")
            self._failed(error)
            return
        self._file_tasks.ask(
            lambda file_tasks: file_tasks.plan_export(ids, folder, style, copy=copy, as_mp3=as_mp3),
            self._planned,
            key="plan",
            failed=self._failed,
        )

    def _planned(self, plan: "Plan") -> None:
        self._plan = plan
        lines = [f"{counted(sum(len(file.songs) for file in plan.files), 'song')} in all."]
        if self._copy.isChecked():
            lines.append(f"{counted(len(plan.copies), 'new file')} to copy: {megabytes(plan.bytes_to_copy)}.")
        if left_out := sum(len(file.left_out) for file in plan.files):
            lines.append(f"{counted(left_out, 'song')} cannot be written.")
        self._summary.setText(" ".join(lines))
        self.export.setEnabled(True)

    def _confirm(self) -> None:
        if self._plan and self._plan.conflicts:
            ask(self.session, f"{self._plan.objection}.", {"Replace": self._write})
        else:
            self._write()

    def _write(self) -> None:
        if plan := self._plan:
            self.export.setEnabled(False)
            progress = self._file_tasks.on_ui_thread(self._show_progress)
            self._file_tasks.ask(
                lambda file_tasks: file_tasks.export(plan, progress=progress),
                self._written,
                failed=self._failed,
            )

    def _show_progress(self, done: int, total: int) -> None:
        self._copied = done
        self._bar.show()
        self._bar.setValue(100 * done // total)
        self._summary.setText(f"Copying {done + 1:,} of {total:,}")

    def _stop(self, result: int) -> None:
        self._file_tasks.close()
        if not result and self._plan and self._copied is not None:
            for copy in self._plan.copies[self._copied :][:_AHEAD]:
                partial_of(copy.target).unlink(missing_ok=True)
            self.session.say(
                f"Stopped after {counted(self._copied, 'song')}. The next export goes on from there."
            )

    def _written(self, left_out: list[str]) -> None:
        session = self.session
        summary = f"Exported {counted(len(self._chosen), 'playlist')} to {self.folder.text()}"
        session.remember("export folder", self.folder.text())
        self.accept()
        if left_out:
            ask(
                session,
                "\n".join(
                    [f"{summary}, without {counted(len(left_out), 'song')}:", "", *left_out[:_MOST_NAMED]]
                ),
                {},
            )
        else:
            session.say(summary)

    def _failed(self, error: Exception) -> None:
        self._bar.hide()
        self._summary.setText(explain(error))
