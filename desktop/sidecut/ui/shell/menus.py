"""The menu bar. Whatever a drag does, a command here does too."""

from functools import partial
from typing import Protocol

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

from sidecut import __version__
from sidecut.library import folders, playlists, tracks
from sidecut.ui.commands import library as library_commands
from sidecut.ui.commands import songs as song_commands
from sidecut.ui.commands.selection import Selection
from sidecut.ui.dialogs.backups import BackupsDialog
from sidecut.ui.dialogs.destination import DestinationDialog
from sidecut.ui.dialogs.export import ExportDialog
from sidecut.ui.dialogs.manual import ManualDialog
from sidecut.ui.dialogs.problems import ProblemsDialog
from sidecut.ui.dialogs.questions import ask
from sidecut.ui.dialogs.settings import SettingsDialog
from sidecut.ui.services.session import Session, demo_path
from sidecut.ui.shell.place_menus import PlaceMenus
from sidecut.ui.shell.places import PAGES
from sidecut.ui.shell.playback_menu import fill_playback
from sidecut.ui.shell.sidebar import Sidebar
from sidecut.ui.widgets import theme
from sidecut.ui.widgets.menu import Key, fill, rebuilt, submenu
from sidecut.ui.widgets.parts import as_menu_text
from sidecut.work.log import log_path

_ABOUT = f"""Sidecut {__version__}

Free software under the GNU General Public License, version 3 or later.
It builds on Vall et al. (2016) and on Martinez and Studebaker (2014).
Unexpected errors are logged in """


class Shell(Protocol):
    """What the menus need of the main window."""

    session: Session
    sidebar: Sidebar

    @property
    def details(self) -> QWidget: ...
    @property
    def playlist_id(self) -> int | None: ...
    def menuBar(self) -> QMenuBar: ...
    def close(self) -> bool: ...
    def start_search(self) -> None: ...
    def toggle_details(self) -> None: ...
    def toggle_playing(self) -> None: ...


