"""Files to rows of the library. This is the part of a scan that worker processes share."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple, Self

from sidecut.errors import SidecutError
from sidecut.library.files import File, row_for
from sidecut.scan import containers, snippets, tags

Row = dict[str, Any]

_ALBUM_SECONDS = 15 * 60


class Unreadable(NamedTuple):
    file: File
    reason: str

    @classmethod
    def for_now(cls, file: File, reason: str) -> Self:
        """For no fault of the file's. With no time of change on record, the next scan tries again."""
        return cls(file._replace(modified=0), reason)


def read(batch: Sequence[File]) -> list[Row | Unreadable]:
    return [_read_one(file) for file in batch]


def _read_one(file: File) -> Row | Unreadable:
    path = os.fsdecode(file.path)
    try:
        with open(path, "rb") as stream:
            snippet = snippets.take(stream, file.size)
            stream.seek(0)
            found = tags.tidy(*containers.read(stream, path))
        if found.duration > _ALBUM_SECONDS:
            sheets = (f"{path}.cue", f"{os.path.splitext(path)[0]}.cue")
            found = replace(found, has_cue_sheet=any(map(os.path.exists, sheets)))
        return row_for(file, found, snippet)
    except SidecutError as error:
        return Unreadable(file, str(error))
    except OSError as error:
        return Unreadable.for_now(file, error.strerror or str(error))
