"""Writing a file so that a crash, a full disk or a pulled stick leaves the earlier one whole."""

import hashlib
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from sidecut.errors import SidecutError

_WAITS = (0.05, 0.2, 0.5, 1.0)  # seconds


def partial_of(target: Path) -> Path:
    """Where `target` is written first. It is always the same, so the next write clears up after a crash."""
    return target.with_name(f".{hashlib.sha256(os.fsencode(target.name)).hexdigest()[:12]}.partial")


@contextmanager
def replacing(target: Path) -> Iterator[BinaryIO]:
    partial = partial_of(target)
    target.parent.mkdir(parents=True, exist_ok=True)
    partial.unlink(missing_ok=True)
    try:
        with partial.open("x+b") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        _rename_over(partial, target)
    except OSError as error:
        error.filename = error.filename or str(target)  # a failed write names no file by itself
        raise
    finally:
        partial.unlink(missing_ok=True)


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
