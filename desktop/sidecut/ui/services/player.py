"""What plays: the queue, or a preview that interrupts it."""

from collections.abc import Hashable
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Qt, Signal

from sidecut.errors import SidecutError
from sidecut.library import playlists, tracks
from sidecut.library.tracks import Track
from sidecut.ui.services.playback import Playback
from sidecut.work.levels import levelling
from sidecut.work.play_queue import PlayQueue, Repeat, Songs, next_with_file

if TYPE_CHECKING:
    from sidecut.ui.services.session import Session

_PREVIEW_FROM = 1 / 3  # of the song: past most intros
_RESTART_AFTER = 3.0  # seconds, after which "previous" means the start of this song
_MOST_FAILURES = 5  # in a row, before playing stops
_SEEDS, _SIMILAR, _NOT_AGAIN = 3, 10, 100  # songs


class _Preview(NamedTuple):
    queue: PlayQueue
    source: Hashable
    resume_at: float | None  # seconds into the queue's song, if there was one
    was_playing: bool


class Player(QObject):
    changed = Signal()  # the song, whether it is playing, or a choice
    queue_changed = Signal()
    started = Signal(bool)  # a song, and whether because the user skipped to it
    moved = Signal(float)  # seconds into the song
    sought = Signal(float)
    closed = Signal()

    def __init__(self, session: "Session") -> None:
        super().__init__(session)
        self.track: Track | None = None
        self.queue = PlayQueue()
        self.volume = 1.0
        kept = session.recall("player") or {}
        self.queue.is_shuffled, self.queue.repeat = kept.get("shuffle", False), kept.get("repeat", "off")
        self.goes_on: bool = kept.get("similar", False)  # with similar songs, when the queue ends
        self._session = session
        self._source: Hashable = None
        self._preview: _Preview | None = None
        self._failures, self._has_run_out = 0, False
        self._left_at = 0.0  # seconds into a song that is not loaded yet
        self._playback = Playback(self)
        self._playback.changed.connect(self.changed)
        self._playback.moved.connect(self.moved)
        self._playback.ended.connect(self._ended, Qt.ConnectionType.QueuedConnection)
        self._playback.failed.connect(self._failed)
        session.subscribe(self, {"playlists"}, self._follow_playlist)
        session.subscribe(self, {"settings"}, lambda: self.set_volume(self.volume))
        self._restore()

    @property
    def is_playing(self) -> bool:
        return self._playback.is_playing

    @property
    def is_previewing(self) -> bool:
        return self._preview is not None

    @property
    def position(self) -> float:
        return self._playback.position if self._playback.is_loaded else self._left_at

    @property
    def source(self) -> Hashable:
        """What stands for the list that is heard: a playlist's id, or any other token."""
        return self._preview.source if self._preview else self._source

    def play(
        self,
        songs: Songs,
        index: int = 0,
        *,
        preview: bool = False,
        source: Hashable = None,
        listed: Songs | None = None,
    ) -> None:
        """Play `songs` as `PlayQueue.start` does. A preview starts inside the song, and keeps the queue."""
        if not self._has_file(int(songs[index])):
            return
        if preview:
            resume = (self.position if self.track else None, self.is_playing)
            self._preview = _Preview(PlayQueue(), source, *(self._preview[2:] if self._preview else resume))
        else:
            self._preview, self._source = None, source
        self._heard.start(songs, index, listed=listed)
        self._load()

    def jump(self, index: int) -> None:
        """Play the song at this place of the queue."""
        if self._has_file(int(self.queue.ids[index])):
            self._preview, self.queue.index = None, index
            self._load()

    def end_preview(self) -> None:
        """Return to the song that was interrupted, at the place and in the state that it was in."""
        if preview := self._preview:
            self._preview = None
            if preview.resume_at is None:
                self.stop()
            else:
                self._load(at=preview.resume_at, playing=preview.was_playing)

    def toggle(self) -> None:
        self.set_playing(not self.is_playing)

    def set_playing(self, playing: bool) -> None:
        if self._playback.is_loaded:
            self._playback.set_playing(playing)
        elif playing and self._heard.current and self._has_file(self._heard.current):
            self._load(at=self._left_at)
        elif playing:
            self._step(1)

    def stop(self) -> None:
        """Play nothing. Playing again takes up the queue at its current song."""
        self._preview, self.track, self._has_run_out = None, None, False
        self._left_at = 0.0
        self._playback.stop()
        self.changed.emit()

    def skip(self, step: int) -> None:
        """Go to the next or the previous song that has a file."""
        if step < 0 and not self._preview and self.position > _RESTART_AFTER:
            self.seek(0)
        elif not self._step(step, asked=True) and step > 0 and self.track:
            self._session.say("That was the last song")

    def seek(self, seconds: float) -> None:
        if self._playback.is_loaded:
            self._playback.seek(seconds)
        elif self.track:
            self._left_at = seconds
            self.moved.emit(seconds)
        self.sought.emit(seconds)

    def set_volume(self, share: float) -> None:
        self.volume = share
        level = levelling(self.track) if self.track and self._session.settings.even_levels else 1.0
        self._playback.set_volume(share**2 * level)  # the square is nearer to how loud it sounds
        self.changed.emit()

    def choose(
        self, *, shuffle: bool | None = None, repeat: Repeat | None = None, similar: bool | None = None
    ) -> None:
        queue = self.queue
        if shuffle is not None and shuffle != queue.is_shuffled:
            queue.set_shuffled(shuffle)
        queue.repeat = repeat or queue.repeat
        self.goes_on = self.goes_on if similar is None else similar
        choices = {"shuffle": queue.is_shuffled, "repeat": queue.repeat, "similar": self.goes_on}
        self._session.remember("player", choices)
        self.changed.emit()
        self.queue_edited()

    def queue_edited(self, lost_current: bool = False) -> None:
        """To be called after each change to `queue`, with what its `remove` returned."""
        if lost_current and self._preview:
            if self._preview.resume_at is not None:
                following = self._find(self.queue, 1)
                self.queue.index = self.queue.index if following is None else following
                self._preview = self._preview._replace(resume_at=None if following is None else 0.0)
        elif lost_current and self.track:
            self._go_on(playing=self.is_playing)
        self.queue_changed.emit()
        self._look_for_similar()

    def follow(self, source: Hashable, listed: Songs, shown: Songs) -> None:
        """A list now holds `listed`, of which it shows `shown`. Previews go by the order that is shown."""
        if source is self._source and not isinstance(source, int):
            before = self.track
            self.queue_edited(self.queue.follow(listed))
            if self.track and self.track is not before:
                self.started.emit(True)
        if self._preview and source == self._preview.source:
            queue = self._preview.queue
            if queue.follow(listed):
                self._go_on(playing=self.is_playing, asked=True)
            if len(rows := np.flatnonzero(np.equal(shown, queue.current or 0))):
                queue.start(shown, int(rows[np.abs(rows - queue.index).argmin()]), listed=listed)

    def close(self) -> None:
        at = self._preview.resume_at if self._preview else self.position if self.track else None
        playlist_id = self._source if isinstance(self._source, int) else None
        state = self.queue.saved(with_list=playlist_id is not None) | {"at": at, "playlist": playlist_id}
        is_over = at is None and self.queue.index == len(self.queue.ids) - 1
        self._session.remember("queue", None if is_over else state)
        self._playback.close()
        self.closed.emit()

    def _restore(self) -> None:
        """The last queue, paused where it was."""
        if state := self._session.recall("queue"):
            library, queue = self._session.library, self.queue
            today = tracks.current_ids(library, {*state["ids"], *state.get("listed", ())})
            queue.restore(state, today)
            self._source = state["playlist"]
            if (listed := self._listed()) is not None and queue.follow(listed, in_order=True):
                # Its song has left the playlist meanwhile.
                queue.index, state["at"] = min(queue.index + 1, len(queue.ids) - 1), 0.0
            if queue.current and state["at"] is not None:
                self.track = tracks.by_id(library, [queue.current]).get(queue.current)
                self._left_at = state["at"] if self.track else 0.0

    @property
    def _heard(self) -> PlayQueue:
        return self._preview.queue if self._preview else self.queue

    def _has_file(self, track_id: int) -> bool:
        track = tracks.by_id(self._session.library, [track_id]).get(track_id)
        if track is None or track.state != "present":
            self._session.say(
                f"“{track.name}” is {track.state}" if track else "That song is not in the library"
            )
            return False
        self._failures = 0
        return True

    def _find(self, queue: PlayQueue, step: int) -> int | None:
        return next_with_file(self._session.library, queue, step)

    def _step(self, step: int, *, playing: bool = True, asked: bool = False) -> bool:
        if (index := self._find(self._heard, step)) is None:
            return False
        if step > 0:
            self._heard.advance(index)
        else:
            self._heard.index = index
        self._load(playing=playing, asked=asked)
        return True

    def _go_on(self, *, playing: bool = True, asked: bool = False) -> None:
        if self._step(1, playing=playing, asked=asked):
            return
        if self._preview:
            self.end_preview()
        else:
            self.stop()
            self._has_run_out = playing

    def _load(self, *, at: float = 0.0, playing: bool = True, asked: bool = False) -> None:
        track_id, self._left_at = self._heard.current or 0, 0.0
        self.track, self._has_run_out = tracks.by_id(self._session.library, [track_id]).get(track_id), False
        if (track := self.track) is None:
            self.stop()
            return
        try:
            self._playback.load(
                track.path, track.duration * _PREVIEW_FROM if self._preview else at, playing=playing
            )
        except SidecutError as error:
            self._session.complain(error)
        self.set_volume(self.volume)
        self.moved.emit(self.position)
        self.started.emit(asked)
        self.queue_edited()

    def _ended(self) -> None:
        heard, self._failures = self.track, 0
        if self._preview:
            self.end_preview()
        elif heard:
            self._load() if self.queue.repeat == "one" else self._go_on()
            tracks.count_play(self._session.library, heard.id)

    def _failed(self, why: str) -> None:
        if self.track:
            self._session.say(f"“{self.track.name}” cannot be played: {why}")
        self._failures += 1
        if not self._preview:  # which stays on its song, so that a key files the one that was chosen
            self._go_on() if self._failures < _MOST_FAILURES else self.stop()

    def _follow_playlist(self) -> None:
        if (listed := self._listed()) is not None:
            self.queue_edited(self.queue.follow(listed, in_order=True))

    def _listed(self) -> list[int] | None:
        """The playing playlist's songs. A smart one is not followed: rating a song could take it away."""
        library = self._session.library
        with suppress(SidecutError):  # deleted, or merged into another: its songs play on
            if isinstance(self._source, int) and not playlists.get(library, self._source).rule:
                return [entry.track_id or 0 for entry in playlists.entries(library, self._source)]
        return None

    def _wants_similar(self) -> bool:
        queue = self.queue
        is_active = self.goes_on and queue.repeat == "off" and bool(self.track or self._has_run_out)
        return is_active and queue.index >= 0 and self._find(queue, 1) is None

    def _look_for_similar(self) -> None:
        """While the last song plays, so that there is no gap."""
        if not self._wants_similar():
            return
        recent = [each for each in self.queue.ids[: self.queue.index + 1][-_NOT_AGAIN:].tolist() if each]

        def found(ids: list[int]) -> None:
            if self._wants_similar() and self.queue.current == recent[-1]:
                self.queue.extend([each for each in ids if each not in recent][:_SIMILAR])
                self.queue_changed.emit()
                if self._has_run_out:
                    self._step(1)

        self._session.recommender.ask(
            lambda it: it.mix(recent[-_SEEDS:], [], len(recent) + _SIMILAR),
            found,
            key="go on",
            failed=self._session.complain,
        )
