"""Playback. Qt Multimedia is loaded when the first song is played, so it never delays the window."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QLoggingCategory, QObject, QUrl, Signal

from sidecut.library import tracks
from sidecut.library.database import Library
from sidecut.library.tracks import Track

if TYPE_CHECKING:
    from PySide6.QtMultimedia import QMediaPlayer

_PREVIEW_FROM = 1 / 3  # of the song: past most intros
_RESTART_AFTER = 3.0  # seconds, after which "previous" means the start of this song
_REFERENCE_LOUDNESS = -18.0  # dB, which ReplayGain brings songs to


def levelling(track: Track) -> float:
    """The factor that turns a loud song down to the level of others, by its ReplayGain or our loudness."""
    loudness = track.descriptors.get("loudness") or _REFERENCE_LOUDNESS
    gain = _REFERENCE_LOUDNESS - loudness if track.gain is None else track.gain
    return float(10 ** (min(0.0, max(gain, -24.0)) / 20))


class Player(QObject):
    changed = Signal()  # the song, or whether it is playing
    moved = Signal(float)  # seconds into the song

    def __init__(self, parent: QObject, library: Library, say: Callable[[str], None]) -> None:
        super().__init__(parent)
        self.track: Track | None = None
        self._library, self._say = library, say
        self._queue: Sequence[int] = ()
        self._index = 0
        self._preview = False
        self._start_at = 0.0
        self._volume = 1.0
        self._media: QMediaPlayer | None = None

    @property
    def is_playing(self) -> bool:
        return bool(self._media and self._media.isPlaying())

    def play(self, queue: Sequence[int], index: int = 0, *, preview: bool = False) -> None:
        """Play the track ids of `queue` from `index` on. A preview starts inside the song, and stops."""
        self._queue, self._index, self._preview = queue, index, preview
        track = tracks.by_id(self._library, [queue[index]]).get(queue[index])
        if track is None or track.state != "present":
            self._say(f"“{track.name}” is {track.state}" if track else "That song is not in the library")
            return
        self.track = track
        if media := self._engine():
            self._apply_volume()
            media.setSource(QUrl())  # first: unloading a song reports it as loaded once more
            self._start_at = track.duration * _PREVIEW_FROM if preview else 0.0
            media.setSource(QUrl.fromLocalFile(track.path))
            media.play()
        self.changed.emit()

    def toggle(self) -> None:
        if self.track and (media := self._engine()):
            media.pause() if media.isPlaying() else media.play()

    def skip(self, step: int) -> None:
        """Go to the next or the previous song that has a file."""
        if step < 0 and self._media and self._media.position() > 1000 * _RESTART_AFTER:
            self.seek(0)
            return
        following = range(self._index + step, len(self._queue) if step > 0 else -1, step)[:500]
        known = tracks.by_id(self._library, [self._queue[index] for index in following])
        for index in following:
            if (track := known.get(self._queue[index])) and track.state == "present":
                self.play(self._queue, index, preview=self._preview)
                return

    def seek(self, seconds: float) -> None:
        if self._media:
            self._media.setPosition(round(seconds * 1000))

    def set_volume(self, share: float) -> None:
        self._volume = share**2  # nearer to how loud it sounds
        self._apply_volume()

    def close(self) -> None:
        if self._media:
            self._media.blockSignals(True)
            self._media.stop()

    def _apply_volume(self) -> None:
        if self._media and self.track:
            self._media.audioOutput().setVolume(self._volume * levelling(self.track))

    def _engine(self) -> "QMediaPlayer | None":
        QLoggingCategory.setFilterRules("qt.multimedia.*=false")  # or each song's tags go to the terminal
        try:
            from PySide6.QtMultimedia import QAudioOutput, QMediaDevices, QMediaPlayer
        except ImportError as error:
            self._say(f"Songs cannot be played without a system library: {error}")
            return None
        if not QMediaDevices.audioOutputs():
            self._say("There is no sound device, so songs cannot be played")
            return None
        if self._media is None:
            media = self._media = QMediaPlayer(self)
            media.setAudioOutput(QAudioOutput(self))
            media.playingChanged.connect(self.changed)
            media.positionChanged.connect(lambda position: self.moved.emit(position / 1000))
            media.mediaStatusChanged.connect(self._status_changed)
            media.errorOccurred.connect(lambda _, text: self._say(f"That song cannot be played: {text}"))
        return self._media

    def _status_changed(self, status: "QMediaPlayer.MediaStatus") -> None:
        if status == status.LoadedMedia and self._start_at:
            seconds, self._start_at = self._start_at, 0.0
            self.seek(seconds)
        elif status == status.EndOfMedia and self.track and not self._preview:
            heard = self.track.id
            self.skip(1)
            tracks.count_play(self._library, heard)
