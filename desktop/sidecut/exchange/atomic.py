"""Writing a file so that a crash, a full disk or a pulled stick leaves the earlier one whole."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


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
        partial.replace(target)
    except OSError as error:
        error.filename = error.filename or str(target)  # a failed write names no file by itself
        raise
    finally:
        partial.unlink(missing_ok=True)
