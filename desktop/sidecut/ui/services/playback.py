"""Sounding one file. Qt Multimedia is loaded when the first song is played, so it never delays the window."""

import ctypes
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from PySide6.QtCore import QLoggingCategory, QObject, Qt, QUrl, Signal

from sidecut.errors import SidecutError, explain
from sidecut.ui.services.background import Remote
from sidecut.work import services

if TYPE_CHECKING:
    from PySide6.QtMultimedia import QMediaPlayer

_NO_DEVICE = "There is no sound device, so songs cannot be played"


class Playback(QObject):
    changed = Signal()  # whether it is playing
    moved = Signal(float)  # seconds into the file
    ended = Signal()
    failed = Signal(str)
    _refused = Signal(int)  # the number of the load

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.is_playing = False  # or about to, once the file is loaded
        self._path, self._loads = "", 0
        self._start_at: float | None = None  # until the file is loaded
        self._is_copy = False
        self._volume = 1.0
        self._media: QMediaPlayer | None = None
        self._transcoder = Remote(self, services.transcoding)
        self._scratch: TemporaryDirectory[str] | None = None
        self._refused.connect(self._transcode, Qt.ConnectionType.QueuedConnection)

    @property
    def is_loaded(self) -> bool:
        return bool(self._path)

    @property
    def position(self) -> float:
        if self._start_at is not None:
            return self._start_at
        return self._media.position() / 1000 if self._media else 0.0

    def load(self, path: str, start: float, *, playing: bool) -> None:
        """Raises `SidecutError` if there is nothing to play it on."""
        self.stop()
        self._connect()
        self._path, self._is_copy, self._start_at, self.is_playing = path, False, start, playing
        self._open(path)

    def set_playing(self, playing: bool) -> None:
        if self._path:
            self.is_playing = playing
            if self._media and self._start_at is None:
                self._media.play() if playing else self._media.pause()
            self.changed.emit()

    def seek(self, seconds: float) -> None:
        if self._start_at is not None:
            self._start_at = seconds
        elif self._media:
            self._media.setPosition(round(seconds * 1000))

    def set_volume(self, factor: float) -> None:
        self._volume = factor
        if self._media:
            self._media.audioOutput().setVolume(factor)

    def stop(self) -> None:
        self._path, self._start_at, self.is_playing = "", None, False
        self._loads += 1
        self._transcoder.tasks.cancel("copy")
        if self._media:
            self._media.setSource(QUrl())

    def close(self) -> None:
        self.blockSignals(True)
        self.stop()
        self._transcoder.close()
        if self._scratch:
            self._scratch.cleanup()

    def _connect(self) -> None:
        if self._media is None and not _has_sound_server():
            raise SidecutError(_NO_DEVICE)
        QLoggingCategory.setFilterRules("qt.multimedia.*=false")  # or each song's tags go to the terminal
        try:
            from PySide6.QtMultimedia import QAudioOutput, QMediaDevices, QMediaPlayer
        except ImportError as error:
            raise SidecutError(f"Songs cannot be played without a system library: {error}") from error
        if not QMediaDevices.audioOutputs():
            raise SidecutError(_NO_DEVICE)
        if self._media is None:
            media = self._media = QMediaPlayer(self)
            media.setAudioOutput(QAudioOutput(self))
            media.positionChanged.connect(self._position_changed)
            media.mediaStatusChanged.connect(self._status_changed)
            media.errorOccurred.connect(lambda *_: self._refused.emit(self._loads))
        self._media.audioOutput().setDevice(QMediaDevices.defaultAudioOutput())
        self.set_volume(self._volume)

    def _open(self, path: str) -> None:
        if self._media:
            self._media.setSource(QUrl.fromLocalFile(path))

    def _position_changed(self, milliseconds: int) -> None:
        if self._path and self._start_at is None:
            self.moved.emit(milliseconds / 1000)

    def _status_changed(self, status: "QMediaPlayer.MediaStatus") -> None:
        if not (self._media and self._path):
            return
        if status == status.LoadedMedia and self._start_at is not None:
            if not self._media.hasAudio():
                self._refused.emit(self._loads)
                return
            seconds, self._start_at = self._start_at, None
            if seconds:
                self.seek(seconds)
            self.set_playing(self.is_playing)
        elif status == status.EndOfMedia:
            self.is_playing = False
            self.changed.emit()
            self.ended.emit()

    def _transcode(self, load: int) -> None:
        """Qt's FFmpeg refuses some files that the analysis reads. Those play from a decoded copy."""
        if load != self._loads or not (self._media and self._path):
            return
        if self._is_copy:
            self._fail(SidecutError(self._media.errorString() or "The file holds no audio"))
            return
        self._loads += 1  # one refusal may be reported twice
        self._is_copy, self._start_at = True, self.position
        path, self._path = self._path, ""  # unloading a file reports it as loaded once more
        self._media.setSource(QUrl())
        self._path = path
        if self._scratch:
            self._scratch.cleanup()
        self._scratch = TemporaryDirectory(prefix="sidecut-", ignore_cleanup_errors=True)
        copy = Path(self._scratch.name, "song.wav")
        self._transcoder.ask(
            lambda it: it.to_wav(path, copy), lambda _: self._open(str(copy)), key="copy", failed=self._fail
        )

    def _fail(self, error: Exception) -> None:
        self.stop()
        self.changed.emit()
        self.failed.emit(explain(error))


def _has_sound_server() -> bool:
    """On Linux, Qt looks for the server once and for all. So it must not look before one is there."""
    if sys.platform != "linux":
        return True
    runtime = os.environ.get("PIPEWIRE_RUNTIME_DIR") or os.environ.get("XDG_RUNTIME_DIR", "/")
    if Path(runtime, os.environ.get("PIPEWIRE_REMOTE", "pipewire-0")).exists():
        return True
    try:
        pulse = ctypes.CDLL("libpulse.so.0")
    except OSError:
        return True  # importing Qt Multimedia then names what is lacking
    for made in (pulse.pa_mainloop_new, pulse.pa_mainloop_get_api, pulse.pa_context_new):
        made.restype = ctypes.c_void_p
    loop = ctypes.c_void_p(pulse.pa_mainloop_new())
    context = ctypes.c_void_p(
        pulse.pa_context_new(ctypes.c_void_p(pulse.pa_mainloop_get_api(loop)), b"Sidecut")
    )
    answers: bool = pulse.pa_context_connect(context, None, 0, None) >= 0
    pulse.pa_context_disconnect(context)
    pulse.pa_context_unref(context)
    pulse.pa_mainloop_free(loop)
    return answers
