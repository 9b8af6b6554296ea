"""The Playlist menu, and the menus of the sidebar's playlists, folders and destinations."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QMenu

from sidecut.library import destinations
from sidecut.library.destinations import Destination
from sidecut.library.playlists import Playlist
from sidecut.ui.commands import destinations as destination_commands
from sidecut.ui.commands import folders as folder_commands
from sidecut.ui.commands import playlists as commands
from sidecut.ui.dialogs.destination import DestinationDialog
from sidecut.ui.dialogs.export import ExportDialog
from sidecut.ui.services.session import Place, Session
from sidecut.ui.shell.sidebar import Sidebar
from sidecut.ui.widgets.menu import Key, fill, rebuilt, submenu
from sidecut.ui.widgets.parts import as_menu_text


class PlaceMenus:
    def __init__(self, session: Session, sidebar: Sidebar, playlist_menu: QMenu) -> None:
        self._session, self._sidebar, self.playlist_menu = session, sidebar, playlist_menu
        self._clicked: Place | None = None  # the playlist under a context menu
        self._fill_playlist(playlist_menu)
        sidebar.menu_wanted.connect(self._pop)

    @property
    def _chosen(self) -> list[Playlist]:
        return self._sidebar.chosen_playlists(around=self._clicked)

    def _fill_playlist(self, menu: QMenu) -> None:
        one, some = partial(self._on_chosen, only_one=True), self._on_chosen
        fill(menu, ("New Playlist…", partial(commands.new, self._session), Key.New), None)
        for_one = fill(
            menu,
            ("Split", one(commands.split), "Ctrl+T"),
            ("Order for Flow…", one(commands.order)),
            ("Show on the Map", one(lambda session, playlist: session.go("map", playlist.id))),
        )
        fill(menu, ("Export…", some(lambda session, *chosen: ExportDialog(session, chosen).open()), "Ctrl+E"))
        rebuilt(submenu(menu, "Send to Destination"), lambda it: self._list_destinations(it, self._chosen))
        for_one += fill(
            menu,
            None,
            ("Rename…", one(commands.rename), "F2"),
            ("Rule or Conditions…", one(commands.edit_rule)),
            ("Duplicate", one(commands.duplicate), "Ctrl+D"),
            ("Take Back Dismissals", one(commands.clear_dismissals)),
            ("Learn from This Playlist", one(commands.toggle_learning)),
            ("Keep These Songs Out of the Rest", one(commands.toggle_apart)),
        )
        fill(
            menu,
            None,
            ("Move to Folder…", some(folder_commands.ask_where)),
            ("Merge Into…", some(commands.merge)),
            ("Delete", some(commands.delete)),
        )
        *_, learn, apart = for_one
        learn.setCheckable(True)
        apart.setCheckable(True)

        def adapt() -> None:
            chosen = self._chosen
            learn.setChecked(any(each.learn for each in chosen))
            apart.setChecked(any(each.apart for each in chosen))
            enable(len(chosen) < 2)

        def enable(enabled: bool = True) -> None:
            for action in for_one:
                action.setEnabled(enabled)

        menu.aboutToShow.connect(adapt)
        menu.aboutToHide.connect(enable)  # for their keys

    def _on_chosen(self, act: Callable[..., object], *, only_one: bool = False) -> Callable[[], None]:
        def run() -> None:
            if not (chosen := self._chosen) or (only_one and chosen[1:]):
                self._session.say("Select only one playlist for that" if chosen else "Open a playlist first")
            else:
                act(self._session, *chosen)

        return run

    def _pop(self, place: Place, at: QPoint) -> None:
        if place.page == "playlist":
            self._clicked = place
            try:
                self.playlist_menu.exec(at)
            finally:
                self._clicked = None
            return
        menu = QMenu(self._sidebar)
        if place.page == "folder":
            self._fill_folder(menu, place.subject)
        elif place.page == "destination" and (
            found := destinations.get(self._session.library, place.subject)
        ):
            self._fill_destination(menu, found)
        else:
            fill(menu, ("New Playlist…", partial(commands.new, self._session)))
        menu.aboutToHide.connect(menu.deleteLater)
        menu.popup(at)

    def _fill_folder(self, menu: QMenu, folder: str) -> None:
        session, inside = self._session, folder_commands.inside(self._session, folder)
        fill(
            menu,
            ("New Playlist Here…", partial(commands.new, session, folder=folder)),
            ("Export…", lambda: ExportDialog(session, inside).open()),
        )
        self._list_destinations(submenu(menu, "Send to Destination"), inside)
        fill(
            menu,
            None,
            ("Rename Folder…", partial(folder_commands.rename, session, folder)),
            ("Remove Folder, Keep Playlists", partial(folder_commands.remove, session, folder)),
        )

    def _fill_destination(self, menu: QMenu, destination: Destination) -> None:
        session = self._session
        fill(
            menu,
            ("Sync Now", partial(destination_commands.set_paused, session, destination, False)),
            ("Stop Syncing", partial(destination_commands.set_paused, session, destination, True)),
            ("Change…", lambda: DestinationDialog(session, destination).open()),
            ("Forget…", partial(destination_commands.forget, session, destination)),
        )

    def _list_destinations(self, menu: QMenu, chosen: Sequence[Playlist]) -> None:
        session, ids = self._session, [each.id for each in chosen]
        for each in destinations.every(session.library) if chosen else ():
            fill(menu, (as_menu_text(each.name), partial(destination_commands.send, session, each, *chosen)))
        fill(menu, ("New Destination…", lambda: DestinationDialog(session, start=ids).open()))
