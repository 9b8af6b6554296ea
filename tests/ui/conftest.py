import multiprocessing
import shutil

import pytest

from sidecut.library import playlists
from sidecut.library.database import Library
from sidecut.ui.services.playback import Playback
from sidecut.ui.shell.window import Window
from sidecut.ui.widgets import theme
from tests.ui.driving import settle


@pytest.fixture(autouse=True)
def _no_process_outlives_the_window(qapp, qtbot):
    theme.apply(qapp, dark=False)
    yield
    qtbot.waitUntil(lambda: not multiprocessing.active_children())


@pytest.fixture
def window(qtbot, demo_library, tmp_path):
    """A window on a copy of the demo, with no background work running."""
    opened = Window(Library(shutil.copy(demo_library, tmp_path / "copy.db")))
    with qtbot.waitActive(opened):
        opened.show()
    yield opened
    opened.close()
    opened.deleteLater()


@pytest.fixture
def player(window, monkeypatch):
    """The window's player, with no sound device: a file is never opened, so it waits at its start."""
    monkeypatch.setattr(Playback, "_connect", lambda _: None)
    monkeypatch.setattr(Playback, "_open", lambda *_: None)
    return window.session.player


@pytest.fixture
def visit(qtbot, window):
    def go(page, name=None):
        window.session.go(page, name and playlists.named(window.session.library, name).id)
        settle(qtbot, window)
        return window.page

    return go
