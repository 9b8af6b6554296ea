"""The bar along the bottom: what is playing, and what is being done in the background."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QSlider, QWidget

from sidecut.phrases import clock
from sidecut.ui.services.session import Session
from sidecut.ui.shell.activity import Activity
from sidecut.ui.widgets.parts import column, label, named, panel, retool, row, tool
from sidecut.work.play_queue import Repeat

_COVER = 40
#: Each state's name and icon, and the state that a click leads to.
_REPEATS: dict[Repeat, tuple[str, str, Repeat]] = {
    "off": ("Repeat", "repeat", "all"),
    "all": ("Repeating all", "repeat", "one"),
    "one": ("Repeating this song", "repeat-once", "off"),
}


class PlayerBar(QWidget):
    def __init__(self, session: Session, toggle: Callable[[], None]) -> None:
        super().__init__()
        self.setObjectName("bar")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._session = session
        player = session.player
        self._play = tool("Play", toggle, "play-circle", size=34)
        self._cover = QLabel()
        self._cover.setFixedSize(_COVER, _COVER)
        self._title, self._artist, self._time = label(), label(kind="quiet"), label(kind="quiet")
        self._time.setFixedWidth(96)
        self._seek = named(QSlider(Qt.Orientation.Horizontal), "Position in the song")
        self._seek.setSingleStep(5)
        self._seek.actionTriggered.connect(lambda: player.seek(self._seek.sliderPosition()))
        self.volume = named(QSlider(Qt.Orientation.Horizontal), "Volume")
        self.volume.setMaximum(100)
        self.volume.setValue(100)
        self.volume.setFixedWidth(80)
        self.volume.valueChanged.connect(lambda value: player.set_volume(value / 100))
        song = panel(column(self._title, self._artist, gap=0))
        song.setFixedWidth(160)
        self._seek.setMinimumWidth(60)
        self.back = tool("End the preview (Escape)", player.end_preview, "keyboard-return")
        self.shuffle = tool("Shuffle", lambda: player.choose(shuffle=not player.queue.is_shuffled), "shuffle")
        self.repeat = tool("", lambda: player.choose(repeat=_REPEATS[player.queue.repeat][2]), "repeat")
        self.shuffle.setCheckable(True)
        self.repeat.setCheckable(True)
        self.queue = tool("Queue", lambda: session.go("queue"), "playlist-play")
        self.activity = Activity(session)
        layout = row(
            tool("Previous", lambda: player.skip(-1), "skip-previous"),
            self._play,
            tool("Next", lambda: player.skip(1), "skip-next"),
            *(self._cover, song, self._seek, self._time),
            row(self.back, self.shuffle, self.repeat, self.queue, gap=0),
            tool("Mute", lambda: self.volume.setValue(0 if self.volume.value() else 80), "volume-medium"),
            *(self.volume, self.activity),
            margins=(12, 6, 12, 6),
            gap=6,
        )
        self.setLayout(layout)
        player.changed.connect(self._show_song)
        player.moved.connect(self._show_position)
        session.covers.arrived.connect(self._show_song)
        self._show_song()

    def _show_song(self) -> None:
        player = self._session.player
        track = player.track
        retool(self._play, *(("Pause", "pause-circle") if player.is_playing else ("Play", "play-circle")))
        self._title.setText(track.name if track else "Nothing is playing")
        notes = ["Preview" if player.is_previewing else "", track.artist if track else "Double-click a song"]
        self._artist.setText(" · ".join(filter(None, notes)))
        self.back.setVisible(player.is_previewing)
        self.shuffle.setVisible(not player.is_previewing)
        self.shuffle.setChecked(player.queue.is_shuffled)
        self.repeat.setChecked(player.queue.repeat != "off")
        retool(self.repeat, *_REPEATS[player.queue.repeat][:2])
        self.volume.setValue(round(100 * player.volume))
        self._seek.setEnabled(track is not None)
        self._seek.setMaximum(round(track.duration) if track else 0)
        self._cover.setVisible(track is not None)
        if track:
            self._cover.setPixmap(self._session.covers.get(track, _COVER, self.devicePixelRatio()))
            self._show_position(player.position)
        else:
            self._time.clear()
            self._seek.setValue(0)

    def _show_position(self, seconds: float) -> None:
        self._time.setText(f"{clock(seconds)} / {clock(self._seek.maximum())}")
        if not self._seek.isSliderDown():
            self._seek.setValue(round(seconds))
