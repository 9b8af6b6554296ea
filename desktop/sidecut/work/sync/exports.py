"""A plain export, for the window and the command line alike."""

import os
from collections.abc import Collection
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from sidecut.errors import SidecutError
from sidecut.exchange import atomic, copying, exporting
from sidecut.exchange.exporting import PlaylistFile
from sidecut.library import settings
from sidecut.library.database import Library
from sidecut.library.destinations import Options
from sidecut.work.process.progress import Progress, unwatched


class Preview(NamedTuple):
    songs: int
    left_out: int
    copies: int
    bytes_to_copy: int
    objection: str  # empty if no file is in the way


def preview(library: Library, playlist_ids: Collection[int], folder: Path, options: Options) -> Preview:
    plan = exporting.plan(library, playlist_ids, folder, options)
    songs, left_out = (
        sum(len(file.songs) for file in plan.files),
        sum(len(file.left_out) for file in plan.files),
    )
    return Preview(
        songs, left_out, len(plan.due), plan.bytes_to_copy, plan.objection if plan.conflicts else ""
    )


class InTheWayError(SidecutError):
    """A file would be replaced that Sidecut did not write, or that was edited since."""


def export(
    library: Library,
    playlist_ids: Collection[int],
    folder: Path,
    options: Options,
    *,
    progress: Progress = unwatched,
) -> list[PlaylistFile]:
    with atomic.sole_writer(folder, lambda: progress(0, 0)):
        plan = exporting.plan(library, playlist_ids, folder, options)
        if plan.conflicts and not options.overwrite:
            raise InTheWayError(plan.objection)
        plan.folder.mkdir(parents=True, exist_ok=True)
        outcome = exporting.carry_out(
            library, replace(plan, conflicts=[]), progress=progress, workers=workers_of(library)
        )
    if outcome.in_the_way:
        raise InTheWayError(replace(plan, conflicts=[file.path for file in outcome.in_the_way]).objection)
    if spared := [file.path.name for file in outcome.waiting if file not in outcome.files]:
        raise SidecutError(
            f"Some songs cannot be reached, so these are left as they were: {', '.join(spared)}"
        )
    return outcome.files


def workers_of(library: Library) -> copying.Workers:
    """One process for each core, unless the settings name a number."""
    return partial(_in_pool, settings.load(library).workers or os.cpu_count() or 1)


def _in_pool(workers: int, function: Any, jobs: Any) -> Any:
    from sidecut.work.process import pool  # a sync with nothing to convert starts quicker without it

    return pool.each(function, jobs, workers=workers, limits=pool.Limits(idle_seconds=60, cpu_seconds=3600))
