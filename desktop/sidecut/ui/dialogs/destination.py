"""One destination: its state, its folder and style, and the playlists that go there."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QLineEdit

from sidecut.errors import SidecutError, explain
from sidecut.library import destinations, playlists
from sidecut.library.destinations import Destination, Options
from sidecut.ui.commands import destinations as commands
from sidecut.ui.dialogs.export_form import ExportForm
from sidecut.ui.dialogs.questions import Dialog, Listing
from sidecut.ui.services.session import Session
from sidecut.ui.widgets.parts import as_tooltip, label, named

_MOST_NOTES = 3


class DestinationDialog(Dialog):
    def __init__(
        self, session: Session, earlier: Destination | None = None, *, start: Sequence[int] = ()
    ) -> None:
        """A new destination takes the playlists of `start`, or else all."""
        super().__init__(session, "Destination" if earlier else "New Destination", size=(600, 540))
        self._earlier = earlier
        self.name = named(QLineEdit(earlier.name if earlier else "", placeholderText="Phone"), "Name")
        folder, options = (
            (str(earlier.folder), earlier.options) if earlier else ("", Options("car", copy=True))
        )
        self.form = ExportForm(session, folder, options, lambda: None)
        self.form.insertRow(0, "Name", self.name)
        ids = earlier.playlist_ids if earlier else list(start) or None
        self.every = QCheckBox("All playlists, new ones too")
        self._playlists = playlists.by_name(session.library)
        listing = Listing("Playlists that go there", [""])
        self.items = listing.fill([[each.name] for each in self._playlists])
        for playlist, item in zip(self._playlists, self.items, strict=True):
            is_chosen = ids is None or playlist.id in ids
            item.setCheckState(0, Qt.CheckState.Checked if is_chosen else Qt.CheckState.Unchecked)
        self.every.toggled.connect(listing.setDisabled)
        self.every.setChecked(ids is None)
        self.state = label(kind="quiet", wrap=True)
        self._save_button = self.offer("Save and Sync", self._save)
        self._save_button.setMinimumWidth(140)  # its text is bold
        if earlier:
            self.offer("Forget…", lambda: commands.forget(session, earlier, self.reject), default=False)
            self._refill = self.offer("Fill Again…", lambda: commands.refill(session, earlier), default=False)
            session.subscribe(self, {"synced", "destinations"}, self._show_state)
            self._show_state()
        else:
            self.state.setText(
                "Sidecut keeps this folder up to date, and takes in the edits that are made there."
            )
        self.lay_out(self.form, self.every, listing, self.state)
        self.name.setFocus()

    def _show_state(self) -> None:
        if self._earlier and (now := destinations.get(self.session.library, self._earlier.id)):
            notes = now.status.notes
            self.state.setText("\n".join([commands.state_of(now).sentence, *notes[:_MOST_NOTES]]))
            self.state.setToolTip(as_tooltip("\n".join(notes)))
            self._refill.setVisible(now.status.state == "absent")

    def _save(self) -> None:
        try:
            folder, options = self.form.chosen()
        except SidecutError as error:
            self._failed(error)
            return
        pairs = zip(self._playlists, self.items, strict=True)
        checked = [playlist.id for playlist, item in pairs if item.checkState(0) == Qt.CheckState.Checked]
        ids, name = None if self.every.isChecked() else checked, self.name.text().strip() or folder.name
        earlier = self._earlier and destinations.get(self.session.library, self._earlier.id)
        tasks = self.session.file_tasks
        self._save_button.setEnabled(False)
        self.finished.connect(lambda: tasks.tasks.cancel("destination"))
        tasks.ask(
            lambda file_tasks: file_tasks.save_destination(earlier, name, folder, options, ids),
            self._saved,
            key="destination",
            failed=self._failed,
        )

    def _saved(self, destination: Destination) -> None:
        commands.set_paused(self.session, destination, False)
        self.accept()

    def _failed(self, error: Exception) -> None:
        self._save_button.setEnabled(True)
        self.state.setText(explain(error))
