"""Putting songs into playlists and taking them out."""

from collections.abc import Sequence
from pathlib import Path

from sidecut.library import feedback, playlists, tracks
from sidecut.library.feedback import Exclusion
from sidecut.library.playlists import Entry, Playlist
from sidecut.phrases import counted
from sidecut.ui.commands import library as library_commands
from sidecut.ui.commands import playlists as playlist_commands
from sidecut.ui.dialogs.playlist_picker import PlaylistPicker
from sidecut.ui.dialogs.questions import ask
from sidecut.ui.services.background import Remote
from sidecut.ui.services.session import Session
from sidecut.ui.songs.dragging import DragPayload
from sidecut.work import services


def receive(
    session: Session,
    playlist_id: int,
    load: DragPayload | list[Path],
    at: int | None = None,
    move: bool = False,
) -> None:
    """Whatever was dropped or pasted on a playlist."""
    if isinstance(load, DragPayload):
        if load.playlist_id == playlist_id and at is not None:
            reorder(session, load, at)
        else:
            add(session, playlist_id, load, at=at, move=move and load.playlist_id != playlist_id)
    elif music := library_commands.import_playlists_among(session, load):
        library_commands.refuse_in_demo(session)
        _take_in(session, playlist_id, music, at)


def paste_text(session: Session, playlist_id: int, text: str, at: int | None) -> None:
    def matched(entries: list[Entry]) -> None:
        add(session, playlist_id, DragPayload(entries), at=at)
        if lacking := sum(not entry.track_id for entry in entries):
            session.say(f"Pasted {counted(len(entries), 'song')}; {lacking:,} not found in your library")

    session.file_tasks.ask(lambda tasks: tasks.entries_in(text), matched)


def _take_in(session: Session, playlist_id: int, music: list[Path], at: int | None) -> None:
    """In a process of its own, since it waits for any scan that is under way."""

    def done(track_ids: list[int]) -> None:
        remote.close()
        add(session, playlist_id, DragPayload(list(map(Entry, track_ids))), at=at)

    def failed(error: Exception) -> None:
        remote.close()
        session.complain(error)

    session.say("Reading the dropped files…")
    remote = Remote(session, services.file_tasks, session.library.path)
    remote.ask(lambda tasks: tasks.take_in(music), done, failed=failed)


def add(
    session: Session,
    playlist_id: int,
    payload: DragPayload,
    *,
    at: int | None = None,
    move: bool = False,
    doubles: bool = False,
) -> None:
    if not payload.entries:
        session.say("There are no songs to add")
        return
    name = playlists.get(session.library, playlist_id).name
    move = move and _is_still_there(session, payload)
    with session.edit(f"{'Move' if move else 'Add'} to {name}") as edit:
        added = playlists.insert(edit, playlist_id, payload.entries, at=at, doubles=doubles)
        if move and payload.playlist_id:
            playlists.remove(edit, payload.playlist_id, payload.positions)
    there = len(payload.entries) - added
    if added or move:
        songs = counted(added, "song") if there else describe(session, payload.entries)
        note = f"; {there:,} {'was' if there == 1 else 'were'} there already" if there else ""
        session.say(f"{'Moved' if move else 'Added'} {songs} to {name}{note}")
    else:
        ask(
            session,
            f"{'That song is' if there == 1 else 'Those songs are'} in “{name}” already.",
            {"Add Again": lambda: add(session, playlist_id, payload, at=at, doubles=True)},
        )


def describe(session: Session, entries: Sequence[Entry]) -> str:
    """For a notice: one song's name, or the number of several."""
    only = tracks.by_id(session.library, [entries[0].track_id or 0]) if len(entries) == 1 else {}
    return next((f"“{track.name}”" for track in only.values()), counted(len(entries), "song"))


def pick_playlists(session: Session, payload: DragPayload, *, move: bool) -> None:
    """Ask which playlists the songs are to go to, with the likeliest first."""

    def send(picked: list[Playlist]) -> None:
        if len(picked) == 1:
            add(session, picked[0].id, payload, move=move)
            return
        with session.edit(f"{verb} to {counted(len(picked), 'Playlist')}") as edit:
            for each in picked:
                playlists.insert(edit, each.id, payload.entries)
            if move and payload.playlist_id and _is_still_there(session, payload):
                playlists.remove(edit, payload.playlist_id, payload.positions)
        where = ", ".join(each.name for each in picked)
        session.say(f"{'Moved' if move else 'Added'} {what} to {where}")

    def create() -> None:
        picker.accept()
        playlist_commands.new(session, payload.entries, name=picker.search.text() or "New playlist")

    def ranked(chances: dict[int, float]) -> None:
        for each in still_open:
            each.rank(chances)

    verb, what, ids = "Move" if move else "Add", describe(session, payload.entries), payload.track_ids
    among = [
        each for each in playlists.every(session.library) if not each.rule and each.id != payload.playlist_id
    ]
    picker = PlaylistPicker(session, f"{verb} {what} to", verb, among, send, several=True)
    if not move:
        picker.offer("New Playlist…", create, default=False)
    still_open = [picker]
    picker.finished.connect(lambda: still_open.clear())
    picker.open()
    session.recommender.ask(lambda it: it.likely_playlists(ids), ranked, key="likely", failed=lambda _: None)


def reorder(session: Session, payload: DragPayload, to: int) -> None:
    if payload.playlist_id and _is_still_there(session, payload):
        with session.edit("Reorder") as edit:
            playlists.move(edit, payload.playlist_id, payload.positions, to=to)


def remove(session: Session, payload: DragPayload) -> None:
    if payload.playlist_id and payload.positions and _is_still_there(session, payload):
        with session.edit(f"Remove {counted(len(payload.positions), 'Song')}") as edit:
            playlists.remove(edit, payload.playlist_id, payload.positions)


def keep_out(session: Session, exclusions: Sequence[Exclusion]) -> None:
    with session.edit("Keep Out of Suggestions") as edit:
        feedback.set_excluded(edit, exclusions, excluded=True)
    session.say("Kept out of suggestions. Settings lists what is kept out.")


def _is_still_there(session: Session, payload: DragPayload) -> bool:
    """Whether the positions still hold these songs: another process may have edited the playlist since."""
    now = playlists.entries(session.library, payload.playlist_id) if payload.playlist_id else []
    pairs = zip(payload.positions, payload.entries, strict=False)
    return bool(now) and all(place < len(now) and now[place] == entry for place, entry in pairs)
