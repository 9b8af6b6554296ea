"""One file to its row of the library. Worker processes run this, so a file that crashes costs no other."""

import os
from dataclasses import replace

from sidecut.library.files import File, Row, row_for
from sidecut.paths import for_disk
from sidecut.scan import containers, snippets, tags


def read(code_page: str, file: File) -> Row:
    """Raises `SidecutError` if the file is at fault, and `OSError` if it could not be read."""
    path = os.fsdecode(file.path)
    with open(for_disk(path), "rb") as stream:
        container = containers.read(stream, path, code_page)
        snippet = snippets.take(stream, file.size, container.attachments)
    found = tags.tidy(container.duration, container.tags, path)
    return row_for(file, replace(found, bitrate=container.bitrate), snippet)
