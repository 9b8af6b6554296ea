"""The real window on a large library. It needs a display; xvfb-run gives one.

    python -m benchmarks.window_speed FOLDER TRACKS [--audio FOLDER]

Each time runs from the action to the end of the repaint, and is the worst of its kind.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

import psutil
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from benchmarks.large_library import from_arguments
from benchmarks.timing import report, seconds, typical
from sidecut.library import playlists, tracks
from sidecut.ui.commands import library as library_commands
from sidecut.ui.dialogs.playlist_picker import PlaylistPicker
from sidecut.ui.shell import application
from sidecut.ui.shell.window import Window
from tests.online.standin import stand_in
from tests.ui.driving import drag, place_of

EMPTY = """
import os
from PySide6.QtWidgets import QApplication, QWidget
class Empty(QWidget):
    def paintEvent(self, event): os._exit(0)
qt = QApplication(); window = Empty(); window.show(); qt.exec()
"""
UNTIL_ROWS_ARE_DRAWN = """
import os
from sidecut.__main__ import main
from sidecut.ui.songs.table import SongTable
paint = SongTable.paintEvent
SongTable.paintEvent = lambda table, event: (paint(table, event), table.songs.rowCount() and os._exit(0))
main()
"""


def launch(path: Path) -> None:
    def time_of(code: str) -> float:
        command = [sys.executable, "-c", code, "--library", path]
        # The abrupt exit makes a child that is just starting complain.
        return typical(lambda: subprocess.run(command, check=True, stderr=subprocess.DEVNULL), 5)

    report("launch, beyond an empty window", time_of(UNTIL_ROWS_ARE_DRAWN) - time_of(EMPTY), "ms")


def wait(until: Callable[[], bool], each: Callable[[], object] = lambda: None, *, every: int = 2) -> None:
    loop, timer = QEventLoop(), QTimer(timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: (each(), until() and loop.quit()))
    timer.start(every)
    loop.exec()
    timer.stop()


def interact(window: Window) -> None:
    def worst(name: str, *actions: Callable[[], object]) -> None:
        times = [
            seconds(lambda act=act: (act(), QApplication.processEvents(), window.repaint()))
            for act in actions
        ]
        report(name, max(times), "ms")

    session, table = window.session, window.page.table
    typed = [text[:length] for text in ("ba ke", "mo 19") for length in range(len(text) + 1)]
    worst("search keystroke", *(lambda text=text: window.search.setText(text) for text in [*typed, ""]))
    orders = [(column, order) for column in range(table.songs.columnCount()) for order in Qt.SortOrder]
    worst("column sort", *(lambda each=each: table.header.setSortIndicator(*each) for each in orders))
    worst(
        "search keystroke, sorted", *(lambda text=text: window.search.setText(text) for text in [*typed, ""])
    )
    asked = (
        "90s",
        "never played",
        "artist:ba year:1990..2005 -genre:ko",
        "an hour at 100-130 bpm",
        "format:flac",
        "",
    )
    worst("conditions", *(lambda text=text: window.search.setText(text) for text in asked))
    genres = [track.genres[0] for track in tracks.by_id(session.library, range(1, 100, 20)).values()]
    ranked(window, "chill")  # the first loads the song space
    worst("ranked words", *(lambda text=text: ranked(window, text) for text in (*genres, "calm for working")))
    window.search.clear()
    worst("select all", table.selectAll, table.clearSelection)
    target = place_of(window, playlists.named(session.library, "List 0")).center()
    worst("drop of 1,000 songs", lambda: drag(table, range(1_000), window.sidebar, target))
    worst("undo of that", session.undo)
    worst(
        "opening a playlist",
        *(lambda number=number: session.go("playlist", number) for number in range(1, 20)),
    )
    worst("opening Unsorted, then Library", lambda: session.go("unsorted"), lambda: session.go("library"))
    session.go("map")
    wait(lambda: not session.recommender.tasks.busy)
    canvas = window.page.canvas
    report(
        "map panning", 60 / seconds(lambda: [(canvas.pan(1, 1), canvas.repaint()) for _ in range(60)]), "fps"
    )
    worst(
        "a search on the map", *(lambda text=text: window.search.setText(text) for text in ("ba", "90s", ""))
    )
    worst(
        "listing duplicates",
        lambda: (session.go("duplicates"), wait(lambda: not session.recommender.tasks.busy)),
    )
    session.go("library")
    worst("playing the library, and showing its queue", table.play, lambda: session.go("queue"))
    session.player.stop()
    session.go("library")
    table.select([0])
    worst("opening Add to Playlist", lambda: window.menus.selection.send(move=False))
    worst("ranking its playlists", lambda: wait(lambda: not session.recommender.tasks.busy))
    window.findChildren(PlaylistPicker)[0].reject()


def ranked(window: Window, text: str) -> None:
    window.search.setText(text)
    wait(lambda: window.page.table.songs.found.is_complete)


def idle(window: Window) -> None:
    wait(lambda: window.bar.activity.is_idle)
    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    wait(lambda: True, every=15_000)  # the recommender stores its fits meanwhile
    before = sum(sum(each.cpu_times()[:2]) for each in processes)
    wait(lambda: True, every=5_000)
    report(
        "CPU in 5 idle seconds, all processes",
        sum(sum(each.cpu_times()[:2]) for each in processes) - before,
        "ms",
    )


def stalls(window: Window, folders: list[Path], *, longest: float = 90) -> None:
    """The longest gap between turns of the event loop, by what the background was doing."""
    gaps: dict[str, float] = defaultdict(float)
    stages: dict[str, str] = {}
    started = last = busy_at = time.perf_counter()

    def beat() -> None:
        nonlocal last, busy_at
        now = time.perf_counter()
        for stage in set(stages.values()) - {"idle"}:
            gaps[stage], busy_at = max(gaps[stage], now - last), now
        last = now

    window.session.working.connect(lambda job, status: stages.update({job: status.stage}))
    library_commands.add_music(window.session, folders)
    wait(lambda: last - busy_at > 5 or last - started > longest, beat)
    for stage, gap in gaps.items():
        report(f"longest stall during {stage}", gap, "ms")


def main() -> None:
    original, options = from_arguments(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(shutil.copy(original, scratch))
        launch(path)
        application.start_qt()
        window = application.Application(path).window
        wait(lambda: window.bar.activity.is_idle)
        interact(window)
        idle(window)
        with stand_in(real_time=True) as services:
            window.session.change_settings(**asdict(services.settings))
            stalls(window, [options.audio] if options.audio else [], longest=40)
            window.session.change_settings(online=False)
            report("the window's memory", psutil.Process().memory_info().rss / 2**20, "MB")
            report("quitting", seconds(window.close), "ms")
        print("A first scan and analysis of the same files:")
        window = application.Application(Path(scratch, "first.db")).window
        stalls(window, [original.parent / "music"])
        window.close()


if __name__ == "__main__":
    main()
