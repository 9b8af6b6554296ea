"""Writing a file so that a crash, a full disk or a pulled stick leaves the earlier one whole."""

import hashlib
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import BinaryIO

import platformdirs

from sidecut.errors import SidecutError
from sidecut.library.database import locked

_WAITS = (0.05, 0.2, 0.5, 1.0)  # seconds


def partial_of(target: Path) -> Path:
    """Where `target` is written first. It is always the same, so the next write clears up after a crash."""
    return target.with_name(f".{hashlib.sha256(os.fsencode(target.name)).hexdigest()[:12]}.partial")


@contextmanager
def replacing(target: Path, partial: Path | None = None) -> Iterator[BinaryIO]:
    """The folder of a given `partial` is never made, since it could be that of a stick that was pulled."""
    if not partial:
        partial = partial_of(target)
        target.parent.mkdir(parents=True, exist_ok=True)
    partial.unlink(missing_ok=True)
    try:
        with partial.open("x+b") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if partial.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
        _rename_over(partial, target)
    except OSError as error:
        error.filename = error.filename or str(target)  # a failed write names no file by itself
        raise
    finally:
        with suppress(OSError):
            partial.unlink()


def flush_folder(folder: Path) -> None:
    """Put a folder's new names on its disk, where the system can do that."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


@contextmanager
def sole_writer(folder: Path, while_waiting: Callable[[], None]) -> Iterator[None]:
    """Be the only export or sync that writes into `folder`, from any process and any library."""
    locks = platformdirs.user_cache_path("Sidecut", appauthor=False) / "locks"
    name = hashlib.sha256(os.fsencode(os.path.realpath(folder).lower())).hexdigest()[:16]
    with suppress(OSError):
        locks.mkdir(parents=True, exist_ok=True)
    # Playlists must get out even if the home folder is read-only.
    with locked(locks / name, while_waiting) if os.access(locks, os.W_OK) else nullcontext():
        yield


def _rename_over(partial: Path, target: Path) -> None:
    """Windows replaces no file that is open, as one is for a moment in a player or a virus scanner."""
    if os.name != "nt":
        partial.replace(target)
        return
    for seconds in (0, *_WAITS):
        time.sleep(seconds)
        with suppress(PermissionError):
            partial.replace(target)
            return
    raise SidecutError(f"{target} is read-only or open in another program, so it is left as it was")
