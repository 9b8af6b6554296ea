"""The Playback menu, and the media keys while the window is in front."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu

from sidecut.ui.services.session import Session
from sidecut.ui.widgets.menu import fill


def fill_playback(menu: QMenu, session: Session, toggle: Callable[[], None]) -> QMenu:
    player, queue = session.player, session.player.queue
    ticks: dict[QAction, Callable[[], bool]] = {}

    def switch(text: str, is_on: Callable[[], bool], turn: Callable[[bool], None]) -> None:
        (action,) = fill(menu, (text, lambda: turn(not is_on())))
        action.setCheckable(True)
        ticks[action] = is_on

    *_, back = fill(
        menu,
        ("Pause or Resume\tSpace", toggle),
        ("Next", partial(player.skip, 1), "Ctrl+Right"),
        ("Previous", partial(player.skip, -1), "Ctrl+Left"),
        ("End the Preview", player.end_preview, "Escape"),
        None,
    )
    switch("Shuffle", lambda: queue.is_shuffled, lambda on: player.choose(shuffle=on))
    switch(
        "Repeat All", lambda: queue.repeat == "all", lambda on: player.choose(repeat="all" if on else "off")
    )
    switch(
        "Repeat One", lambda: queue.repeat == "one", lambda on: player.choose(repeat="one" if on else "off")
    )
    switch("Go On with Similar Songs", lambda: player.goes_on, lambda on: player.choose(similar=on))
    switch(
        "Even Levels",
        lambda: session.settings.even_levels,
        lambda on: session.change_settings(even_levels=on),
    )

    def show_state() -> None:
        back.setEnabled(player.is_previewing)  # otherwise Escape is the search's
        for action, is_on in ticks.items():
            action.setChecked(is_on())

    player.changed.connect(show_state)
    show_state()
    keys: dict[Qt.Key, Callable[[], None]] = {
        Qt.Key.Key_MediaPlay: toggle,  # most keyboards have one key for both
        Qt.Key.Key_MediaTogglePlayPause: toggle,
        Qt.Key.Key_MediaPause: partial(player.set_playing, False),
        Qt.Key.Key_MediaStop: player.stop,
        Qt.Key.Key_MediaNext: partial(player.skip, 1),
        Qt.Key.Key_MediaPrevious: partial(player.skip, -1),
    }
    for key, act in keys.items():
        QShortcut(QKeySequence(key), session.window, act, context=Qt.ShortcutContext.ApplicationShortcut)
    return menu
