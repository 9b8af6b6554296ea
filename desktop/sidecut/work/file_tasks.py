"""The window's tasks that read many tracks or touch the disk. They run in a child process."""

import os
from collections.abc import Collection, Sequence
from pathlib import Path

from sidecut.exchange import exporting, importing
from sidecut.exchange.styles import Style
from sidecut.library import files, search
from sidecut.library.database import Library
from sidecut.library.edits import editing
from sidecut.scan.walk import is_audio
from sidecut.work.ingest import scanning
from sidecut.work.process.progress import Progress


class FileTasks:
    def __init__(self, path: Path) -> None:
        self._library = Library(path)

    def groups(self, facet: search.Facet) -> search.Groups:
        return search.groups(self._library, facet)

    def offers(self) -> list[importing.Offer]:
        return importing.offers(self._library)

    def prepare_import(self, paths: Sequence[Path]) -> importing.Prepared:
        return importing.prepare(self._library, paths)

    def take_in(self, paths: Sequence[Path]) -> list[int]:
        """The tracks in these files and folders, which join the library if they are not in it."""
        places = [os.fsencode(os.path.abspath(p)) for p in paths if p.is_dir() or is_audio(os.fsencode(p))]
        inside = tuple(os.path.join(root, b"") for root in files.roots(self._library).values())
        unknown = [place for place in places if os.path.isdir(place) or not files.under(self._library, place)]
        for place in unknown:
            if not place.startswith(inside):
                files.add_root(self._library, place)
        if unknown:
            scanning.scan(self._library)
        return [track_id for place in places for track_id in files.under(self._library, place)]

    def plan_export(
        self, playlist_ids: Collection[int], folder: Path, style: Style, *, copy: bool, as_mp3: bool
    ) -> exporting.Plan:
        return exporting.plan(self._library, playlist_ids, folder, style, copy=copy, as_mp3=as_mp3)

    def export(self, plan: exporting.Plan, *, progress: Progress) -> list[str]:
        """Carry out a plan that the user has seen, conflicts and all. Returns what was left out."""
        written = exporting.write(self._library, plan, overwrite=True, progress=progress)
        return [f"{sheet.playlist.name}: {line}" for sheet in written for line in sheet.left_out]

    def forget(self, track_ids: Sequence[int], root_id: int | None) -> None:
        scanning.forget(self._library, track_ids, root_id=root_id)

    def relink(self, root_id: int, folder: Path) -> None:
        scanning.relink(self._library, root_id, folder)

    def build_demo(self, *, progress: Progress) -> None:
        """Fill this library with the demo, whose music goes beside it."""
        from sidecut.work import demo

        folder = self._library.path.parent / "Synthetic music"
        demo.write(folder, progress=progress)
        scanning.add_folders(self._library, [folder])
        scanning.scan(self._library)
        prepared = importing.prepare(self._library, [offer.path for offer in self.offers()])
        with editing(self._library, "Import") as edit:
            importing.store(edit, prepared)
