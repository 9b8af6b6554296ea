"""What can be done with a destination, and how its state is put."""

from collections.abc import Callable
from typing import NamedTuple

from sidecut.library import destinations
from sidecut.library.destinations import Destination
from sidecut.library.playlists import Playlist
from sidecut.ui.commands.playlists import called
from sidecut.ui.dialogs.questions import ask
from sidecut.ui.services.session import Session


class Wording(NamedTuple):
    word: str
    icon: str
    sentence: str


_STATES = {
    "new": Wording("waiting", "sync", "It has not been synced yet."),
    "synced": Wording("in step", "check-circle-outline", "It is up to date."),
    "absent": Wording("away", "power-plug-off-outline", "It is not there, and is synced when it is back."),
    "incomplete": Wording("in part", "alert-circle-outline", "Some playlists are not up to date."),
    "failed": Wording("failed", "alert-circle-outline", "The last sync failed."),
}
_STOPPED = Wording("stopped", "pause-circle-outline", "It is left alone until you sync it.")


def state_of(destination: Destination) -> Wording:
    return _STOPPED if destination.paused else _STATES[destination.status.state]


def set_paused(session: Session, destination: Destination, paused: bool) -> None:
    destinations.set_paused(session.library, destination.id, paused)
    session.look_for_changes()
    if paused:
        session.say(f"Syncing “{destination.name}” is stopped. Sync Now goes on from there.")


def send(session: Session, destination: Destination, *chosen: Playlist) -> None:
    """Have playlists go to a destination, as one undo step."""
    library, before = session.library, destination.playlist_ids
    new = [] if before is None else [each.id for each in chosen if each.id not in before]
    going = f"{called(chosen)} {'go' if chosen[1:] else 'goes'} to {destination.name}"
    if not new:
        session.say(f"{going} already")
        return

    def set_going(goes: bool) -> None:
        if (now := destinations.get(library, destination.id)) and now.playlist_ids is not None:
            others = [each for each in now.playlist_ids if each not in new]
            destinations.set_playlists(library, now.id, [*others, *new] if goes else others)

    set_going(True)
    session.record(f"Send to {destination.name}", lambda: set_going(False), lambda: set_going(True))
    session.look_for_changes()
    session.say(f"{going} from now on")


def forget(session: Session, destination: Destination, then: Callable[[], object] = lambda: None) -> None:
    def remove() -> None:
        destinations.remove(session.library, destination.id)
        session.look_for_changes()
        then()

    ask(session, f"Forget “{destination.name}”? Its files stay as they are.", {"Forget": remove})


def refill(session: Session, destination: Destination) -> None:
    ask(
        session,
        f"Nothing of Sidecut's is in {destination.folder}. Is the device plugged in, and wiped or new?",
        {"Fill It": lambda: session.file_tasks.ask(lambda tasks: tasks.refill(destination))},
    )
