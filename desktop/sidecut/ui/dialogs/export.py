"""Exporting playlists once, with what will be written shown first."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QProgressBar

from sidecut.errors import SidecutError, explain
from sidecut.exchange import copies_folder
from sidecut.library.destinations import Options
from sidecut.library.playlists import Playlist
from sidecut.phrases import counted, megabytes
from sidecut.ui.dialogs.export_form import ExportForm
from sidecut.ui.dialogs.questions import Dialog, ask
from sidecut.ui.services.background import Remote
from sidecut.ui.services.session import Session
from sidecut.ui.widgets.parts import label, panel
from sidecut.work import services

if TYPE_CHECKING:
    from sidecut.work.sync.exports import Preview

_MOST_NAMED = 15
_REMEMBERED = ("copy", "convert", "quality")  # the style is in the settings


class ExportDialog(Dialog):
    def __init__(self, session: Session, chosen: Sequence[Playlist]) -> None:
        super().__init__(session, "Export", size=(560, 300))
        self._ids = [playlist.id for playlist in chosen]
        self._objection = ""
        # Its own, so that a long copy holds up nothing and can be ended.
        self._file_tasks = Remote(session, services.file_tasks, session.library.path)
        self._copied: int | None = None
        self.finished.connect(self._stop)
        settings = session.settings
        start = session.recall("export folder") or str(Path.home() / "Playlists")
        last = Options(settings.export_preset, **session.recall("export songs") or {})
        self.form = ExportForm(session, start, last, self._replan)
        self.form.setContentsMargins(0, 0, 0, 0)
        self._fields = panel(self.form)
        self._summary = label(kind="quiet", wrap=True)
        self._bar = QProgressBar(textVisible=False)
        self._bar.hide()
        self.export = self.offer("Export", self._confirm)
        what = f"“{chosen[0].name}”" if len(chosen) == 1 else counted(len(chosen), "playlist")
        self.lay_out(label(f"Export {what} as M3U", "heading"), self._fields, self._summary, None, self._bar)
        self.form.root.setText(settings.server_root)
        self._replan()

    def _replan(self) -> None:
        self.export.setEnabled(False)
        try:
            ids, (folder, options) = self._ids, self.form.chosen()
        except SidecutError as error:
            self._file_tasks.tasks.cancel("plan")
            self._failed(error)
            return
        self._file_tasks.ask(
            lambda file_tasks: file_tasks.preview_export(ids, folder, options),
            self._planned,
            key="plan",
            failed=self._failed,
        )

    def _planned(self, preview: "Preview") -> None:
        self._objection = preview.objection
        lines = [f"{counted(preview.songs, 'song')} in all."]
        if self.form.songs.currentData():
            lines.append(
                f"{counted(preview.copies, 'new file')} to copy: {megabytes(preview.bytes_to_copy)}."
            )
        if preview.left_out:
            lines.append(f"{counted(preview.left_out, 'song')} cannot be written.")
        self._summary.setText(" ".join(lines))
        self.export.setEnabled(True)

    def _confirm(self) -> None:
        if self._objection:
            ask(self.session, f"{self._objection}.", {"Replace": partial(self._write, overwrite=True)})
        else:
            self._write(overwrite=False)

    def _write(self, *, overwrite: bool) -> None:
        ids, (folder, options) = self._ids, self.form.chosen()
        self.export.setEnabled(False)
        self._fields.setEnabled(False)
        self._remember(options)
        progress = self._file_tasks.on_ui_thread(self._show_progress)
        self._file_tasks.ask(
            lambda tasks: tasks.export(ids, folder, replace(options, overwrite=overwrite), progress=progress),
            self._written,
            failed=self._failed,
        )

    def _remember(self, options: Options) -> None:
        self.session.remember("export folder", self.form.folder.text())
        self.session.remember("export songs", {key: getattr(options, key) for key in _REMEMBERED})
        style = {"export_preset": options.preset, "server_root": self.form.root.text().strip()}
        if not style.items() <= vars(self.session.settings).items():
            with suppress(SidecutError):  # playlists must get out of a library that can record nothing
                self.session.change_settings(**style)

    def _show_progress(self, done: int, total: int) -> None:
        if not total:
            self._summary.setText("Waiting for another export or sync to this folder")
            return
        self._copied = done
        self._bar.show()
        self._bar.setValue(100 * done // total)
        self._summary.setText(f"Copying {done + 1:,} of {total:,}")

    def _stop(self, result: int) -> None:
        self._file_tasks.close()
        if not result and self._copied is not None:
            for name in copies_folder.NAMES:
                with suppress(OSError):
                    (self.form.chosen()[0] / name / copies_folder.PARTIAL).unlink()
            self.session.say(
                f"Stopped after {counted(self._copied, 'song')}. The next export goes on from there."
            )

    def _written(self, left_out: list[str]) -> None:
        session = self.session
        summary = f"Exported {counted(len(self._ids), 'playlist')} to {self.form.folder.text()}"
        self.accept()
        if left_out:
            heading = f"{summary}, without {counted(len(left_out), 'song')}:"
            ask(session, "\n".join([heading, "", *left_out[:_MOST_NAMED]]), {})
        else:
            session.say(summary)

    def _failed(self, error: Exception) -> None:
        self._copied = None
        self._bar.hide()
        self._fields.setEnabled(True)
        self._summary.setText(explain(error))
