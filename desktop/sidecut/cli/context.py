"""What the commands that need the models share."""

import os
from collections.abc import Iterable
from contextlib import closing, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sidecut.cli.terminal import progress_bar, say
from sidecut.errors import SidecutError
from sidecut.library import backups, playlists, settings, tracks
from sidecut.library.database import Library, backup_folder
from sidecut.library.tracks import Track

if TYPE_CHECKING:
    from sidecut.work.recommend.recommender import Recommender

Names = Annotated[list[str], typer.Argument(metavar="PLAYLIST")]
Method = Annotated[str, typer.Option(help="Another method than the one in the settings.", show_default=False)]
Count = Annotated[int, typer.Option("-n", min=1, help="How many.")]


def opened(context: typer.Context, *, create: bool = False) -> Library:
    """The library, open until the command ends."""
    if not create and not context.obj.exists():
        raise SidecutError(f"There is no library at {context.obj} yet; start with `sidecut scan FOLDER`")
    library: Library = context.with_resource(Library(context.obj))
    return library


def up_to_date(context: typer.Context) -> Library:
    """The library, in which smart playlists have their songs of the moment."""
    return Recommendations(context).library


def scan_if_moved(context: typer.Context, library: Library, chosen: Iterable[playlists.Playlist]) -> None:
    """No window may be watching the folders, and a playlist must not go out with paths that lead nowhere."""
    from sidecut.work import music_folders

    songs = {id_ for each in set(chosen) for id_ in playlists.track_ids(playlists.entries(library, each.id))}
    if music_folders.any_has_left(library, songs):
        from sidecut.work.ingest import scanning

        say("Some songs are not where they were, so the music folders are scanned first")
        # Playlists must get out of a library that can record nothing.
        with suppress(SidecutError), progress_bar("Scanning") as progress:
            scanning.scan(library, progress=progress)
        up_to_date(context)


def back_up(library: Library) -> None:
    """Back up after an edit. That is saved already, so a failure here does not fail the command."""
    try:
        backups.keep_up(library)
    except (SidecutError, OSError):
        say(f"The change is saved, but no backup could be written in {backup_folder(library.path)}")


class Recommendations:
    """The recommender, with the ways between what the user types or reads and the ids that it speaks in."""

    def __init__(self, context: typer.Context) -> None:
        self._context = context
        self.library = opened(context)
        self._tracks: dict[int, Track] = {}
        self.playlist_names = {playlist.id: playlist.name for playlist in playlists.every(self.library)}
        self.refresh_smart_playlists()

    def refresh_smart_playlists(self) -> None:
        if any(playlist.rule for playlist in playlists.every(self.library)):
            from sidecut.work import smart_playlists

            with suppress(SidecutError):  # on a full disk they keep the songs that they had
                smart_playlists.refresh(self.library, lambda words: self.with_word_vectors().rank(words))

    @cached_property
    def recommender(self) -> "Recommender":
        from sidecut.library import models, sounds
        from sidecut.work.recommend.recommender import Recommender

        serving = models.serving(self.library, sounds.MODEL)
        if sounds.unembedded(self.library, 0, serving.id if serving else 0):  # analysis was interrupted
            from sidecut.work.ingest.training import learn_sound

            with progress_bar("Learning") as progress:
                learn_sound(self.library, progress=progress)
        recommender: Recommender = self._context.with_resource(closing(Recommender(self.library.path)))
        return recommender

    def with_word_vectors(self) -> "Recommender":
        """The recommender, after training the word vectors. That takes seconds, so only a few ask for it."""
        from sidecut.work.ingest import word_vectors

        if word_vectors.is_stale(self.library):
            with progress_bar("Learning words"):
                word_vectors.learn(self.library)
            self.recommender.drop_stale_songs()
        return self.recommender

    def by_method(self, method: str) -> "Recommender":
        """The recommender, ready to suggest by this method, or by that of the settings."""
        from sidecut.taste.suggest import METHODS

        chosen = METHODS.get(method or settings.load(self.library).suggest_method)
        return self.with_word_vectors() if chosen and chosen.words else self.recommender

    def read(self, track_ids: Iterable[int]) -> None:
        """Read these tracks ahead, which for many is quicker than one by one."""
        self._tracks |= tracks.by_id(self.library, track_ids)

    def track(self, track_id: int) -> Track:
        if track_id not in self._tracks:
            self.read([track_id])
        return self._tracks[track_id]

    def path(self, track_id: int) -> str:
        return self.track(track_id).path

    def label(self, track_id: int) -> str:
        return self.track(track_id).label

    def track_id(self, file: Path) -> int:
        if found := tracks.id_at(self.library, os.path.abspath(file)):
            return found
        real = os.path.realpath(file)  # it may be known through a link, or be named through one
        for track in tracks.every(self.library):
            if track.path.endswith(os.path.basename(real)) and os.path.realpath(track.path) == real:
                return track.id
        raise SidecutError(f"{file} is not in the library; scan its folder first")
