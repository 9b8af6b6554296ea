"""The objects that the window keeps in child processes.

Each is made by a function that the child runs, so the window never imports what only the child needs.
"""

from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from sidecut.work.log import start_log
from sidecut.work.process.progress import Status

if TYPE_CHECKING:
    from sidecut.work.file_tasks import FileTasks
    from sidecut.work.process.pipeline import Pipeline
    from sidecut.work.recommend.recommender import Recommender


def pipeline(library: Path, *, report: Callable[[str, Status], None]) -> "Pipeline":
    from sidecut.work.process.pipeline import Pipeline

    start_log()
    return Pipeline(library, report=report)


def recommender(library: Path, *, allow_outdated: bool = False) -> "Recommender":
    from sidecut.work.recommend.recommender import Recommender

    return Recommender(library, allow_outdated=allow_outdated)


def file_tasks(library: Path) -> "FileTasks":
    from sidecut.work.file_tasks import FileTasks

    return FileTasks(library)


def transcoding() -> ModuleType:
    from sidecut.sound import transcoding

    return transcoding
