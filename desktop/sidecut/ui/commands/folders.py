"""Folders of playlists. A folder exists for as long as a playlist is in it."""

from collections.abc import Sequence

from sidecut import names
from sidecut.library import playlists
from sidecut.library.playlists import Playlist
from sidecut.ui.commands.playlists import called
from sidecut.ui.dialogs.questions import ask_choice, ask_text
from sidecut.ui.services.session import Session


def inside(session: Session, folder: str) -> list[Playlist]:
    """The playlists in a folder and in those below it."""
    return [each for each in playlists.every(session.library) if f"{each.folder}/".startswith(f"{folder}/")]


def move(session: Session, chosen: Sequence[Playlist], folder: str) -> None:
    folder = _tidy(folder)
    with session.edit("Move to Folder") as edit:
        for each in chosen:
            playlists.update(edit, playlists.get(session.library, each.id)._replace(folder=folder))
    if edit.changed_anything:
        session.say(f"Moved {called(chosen)} to {folder or 'the top'}")


def ask_where(session: Session, *chosen: Playlist) -> None:
    known = sorted({"", *(each.folder for each in playlists.every(session.library))}, key=names.natural_order)
    prompt = "Folder (type a new name, or leave it empty for none)"
    ask_choice(session, "Move to Folder", prompt, known, lambda folder: move(session, chosen, folder))


def rename(session: Session, folder: str) -> None:
    prompt = "Name (“Rock/Live” is a folder inside another)"
    ask_text(session, "Rename Folder", prompt, folder, lambda name: _replace(session, "Rename", folder, name))


def remove(session: Session, folder: str) -> None:
    """Its playlists and folders go up one level."""
    _replace(session, "Remove", folder, folder.rpartition("/")[0])
    session.say(f"Removed the folder “{folder}”, and kept its playlists")


def _replace(session: Session, verb: str, old: str, new: str) -> None:
    with session.edit(f"{verb} Folder") as edit:
        for each in inside(session, old):
            playlists.update(edit, each._replace(folder=_tidy(new + each.folder.removeprefix(old))))


def _tidy(folder: str) -> str:
    return "/".join(part.strip() for part in folder.split("/") if part.strip())
