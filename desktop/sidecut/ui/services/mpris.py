"""MPRIS 2, by which a Linux desktop shows the song and sends the media keys.

It speaks through Jeepney, since QtDBus cannot be made to send a song's length as a 64-bit number.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from jeepney import (
    DBusAddress,
    HeaderFields,
    Message,
    MessageType,
    message_bus,
    new_error,
    new_method_return,
    new_signal,
)
from jeepney.io.blocking import DBusConnection, open_dbus_connection
from PySide6.QtCore import QObject, QSocketNotifier

from sidecut.ui.services.session import Session
from sidecut.work.play_queue import Repeat

_PATH = "/org/mpris/MediaPlayer2"
_ROOT = "org.mpris.MediaPlayer2"
_PLAYER = f"{_ROOT}.Player"
_PROPERTIES = "org.freedesktop.DBus.Properties"
_LOOPS: dict[Repeat, str] = {"off": "None", "all": "Playlist", "one": "Track"}
_MICRO = 1_000_000
#: Values by name, each with its D-Bus signature.
_Variants = dict[str, tuple[str, Any]]


def offer(session: Session, toggle: Callable[[], None]) -> None:
    """Put the player on the session bus, if there is one."""
    with suppress(
        KeyError, OSError, RuntimeError, ValueError
    ):  # no address, bus, known transport or admission
        _Service(session, toggle, open_dbus_connection())


class _Service(QObject):
    def __init__(self, session: Session, toggle: Callable[[], None], bus: DBusConnection) -> None:
        super().__init__(session)
        player = self._player = session.player
        self._bus, self._window = bus, session.window
        self._told: _Variants = {}
        #: By interface and name: the types of the arguments, and what to do.
        self._methods: dict[tuple[str, str], tuple[str, Callable[..., object]]] = {
            (_ROOT, "Raise"): ("", self._raise),
            (_ROOT, "Quit"): ("", session.window.close),
            (_PLAYER, "PlayPause"): ("", toggle),
            (_PLAYER, "Play"): ("", lambda: None if player.is_playing else toggle()),
            (_PLAYER, "Pause"): ("", partial(player.set_playing, False)),
            (_PLAYER, "Stop"): ("", player.stop),
            (_PLAYER, "Next"): ("", partial(player.skip, 1)),
            (_PLAYER, "Previous"): ("", partial(player.skip, -1)),
            (_PLAYER, "Seek"): ("x", self._seek),
            (_PLAYER, "SetPosition"): ("ox", self._set_position),
        }
        repeats = {name: repeat for repeat, name in _LOOPS.items()}
        self._setters: dict[str, Callable[[Any], object]] = {
            "LoopStatus": lambda name: player.choose(repeat=repeats[name]),
            "Shuffle": lambda on: player.choose(shuffle=bool(on)),
            "Volume": lambda share: player.set_volume(min(1.0, max(0.0, share))),
            "Rate": lambda _: None,
        }
        self._notifier = QSocketNotifier(bus.sock.fileno(), QSocketNotifier.Type.Read, self)
        self._notifier.activated.connect(self._read)
        # If another window has the name, the bus hands it over when that one closes.
        self._send(message_bus.RequestName(f"{_ROOT}.sidecut"))
        player.changed.connect(self._tell_changes)
        player.sought.connect(self._tell_position)
        player.started.connect(lambda: self._tell_position(player.position))
        player.closed.connect(self._close)

    def _properties(self) -> dict[str, _Variants]:
        player = self._player
        status = "Playing" if player.is_playing else "Paused" if player.track else "Stopped"
        root: _Variants = {
            "Identity": ("s", "Sidecut"),
            "DesktopEntry": ("s", "sidecut"),
            "HasTrackList": ("b", False),
            **dict.fromkeys(["CanQuit", "CanRaise"], ("b", True)),
            **dict.fromkeys(["SupportedUriSchemes", "SupportedMimeTypes"], ("as", [])),
        }
        playing: _Variants = {
            "PlaybackStatus": ("s", status),
            "LoopStatus": ("s", _LOOPS[player.queue.repeat]),
            "Shuffle": ("b", player.queue.is_shuffled),
            "Volume": ("d", player.volume),
            "Position": ("x", round(player.position * _MICRO)),
            "Metadata": ("a{sv}", self._metadata()),
            **dict.fromkeys(["Rate", "MinimumRate", "MaximumRate"], ("d", 1.0)),
            **dict.fromkeys(["CanControl", "CanPlay", "CanPause"], ("b", True)),
            **dict.fromkeys(["CanSeek", "CanGoNext", "CanGoPrevious"], ("b", player.track is not None)),
        }
        return {_ROOT: root, _PLAYER: playing}

    def _metadata(self) -> _Variants:
        if (track := self._player.track) is None:
            return {"mpris:trackid": ("o", f"{_PATH}/TrackList/NoTrack")}
        return {
            "mpris:trackid": ("o", f"/sidecut/track/{track.id}"),
            "mpris:length": ("x", round(track.duration * _MICRO)),
            "xesam:title": ("s", _text(track.name)),
            "xesam:artist": ("as", [_text(track.artist)] if track.artist else []),
            "xesam:album": ("s", _text(track.album or "")),
        }

    def _read(self) -> None:
        while self._notifier.isEnabled():
            try:
                message = self._bus.receive(timeout=0)
            except TimeoutError:
                return
            except OSError:  # the bus has gone
                self._close()
                return
            if message.header.message_type == MessageType.method_call:
                try:
                    self._send(new_method_return(message, *self._answer(message)))
                except (KeyError, TypeError, ValueError):
                    self._send(new_error(message, "org.freedesktop.DBus.Error.NotSupported"))

    def _answer(self, call: Message) -> tuple[Any, ...]:
        """The reply's signature and body."""
        fields = call.header.fields
        method = fields[HeaderFields.interface], fields[HeaderFields.member]
        if method == ("org.freedesktop.DBus.Introspectable", "Introspect"):
            return "s", (self._introspect(fields[HeaderFields.path]),)
        if method == (_PROPERTIES, "GetAll"):
            return "a{sv}", (self._properties().get(call.body[0], {}),)
        if method == (_PROPERTIES, "Get"):
            interface, name = call.body
            return "v", (self._properties()[interface][name],)
        if method == (_PROPERTIES, "Set"):
            _, name, (_, value) = call.body
            self._setters[name](value)
        else:
            self._methods[method][1](*call.body)
        return ()

    def _introspect(self, path: str) -> str:
        if path != _PATH:
            below = _PATH.removeprefix(path).strip("/").partition("/")[0]
            return f'<node><node name="{below}"/></node>' if _PATH.startswith(path) else "<node/>"
        parts = []
        for interface, properties in self._properties().items():
            parts.append(f'<interface name="{interface}">')
            for (own, name), (kinds, _) in self._methods.items():
                arguments = "".join(f'<arg type="{kind}" direction="in"/>' for kind in kinds)
                parts.append(f'<method name="{name}">{arguments}</method>' * (own == interface))
            for name, (kind, _) in properties.items():
                access = "readwrite" if name in self._setters else "read"
                parts.append(f'<property name="{name}" type="{kind}" access="{access}"/>')
            parts.append('<signal name="Seeked"><arg type="x"/></signal>' * (interface == _PLAYER))
            parts.append("</interface>")
        return f"<node>{''.join(parts)}</node>"

    def _raise(self) -> None:
        self._window.raise_()
        self._window.activateWindow()

    def _seek(self, offset: int) -> None:
        player = self._player
        seconds = max(0.0, player.position + offset / _MICRO)
        if player.track:
            player.skip(1) if seconds > player.track.duration else player.seek(seconds)

    def _set_position(self, track_id: str, position: int) -> None:
        song = {name: value for name, (_, value) in self._metadata().items()}
        if track_id == song["mpris:trackid"] and 0 <= position <= song.get("mpris:length", -1):
            self._player.seek(position / _MICRO)

    def _tell_changes(self) -> None:
        before, self._told = self._told, self._properties()[_PLAYER]
        del self._told["Position"]  # which clients work out for themselves
        if news := {name: value for name, value in self._told.items() if before.get(name) != value}:
            origin = DBusAddress(_PATH, interface=_PROPERTIES)
            self._send(new_signal(origin, "PropertiesChanged", "sa{sv}as", (_PLAYER, news, [])))

    def _tell_position(self, seconds: float) -> None:
        self._send(
            new_signal(DBusAddress(_PATH, interface=_PLAYER), "Seeked", "x", (round(seconds * _MICRO),))
        )

    def _send(self, message: Message) -> None:
        with suppress(OSError):
            self._bus.send(message)

    def _close(self) -> None:
        self._notifier.setEnabled(False)
        self._bus.close()


def _text(text: str) -> str:
    """The bus drops a sender whose text holds a NUL or is not UTF-8."""
    return text.replace("\0", " ").encode(errors="replace").decode()
