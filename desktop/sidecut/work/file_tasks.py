"""The window's tasks that read many tracks or touch the disk. They run in a child process."""

from collections.abc import Collection, Sequence
from pathlib import Path

from sidecut import paths
from sidecut.exchange import importing, incoming, song_lists
from sidecut.library import folders, search
from sidecut.library.database import Library
from sidecut.library.destinations import Destination, Options
from sidecut.library.edits import editing
from sidecut.library.playlists import Entry
from sidecut.work import music_folders, restoring
from sidecut.work.ingest import scanning
from sidecut.work.process.progress import Progress
from sidecut.work.sync import devices, exports, syncing


class FileTasks:
    def __init__(self, path: Path) -> None:
        self._library = Library(path)

    def groups(self, facet: search.Facet) -> search.Groups:
        return search.groups(self._library, facet)

    def offers(self) -> list[importing.Offer]:
        return importing.offers(self._library)

    def prepare_import(self, paths: Sequence[Path]) -> importing.Prepared:
        return importing.prepare(self._library, paths)

    def entries_in(self, text: str) -> list[Entry]:
        return song_lists.entries_in(self._library, text)

    def take_in(self, dropped: Sequence[Path]) -> list[int]:
        """The tracks in these files and folders, which join the library if they are not in it."""
        library, places = self._library, {each: paths.absolute(each) for each in dropped}
        if new := [each for each in dropped if each.is_dir() or not folders.tracks_in(library, places[each])]:
            is_in_root = paths.within(folders.roots(library))
            music_folders.add(library, [each for each in new if not is_in_root(places[each])])
            scanning.scan(library)
        return [id_ for place in places.values() for id_ in folders.tracks_in(library, place).values()]

    def prepare_restore(self, backup: Path, name: str) -> restoring.Restored:
        return restoring.prepare(self._library, backup, name)

    def preview_export(
        self, playlist_ids: Collection[int], folder: Path, options: Options
    ) -> exports.Preview:
        return exports.preview(self._library, playlist_ids, folder, options)

    def export(
        self, playlist_ids: Collection[int], folder: Path, options: Options, *, progress: Progress
    ) -> list[str]:
        """Returns what was left out."""
        written = exports.export(self._library, playlist_ids, folder, options, progress=progress)
        return [f"{file.playlist.name}: {line}" for file in written for line in file.left_out]

    def save_destination(
        self,
        earlier: Destination | None,
        name: str,
        folder: Path,
        options: Options,
        playlist_ids: list[int] | None,
    ) -> Destination:
        return devices.save(self._library, earlier, name, folder, options, playlist_ids)

    def refill(self, destination: Destination) -> None:
        devices.refill(self._library, destination)

    def replace_files_in_the_way(self, destination: Destination) -> None:
        syncing.replace_files_in_the_way(self._library, destination)

    def prepare_incoming(self) -> list[incoming.Incoming]:
        return incoming.prepare(self._library, syncing.edited_files(self._library))

    def forget(self, track_ids: Sequence[int]) -> None:
        music_folders.forget(self._library, track_ids)

    def forget_folder(self, root: bytes) -> None:
        music_folders.forget_folder(self._library, root)

    def relink(self, root: bytes, folder: Path) -> None:
        music_folders.relink(self._library, root, folder)

    def build_demo(self, *, progress: Progress) -> None:
        """Fill this library with the demo, whose music goes beside it."""
        from sidecut.work import demo

        folder = self._library.path.parent / "Synthetic music"
        demo.write(folder, progress=progress)
        music_folders.add(self._library, [folder])
        scanning.scan(self._library)
        prepared = importing.prepare(self._library, [offer.path for offer in self.offers()])
        with editing(self._library, "Import") as edit:
            importing.store(edit, prepared)
