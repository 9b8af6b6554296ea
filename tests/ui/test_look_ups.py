from dataclasses import replace

import pytest
from PySide6.QtWidgets import QComboBox, QLabel, QLineEdit

from sidecut.library import settings
from sidecut.library.database import Library
from sidecut.ui.shell.window import Window
from tests.music import scan, song
from tests.online.catalogue import Band, Catalogue
from tests.online.standin import no_network, stand_in
from tests.ui.driving import PATIENCE, cell, click, press, titles

OURS = Band("Low", {"slowcore": 9}, page="Low (band)", description="US band")
OTHER = Band("Low", {"techno": 2}, description="DJ")


@pytest.fixture
def start(qtbot, tmp_path):
    windows = []

    def window_with(chosen):
        library = Library(tmp_path / "library.db")
        scan(library, song(tmp_path / "m/a.flac", title="Words", artist="Low").parent)
        settings.save(library, chosen)
        windows.append(window := Window(library))
        with qtbot.waitActive(window):
            window.show()
        window.session.start()
        return window

    yield window_with
    windows[0].close()


def test_nothing_is_sent_before_the_yes_and_a_picked_namesake_brings_its_terms(qtbot, start):
    def shown(kind):
        return [each for each in window.details.findChildren(kind) if each.isVisible()]

    with stand_in(Catalogue([OURS, OTHER], {"Low (band)": "From Duluth."}), real_time=True) as services:
        window = start(replace(services.settings, online=None, contact=""))
        qtbot.waitUntil(lambda: window.bar.activity.is_idle, timeout=PATIENCE)
        assert services.requests == []
        qtbot.keyClicks(window.banner.findChild(QLineEdit), "me@example.org")
        press(window.banner, "Yes, Look Them Up")
        assert window.session.settings.contact == "me@example.org"
        click(window.page.table, cell(window.page.table, 0))
        window.toggle_details()
        qtbot.waitUntil(lambda: bool(shown(QComboBox)), timeout=PATIENCE)
        (box,) = shown(QComboBox)
        box.setCurrentIndex(box.findData(OURS.id))
        box.activated.emit(box.currentIndex())
        wanted = {"slowcore", "MusicBrainz", "From Duluth."}
        qtbot.waitUntil(lambda: wanted <= {each.text() for each in shown(QLabel)}, timeout=PATIENCE)
        window.search.setText("slowc")
        assert (titles(window.page.table), services.breaches) == (["Words"], [])


def test_no_network_is_a_quiet_notice(qtbot, start):
    window = start(no_network())
    qtbot.waitUntil(lambda: "reach" in window.bar.activity.notice.toolTip(), timeout=PATIENCE)
    assert not window.toast.isVisible()
