"""Bringing music and playlists into the library, and letting go of them."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from sidecut.errors import SidecutError
from sidecut.library import folders, playlists
from sidecut.phrases import counted
from sidecut.ui.dialogs.questions import ask, ask_files, ask_folder
from sidecut.ui.dialogs.unmatched import UnmatchedDialog
from sidecut.ui.services.session import Session
from sidecut.work import music_folders

if TYPE_CHECKING:
    from sidecut.exchange.importing import Prepared
    from sidecut.work.file_tasks import FileTasks

_MOST_NAMED = 12


def choose_folder(session: Session) -> None:
    refuse_in_demo(session)
    ask_folder(session, "Choose a Music Folder", lambda folder: add_music(session, [folder]))


def refuse_in_demo(session: Session) -> None:
    if session.is_demo:
        raise SidecutError("The demo keeps to its own songs. Leave it to add your music.")


def add_music(session: Session, paths: Sequence[Path]) -> None:
    refuse_in_demo(session)
    music_folders.add(session.library, paths)
    session.look_for_changes()


def receive_files(session: Session, paths: Sequence[Path]) -> None:
    """Whatever was dropped on the window from outside."""
    if music := import_playlists_among(session, paths):
        add_music(session, music)


def choose_playlists(session: Session) -> None:
    from sidecut.exchange.formats import FORMATS

    patterns = {each.name: [f"*.{suffix}" for suffix in each.suffixes.split()] for each in FORMATS}
    kinds = {"Playlists": sorted(set().union(*patterns.values())), **patterns, "All files": ["*"]}
    filters = ";;".join(f"{name} ({' '.join(own)})" for name, own in kinds.items())
    ask_files(session, "Import Playlists", filters, lambda paths: import_playlists(session, paths))


def import_playlists_among(session: Session, paths: Sequence[Path]) -> list[Path]:
    """Import those of `paths` that are not music, and return the rest."""
    music = [path for path in paths if music_folders.is_music(path)]
    if others := [path for path in paths if path not in music]:
        import_playlists(session, others)
    return music


def import_playlists(session: Session, paths: Sequence[Path]) -> None:
    def store(prepared: "Prepared") -> None:
        from sidecut.exchange import importing

        with session.edit("Import") as edit:
            reports = importing.store(edit, prepared)
        matched, unmatched = (
            sum(each.matched for each in reports),
            sum(len(each.unmatched) for each in reports),
        )
        summary = f"Imported {counted(len(reports), 'playlist')}: {counted(matched, 'song')} matched"
        if reports:
            session.go("playlist", reports[0].playlist.id)
            session.say(summary)
        if unmatched:
            lines = [f"{summary}, and {unmatched:,} did not.", *prepared.errors[:_MOST_NAMED]]
            UnmatchedDialog(session, [each.playlist for each in reports], "\n".join(lines)).open()
        elif prepared.errors or not reports:
            ask(session, "\n".join(prepared.errors[:_MOST_NAMED]) or "That file holds no playlist.", {})

    session.file_tasks.ask(lambda file_tasks: file_tasks.prepare_import(paths), store)


def relink(session: Session, root: bytes) -> None:
    def to(folder: Path) -> None:
        session.file_tasks.ask(lambda tasks: tasks.relink(root, folder))

    ask_folder(session, "Where Is This Music Now?", to)


def forget(session: Session, track_ids: Sequence[int]) -> None:
    if track_ids:
        _confirm_forgetting(session, track_ids, lambda tasks: tasks.forget(track_ids))
    else:
        session.say("No track is missing. Those that are offline go only with their folder, in Settings.")


def forget_folder(session: Session, root: bytes) -> None:
    track_ids = folders.tracks_only_in(session.library, root)
    _confirm_forgetting(session, track_ids, lambda tasks: tasks.forget_folder(root))


def _confirm_forgetting(
    session: Session, track_ids: Sequence[int], act: Callable[["FileTasks"], None]
) -> None:
    names = [playlist.name for playlist in playlists.holding(session.library, track_ids)]
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    touched = (
        f"They keep their places in {', '.join(names[:_MOST_NAMED])}{more}, as unmatched entries."
        if names
        else "None is in a playlist."
    )
    question = f"Forget {counted(len(track_ids), 'track')}? No file is deleted. {touched}"
    ask(session, question, {"Forget": lambda: session.file_tasks.ask(act)})