class Menus:
    def __init__(self, window: Shell) -> None:
        self._window, self._session = window, window.session
        self.selection = Selection(self._session)
        bar = window.menuBar()
        self._fill_file(submenu(bar, "&File"))
        self._fill_edit(submenu(bar, "&Edit"))
        self._fill_view(view := submenu(bar, "&View"))
        self._songs = self._fill_songs(submenu(bar, "&Songs"))
        self.places = PlaceMenus(self._session, window.sidebar, submenu(bar, "&Playlist"))
        fill_playback(submenu(bar, "Play&back"), self._session, window.toggle_playing)
        fill(
            submenu(bar, "&Help"),
            ("User Guide", lambda: ManualDialog(self._session).show(), Key.HelpContents),
            ("Keys", lambda: ManualDialog(self._session, "Keys").show()),
            None,
            ("About Sidecut", lambda: ask(self._session, f"{_ABOUT}{log_path()}", {})),
        )
        self._need_music = [self._songs, self.places.playlist_menu, view]
        self._session.menu_wanted.connect(self._songs.popup)

    def set_has_music(self, has_music: bool) -> None:
        for menu in self._need_music:
            menu.menuAction().setEnabled(has_music)

    def _fill_file(self, menu: QMenu) -> None:
        session = self._session
        fill(
            menu,
            ("Add Music Folder…", partial(library_commands.choose_folder, session), Key.Open),
            ("Import Playlists…", partial(library_commands.choose_playlists, session), "Ctrl+Shift+O"),
            ("Export All Playlists…", self._export_all, "Ctrl+Shift+E"),
            ("New Destination…", lambda: DestinationDialog(session).open()),
            None,
            ("Scan for Changes", partial(folders.request_scan, session.library), Key.Refresh),
            ("Files with Problems…", lambda: ProblemsDialog(session).open()),
            (
                "Forget Missing Tracks…",
                lambda: library_commands.forget(session, tracks.in_state(session.library, "missing")),
            ),
            ("Restore a Playlist…", lambda: BackupsDialog(session).open()),
            None,
            ("Leave the Demo", partial(session.leaving.emit, None))
            if session.is_demo
            else ("Try the Demo", partial(session.leaving.emit, demo_path())),
            ("Settings…", lambda: SettingsDialog(session).open(), "Ctrl+,"),
            None,
            ("Quit", self._window.close, "Ctrl+Q"),
        )

    def _fill_edit(self, menu: QMenu) -> None:
        session, stack = self._session, self._session.undo_stack
        undo, redo = fill(menu, ("Undo", session.undo), ("Redo", session.redo))

        def name_steps() -> None:
            for action, verb, steps in ((undo, "Undo", stack.done), (redo, "Redo", stack.undone)):
                action.setEnabled(bool(steps))
                action.setText(f"{verb} {as_menu_text(steps[-1].label)}" if steps else verb)

        session.undo_changed.connect(name_steps)
        name_steps()
        undo.setShortcuts(Key.Undo)
        redo.setShortcuts(
            list({*QKeySequence.keyBindings(Key.Redo), QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")})
        )
        fill(
            menu,
            None,
            ("Cut", self.selection.cut, Key.Cut),
            ("Copy", self.selection.copy, Key.Copy),
            ("Paste", lambda: self.selection.paste(self._window.playlist_id), Key.Paste),
            None,
            ("Search", self._window.start_search, Key.Find),
        )

    def _fill_view(self, menu: QMenu) -> None:
        go = self._session.go
        pages = [page for page in PAGES if page not in ("mix", "split")]
        fill(menu, *((PAGES[page][0], partial(go, page), f"Ctrl+{n}") for n, page in enumerate(pages, 1)))
        fill(
            menu,
            ("Queue", partial(go, "queue"), "Ctrl+U"),
            ("Evaluation Report", partial(go, "report")),
            None,
        )
        fill(menu, ("Song Details", self._window.toggle_details, "Ctrl+I"))
        rebuilt(
            submenu(menu, "Columns"),
            lambda columns: self.selection.on_table(lambda t: t.header.fill_menu(columns)),
        )
        rebuilt(submenu(menu, "Theme"), self._list_themes)

    def _list_themes(self, menu: QMenu) -> None:
        def choose(name: str) -> None:
            self._session.remember("theme", name)
            theme.choose(name)

        actions = fill(menu, *((text, partial(choose, name)) for name, text in theme.THEMES.items()))
        for action, name in zip(actions, theme.THEMES, strict=True):
            action.setCheckable(True)
            action.setChecked(name == (self._session.recall("theme") or "system"))

    def _fill_songs(self, menu: QMenu) -> QMenu:
        chosen = self.selection
        fill(
            menu,
            ("Play\tEnter", chosen.play),
            ("Preview\tShift+Enter", partial(chosen.play, preview=True)),
            ("Play Next", partial(chosen.enqueue, first=True), "Ctrl+Return"),
            ("Add to Queue", partial(chosen.enqueue, first=False), "Ctrl+Shift+Return"),
            None,
        )
        fill(menu, ("Add to Playlist…", partial(chosen.send, move=False), "Ctrl+P"))
        in_playlist = fill(
            menu,
            ("Move to Playlist…", partial(chosen.send, move=True), "Ctrl+Shift+P"),
            ("Move Up", partial(chosen.nudge, -1), "Alt+Up"),
            ("Move Down", partial(chosen.nudge, 1), "Alt+Down"),
            ("Remove from Playlist\tDelete", chosen.remove),
        )
        fill(
            menu,
            None,
            ("Similar Songs", partial(chosen.request, "similar"), "Ctrl+L"),
            ("Make a Mix", partial(chosen.request, "mix"), "Ctrl+R"),
            ("Path from One Song to Another…", chosen.path),
            ("Split These Songs", chosen.split),
            None,
        )
        stars = (("★" * n or "None", partial(chosen.rate, n), f"Ctrl+Alt+{n}") for n in range(6))
        fill(submenu(menu, "Rate"), *stars)
        rebuilt(submenu(menu, "Keep Out of Suggestions"), self._list_exclusions)
        fill(
            menu,
            ("Show Details", partial(self._window.details.setVisible, True)),
            ("Open Folder", chosen.open_folder),
        )
        (forget,) = fill(menu, ("Forget…", chosen.forget))

        def adapt() -> None:
            for action in in_playlist:
                action.setEnabled(bool(chosen.table and chosen.table.playlist_id))
            forget.setVisible(bool(chosen.track and chosen.track.state != "present"))

        menu.aboutToShow.connect(adapt)
        self._session.selected.connect(adapt)  # for the shortcuts
        return menu

    def _list_exclusions(self, menu: QMenu) -> None:
        for text, exclusions in self.selection.exclusions().items():
            fill(menu, (as_menu_text(text), partial(song_commands.keep_out, self._session, exclusions)))

    def _export_all(self) -> None:
        if every := playlists.every(self._session.library):
            ExportDialog(self._session, every).open()
        else:
            self._session.say("There is no playlist to export yet")
