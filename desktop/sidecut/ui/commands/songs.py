"""Putting songs into playlists and taking them out."""

from collections.abc import Sequence
from pathlib import Path

from sidecut.library import opinions, playlists
from sidecut.library.opinions import Exclusion
from sidecut.library.playlists import Entry
from sidecut.phrases import counted
from sidecut.ui.commands import library as library_commands
from sidecut.ui.dialogs.questions import ask
from sidecut.ui.session import Session
from sidecut.ui.songs.dragging import Cargo


def receive(
    session: Session, playlist_id: int, load: Cargo | list[Path], at: int | None = None, move: bool = False
) -> None:
    """Whatever was dropped or pasted on a playlist."""
    if isinstance(load, Cargo):
        if load.playlist_id == playlist_id and at is not None:
            reorder(session, load, at)
        else:
            add(session, playlist_id, load, at=at, move=move and load.playlist_id != playlist_id)
    elif music := library_commands.import_playlists_among(session, load):
        library_commands.refuse_in_demo(session)
        session.clerk.ask(
            lambda clerk: clerk.take_in(music),
            lambda ids: add(session, playlist_id, Cargo(list(map(Entry, ids))), at=at),
        )


def add(
    session: Session,
    playlist_id: int,
    cargo: Cargo,
    *,
    at: int | None = None,
    move: bool = False,
    doubles: bool = False,
) -> None:
    if not cargo.entries:
        session.say("There are no songs to add")
        return
    name = playlists.get(session.library, playlist_id).name
    move = move and _is_still_there(session, cargo)
    with session.edit(f"{'Move' if move else 'Add'} to {name}") as edit:
        added = playlists.insert(edit, playlist_id, cargo.entries, at=at, doubles=doubles)
        if move and cargo.playlist_id:
            playlists.remove(edit, cargo.playlist_id, cargo.positions)
    there = len(cargo.entries) - added
    if added or move:
        note = f"; {there:,} {'was' if there == 1 else 'were'} there already" if there else ""
        session.say(f"{'Moved' if move else 'Added'} {counted(added, 'song')} to {name}{note}")
    else:
        ask(
            session,
            f"{'That song is' if there == 1 else 'Those songs are'} in “{name}” already.",
            {"Add Again": lambda: add(session, playlist_id, cargo, at=at, doubles=True)},
        )


def reorder(session: Session, cargo: Cargo, to: int) -> None:
    if cargo.playlist_id and _is_still_there(session, cargo):
        with session.edit("Reorder") as edit:
            playlists.move(edit, cargo.playlist_id, cargo.positions, to=to)


def remove(session: Session, cargo: Cargo) -> None:
    if cargo.playlist_id and cargo.positions and _is_still_there(session, cargo):
        with session.edit(f"Remove {counted(len(cargo.positions), 'Song')}") as edit:
            playlists.remove(edit, cargo.playlist_id, cargo.positions)


def keep_out(session: Session, exclusions: Sequence[Exclusion]) -> None:
    with session.edit("Keep Out of Suggestions") as edit:
        opinions.set_excluded(edit, exclusions, excluded=True)
    session.say("Kept out of suggestions. Settings lists what is kept out.")


def _is_still_there(session: Session, cargo: Cargo) -> bool:
    """Whether the positions still hold these songs: another process may have edited the playlist since."""
    now = playlists.entries(session.library, cargo.playlist_id) if cargo.playlist_id else []
    pairs = zip(cargo.positions, cargo.entries, strict=False)
    return bool(now) and all(place < len(now) and now[place] == entry for place, entry in pairs)
