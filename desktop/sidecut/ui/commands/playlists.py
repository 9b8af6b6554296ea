"""Making, naming, merging and deleting playlists."""

from collections.abc import Sequence

from sidecut.errors import SidecutError
from sidecut.library import feedback, playlists
from sidecut.library.playlists import Entry, Playlist
from sidecut.phrases import counted
from sidecut.ui.dialogs.playlist_picker import PlaylistPicker
from sidecut.ui.dialogs.questions import ask_text
from sidecut.ui.services.session import Session


def new(
    session: Session, entries: Sequence[Entry] = (), *, name: str = "New playlist", folder: str = ""
) -> None:
    def create(chosen: str) -> None:
        with session.edit("New Playlist") as edit:
            playlist = playlists.create(edit, chosen, playlists.without_doubles([], entries), folder=folder)
        session.go("playlist", playlist.id)

    ask_text(session, "New Playlist", "Name", name, create)


def rename(session: Session, playlist: Playlist) -> None:
    ask_text(
        session,
        "Rename",
        "Name",
        playlist.name,
        lambda name: _update(session, "Rename", playlist._replace(name=name)),
    )


def new_smart(session: Session, rule: str) -> None:
    def create(name: str) -> None:
        with session.edit("New Smart Playlist") as edit:
            playlist = playlists.create_like(edit, Playlist(0, name, rule=rule))
        session.go("playlist", playlist.id)

    ask_text(session, "New Smart Playlist", "Name", rule, create)


def edit_rule(session: Session, playlist: Playlist) -> None:
    """The rule of a smart playlist, or the conditions on an ordinary one's suggestions."""

    def change(text: str) -> None:
        with session.edit(f"Change {title}") as edit:
            playlists.set_words(edit, playlist, text)

    if playlist.rule:
        title, prompt = "Rule", "The songs that it holds. Without a rule it keeps those that it has now."
    else:
        title, prompt = "Conditions", "Suggest only songs that fit, such as “before 1990, no live”"
    ask_text(session, title, prompt, playlist.rule or playlist.conditions, change)


def toggle_learning(session: Session, playlist: Playlist) -> None:
    _update(session, "Learn from Playlist", playlist._replace(learn=not playlist.learn))


def toggle_apart(session: Session, playlist: Playlist) -> None:
    _update(session, "Keep Songs Out of the Rest", playlist._replace(apart=not playlist.apart))


def clear_dismissals(session: Session, playlist: Playlist) -> None:
    count = len(feedback.dismissed(session.library)[playlist.id])
    with session.edit("Take Back Dismissals") as edit:
        feedback.set_dismissed(edit, playlist.id, [])
    session.say(f"{counted(count, 'dismissed song')} can be suggested again")


def duplicate(session: Session, playlist: Playlist) -> None:
    entries = playlists.entries(session.library, playlist.id)
    with session.edit(f"Duplicate {playlist.name}") as edit:
        copy = playlists.create_like(edit, playlist, entries)
    session.go("playlist", copy.id)


def merge(session: Session, *chosen: Playlist) -> None:
    def into(picked: list[Playlist]) -> None:
        target = picked[0]
        leaving = [each for each in chosen if each.id != target.id]
        with session.edit(f"Merge into {target.name}") as edit:
            added = sum(playlists.merge(edit, each.id, into=target.id) for each in leaving)
        session.go("playlist", target.id)
        session.say(
            f"Merged {called(leaving)} into “{target.name}”, which gained {counted(added, 'song')}. "
            "Undo parts them again."
        )

    others = [each for each in playlists.every(session.library) if not each.rule and (each,) != chosen]
    if others:
        PlaylistPicker(session, f"Merge {called(chosen)} into", "Merge", others, into).open()
    else:
        session.say("There is no other playlist to merge it into")


def delete(session: Session, *chosen: Playlist) -> None:
    with session.edit(f"Delete {called(chosen)}") as edit:
        for each in chosen:
            playlists.delete(edit, each.id)
    session.say(f"Deleted {called(chosen)}. Undo brings {'them' if chosen[1:] else 'it'} back.")


def called(chosen: Sequence[Playlist]) -> str:
    return f"“{chosen[0].name}”" if len(chosen) == 1 else counted(len(chosen), "playlist")


def split(session: Session, playlist: Playlist) -> None:
    if len(set(playlists.track_ids(playlists.entries(session.library, playlist.id)))) < 2:
        raise SidecutError("It takes at least two songs to make a split")
    session.go("split", playlist.id)


def order(session: Session, playlist: Playlist) -> None:
    from sidecut.ui.dialogs.order import OrderDialog  # loads the plotting library

    OrderDialog(session, playlist).open()


def _update(session: Session, label: str, playlist: Playlist) -> None:
    with session.edit(label) as edit:
        playlists.update(edit, playlist)
