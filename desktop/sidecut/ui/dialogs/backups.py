"""Bringing back a playlist as it was."""

from sidecut.library import backups
from sidecut.ui.dialogs.questions import Dialog, Listing
from sidecut.ui.services.session import Session
from sidecut.ui.widgets.parts import label, row
from sidecut.work import restoring


class BackupsDialog(Dialog):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Restore a Playlist", size=(640, 420))
        self._backups = backups.listed(session.library.path)
        self._times = Listing("Backups", ["Backup"])
        self._times.setFixedWidth(240)
        self._playlists = Listing("Playlists in the backup", ["Playlist", "Songs"])
        self._times.currentItemChanged.connect(self._show_playlists)
        self.restore = self.offer("Restore", self._restore)
        self.restore.setEnabled(False)
        note = "It comes back beside today's playlists, and replaces none." if self._backups else ""
        self.lay_out(
            label("Bring back a playlist as it was", "heading"),
            label(note or "There is no backup yet. One is made after you edit a playlist.", "quiet"),
            row(self._times, self._playlists),
        )
        self._times.fill([[f"{backups.taken(each):%a %d %b %Y, %H:%M:%S}"] for each in self._backups])

    def _show_playlists(self) -> None:
        self._playlists.clear()  # first, since a damaged backup raises
        self.restore.setEnabled(False)
        contents = backups.contents(self._backups[self._times.current_row])
        self._playlists.fill([(playlist.name, f"{size:,}") for playlist, size in contents])
        self.restore.setEnabled(bool(contents))

    def _restore(self) -> None:
        session, backup = self.session, self._backups[self._times.current_row]
        name = self._playlists.currentIndex().siblingAtColumn(0).data()

        def store(restored: restoring.Restored) -> None:
            with session.edit(f"Restore {name}") as edit:
                playlist = restoring.store(edit, restored)
            session.go("playlist", playlist.id)

        session.file_tasks.ask(lambda tasks: tasks.prepare_restore(backup, name), store)
        self.accept()
