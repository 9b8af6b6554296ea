"""The menu bar and the context menus. Whatever a drag does, a command here does too."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

from PySide6.QtCore import QPoint
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

from sidecut import __version__
from sidecut.library import destinations, folders, playlists, tracks
from sidecut.library.destinations import Destination
from sidecut.library.playlists import Playlist
from sidecut.ui.commands import destinations as destination_commands
from sidecut.ui.commands import library as library_commands
from sidecut.ui.commands import playlists as playlist_commands
from sidecut.ui.commands import songs as song_commands
from sidecut.ui.commands.selection import Selection
from sidecut.ui.dialogs.backups import BackupsDialog
from sidecut.ui.dialogs.destination import DestinationDialog
from sidecut.ui.dialogs.export import ExportDialog
from sidecut.ui.dialogs.problems import ProblemsDialog
from sidecut.ui.dialogs.questions import ask
from sidecut.ui.dialogs.settings import SettingsDialog
from sidecut.ui.services.session import Session, demo_path
from sidecut.ui.shell.playback_menu import fill_playback
from sidecut.ui.shell.sidebar import PAGES, Sidebar
from sidecut.ui.widgets.parts import as_menu_text
from sidecut.work.log import log_path

_Key = QKeySequence.StandardKey
_Item = tuple[str, Callable[[], object]] | tuple[str, Callable[[], object], str | _Key] | None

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
        self._menu_playlist: int | None = None  # the one under a context menu
        self.selection = Selection(self._session)
        bar = window.menuBar()
        self._fill_file(_submenu(bar, "&File"))
        self._fill_edit(_submenu(bar, "&Edit"))
        self._fill_view(view := _submenu(bar, "&View"))
        self._songs = self._fill_songs(_submenu(bar, "&Songs"))
        self._playlist = self._fill_playlist(_submenu(bar, "&Playlist"))
        fill_playback(_submenu(bar, "Play&back"), self._session, window.toggle_playing)
        _fill(
            _submenu(bar, "&Help"), ("About Sidecut", lambda: ask(self._session, f"{_ABOUT}{log_path()}", {}))
        )
        self._need_music = [self._songs, self._playlist, view]
        self._session.menu_wanted.connect(self._songs.popup)
        window.sidebar.playlist_menu_wanted.connect(self._pop_playlist_menu)
        window.sidebar.destination_menu_wanted.connect(self._pop_destination_menu)

    def set_has_music(self, has_music: bool) -> None:
        for menu in self._need_music:
            menu.menuAction().setEnabled(has_music)

    def _fill_file(self, menu: QMenu) -> None:
        session = self._session
        _fill(
            menu,
            ("Add Music Folder…", partial(library_commands.choose_folder, session), _Key.Open),
            ("Import Playlists…", partial(library_commands.choose_playlists, session), "Ctrl+Shift+O"),
            ("Export All Playlists…", self._export_all, "Ctrl+Shift+E"),
            ("New Destination…", lambda: DestinationDialog(session).open()),
            None,
            ("Scan for Changes", partial(folders.request_scan, session.library), _Key.Refresh),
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
        undo, redo = _fill(menu, ("Undo", session.undo), ("Redo", session.redo))

        def name_steps() -> None:
            for action, verb, steps in ((undo, "Undo", stack.done), (redo, "Redo", stack.undone)):
                action.setEnabled(bool(steps))
                action.setText(f"{verb} {as_menu_text(steps[-1].label)}" if steps else verb)

        session.undo_changed.connect(name_steps)
        name_steps()
        undo.setShortcuts(_Key.Undo)
        redo.setShortcuts(
            list({*QKeySequence.keyBindings(_Key.Redo), QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")})
        )
        _fill(
            menu,
            None,
            ("Cut", self.selection.cut, _Key.Cut),
            ("Copy", self.selection.copy, _Key.Copy),
            ("Paste", lambda: self.selection.paste(self._window.playlist_id), _Key.Paste),
            None,
            ("Search", self._window.start_search, _Key.Find),
        )

    def _fill_view(self, menu: QMenu) -> None:
        go = self._session.go
        pages = [page for page in PAGES if page not in ("mix", "split")]
        _fill(menu, *((PAGES[page][0], partial(go, page), f"Ctrl+{n}") for n, page in enumerate(pages, 1)))
        _fill(
            menu,
            ("Queue", partial(go, "queue"), "Ctrl+U"),
            ("Evaluation Report", partial(go, "report")),
            None,
        )
        _fill(menu, ("Song Details", self._window.toggle_details, "Ctrl+I"))
        _rebuilt(
            _submenu(menu, "Columns"),
            lambda columns: self.selection.on_table(lambda t: t.header.fill_menu(columns)),
        )

    def _fill_songs(self, menu: QMenu) -> QMenu:
        chosen = self.selection
        _fill(
            menu,
            ("Play\tEnter", chosen.play),
            ("Preview\tShift+Enter", partial(chosen.play, preview=True)),
            ("Play Next", partial(chosen.enqueue, first=True), "Ctrl+Return"),
            ("Add to Queue", partial(chosen.enqueue, first=False), "Ctrl+Shift+Return"),
            None,
        )
        _rebuilt(_submenu(menu, "Add to Playlist"), partial(self._list_playlists, move=False))
        moving = _rebuilt(_submenu(menu, "Move to Playlist"), partial(self._list_playlists, move=True))
        in_playlist = _fill(
            menu,
            ("Move Up", partial(chosen.nudge, -1), "Alt+Up"),
            ("Move Down", partial(chosen.nudge, 1), "Alt+Down"),
            ("Remove from Playlist\tDelete", chosen.remove),
        )
        _fill(
            menu,
            None,
            ("Similar Songs", partial(chosen.request, "similar"), "Ctrl+L"),
            ("Make a Mix", partial(chosen.request, "mix"), "Ctrl+R"),
            ("Path from One to the Other", partial(chosen.request, "path")),
            ("Split These Songs", chosen.split),
            None,
        )
        stars = (("★" * n or "None", partial(chosen.rate, n), f"Ctrl+Alt+{n}") for n in range(6))
        _fill(_submenu(menu, "Rate"), *stars)
        _rebuilt(_submenu(menu, "Keep Out of Suggestions"), self._list_exclusions)
        _fill(
            menu,
            ("Show Details", partial(self._window.details.setVisible, True)),
            ("Open Folder", chosen.open_folder),
        )
        (forget,) = _fill(menu, ("Forget…", chosen.forget))

        def adapt() -> None:
            for action in (moving.menuAction(), *in_playlist):
                action.setEnabled(bool(chosen.table and chosen.table.playlist_id))
            forget.setVisible(bool(chosen.track and chosen.track.state != "present"))

        menu.aboutToShow.connect(adapt)
        self._session.selected.connect(adapt)  # for the shortcuts
        return menu

    def _fill_playlist(self, menu: QMenu) -> QMenu:
        session, on = self._session, self._on_playlist
        _fill(menu, ("New Playlist…", partial(playlist_commands.new, session), _Key.New), None)
        _fill(
            menu,
            ("Split", on(playlist_commands.split), "Ctrl+T"),
            ("Order for Flow…", on(playlist_commands.order)),
            ("Export…", on(lambda session, playlist: ExportDialog(session, [playlist]).open()), "Ctrl+E"),
        )
        _rebuilt(_submenu(menu, "Send to Destination"), self._list_destinations)
        *_, learn, apart, _ = _fill(
            menu,
            None,
            ("Rename…", on(playlist_commands.rename), "F2"),
            ("Rule or Conditions…", on(playlist_commands.edit_rule)),
            ("Duplicate", on(playlist_commands.duplicate), "Ctrl+D"),
            ("Merge Into…", on(playlist_commands.merge)),
            ("Move to Folder…", on(playlist_commands.file_away)),
            ("Take Back Dismissals", on(playlist_commands.clear_dismissals)),
            ("Learn from This Playlist", on(playlist_commands.toggle_learning)),
            ("Keep These Songs Out of the Rest", on(playlist_commands.toggle_apart)),
            None,
            ("Delete", on(playlist_commands.delete)),
        )
        learn.setCheckable(True)
        apart.setCheckable(True)
        menu.aboutToShow.connect(lambda: apart.setChecked(bool((own := self._target()) and own.apart)))
        menu.aboutToShow.connect(lambda: learn.setChecked(bool((own := self._target()) and own.learn)))
        return menu

    def _target(self) -> Playlist | None:
        playlist_id = self._menu_playlist or self._window.playlist_id
        return playlists.get(self._session.library, playlist_id) if playlist_id else None

    def _on_playlist(self, act: Callable[[Session, Playlist], object]) -> Callable[[], object]:
        return lambda: (
            act(self._session, own) if (own := self._target()) else self._session.say("Open a playlist first")
        )

    def _pop_playlist_menu(self, playlist_id: int, at: QPoint) -> None:
        self._menu_playlist = playlist_id
        try:
            self._playlist.exec(at)
        finally:
            self._menu_playlist = None

    def _pop_destination_menu(self, destination: Destination, at: QPoint) -> None:
        session, menu = self._session, QMenu(self._window.sidebar)
        _fill(
            menu,
            ("Sync Now", partial(destination_commands.set_paused, session, destination, False)),
            ("Stop Syncing", partial(destination_commands.set_paused, session, destination, True)),
            ("Change…", lambda: DestinationDialog(session, destination).open()),
            ("Forget…", partial(destination_commands.forget, session, destination)),
        )
        menu.exec(at)
        menu.deleteLater()

    def _list_destinations(self, menu: QMenu) -> None:
        session, ids = self._session, [own.id] if (own := self._target()) else []
        for each in destinations.every(session.library) if ids else ():
            _fill(menu, (as_menu_text(each.name), partial(destination_commands.send, session, each, ids[0])))
        _fill(menu, ("New Destination…", lambda: DestinationDialog(session, start=ids).open()))

    def _list_playlists(self, menu: QMenu, *, move: bool) -> None:
        if not move:
            _fill(
                menu,
                (
                    "New Playlist…",
                    lambda: playlist_commands.new(self._session, self.selection.payload.entries),
                ),
                None,
            )
        ordinary = (each for each in playlists.every(self._session.library) if not each.rule)
        for playlist in sorted(ordinary, key=lambda each: each.name.casefold()):
            _fill(menu, (as_menu_text(playlist.name), partial(self.selection.send, playlist.id, move=move)))

    def _list_exclusions(self, menu: QMenu) -> None:
        for text, exclusions in self.selection.exclusions().items():
            _fill(menu, (as_menu_text(text), partial(song_commands.keep_out, self._session, exclusions)))

    def _export_all(self) -> None:
        if every := playlists.every(self._session.library):
            ExportDialog(self._session, every).open()
        else:
            self._session.say("There is no playlist to export yet")


def _fill(menu: QMenu, *items: _Item) -> list[QAction]:
    """Add commands, each a text, an act and perhaps a shortcut. None is a separator."""
    actions = []
    for item in items:
        if item is None:
            menu.addSeparator()
            continue
        actions.append(menu.addAction(item[0]))
        actions[-1].triggered.connect(lambda _=False, act=item[1]: act())
        if len(item) == 3:
            actions[-1].setShortcut(QKeySequence(item[2]))
    return actions


def _submenu(parent: QMenu | QMenuBar, title: str) -> QMenu:
    menu = QMenu(title, parent)
    parent.addMenu(menu)
    return menu


def _rebuilt(menu: QMenu, fill: Callable[[QMenu], object]) -> QMenu:
    """A menu that is filled anew each time it opens."""
    menu.aboutToShow.connect(menu.clear)
    menu.aboutToShow.connect(lambda: fill(menu))
    return menu
