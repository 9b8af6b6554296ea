"""One file to its row of the library. Worker processes run this, so a file that crashes costs no other."""

import os
from dataclasses import replace

from sidecut.library.files import File, Row, row_for
from sidecut.paths import for_disk
from sidecut.scan import containers, snippets, tags

_ALBUM_SECONDS = 15 * 60


def read(file: File) -> Row:
    """Raises `SidecutError` if the file is at fault, and `OSError` if it could not be read."""
    path = os.fsdecode(file.path)
    with open(for_disk(path), "rb") as stream:
        container = containers.read(stream, path)
        snippet = snippets.take(stream, file.size, container.attachments)
    found = replace(tags.tidy(container.duration, container.tags), bitrate=container.bitrate)
    if found.duration > _ALBUM_SECONDS:
        sheets = (f"{path}.cue", f"{os.path.splitext(path)[0]}.cue")
        found = replace(found, has_cue_sheet=any(map(os.path.exists, sheets)))
    return row_for(file, found, snippet)
