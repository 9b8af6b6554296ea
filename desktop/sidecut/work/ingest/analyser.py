"""What an analysis worker runs."""

import errno
import os
from collections.abc import Mapping
from typing import Any, NamedTuple

from numpy.typing import NDArray

from sidecut.library.files import Identity
from sidecut.library.sounds import StoredAnalysis
from sidecut.scan import snippets
from sidecut.sound import analysis


class Request(NamedTuple):
    path: bytes
    track: Identity | None = None


def analyse(banks: Mapping[str, NDArray[Any]], request: Request) -> StoredAnalysis:
    path, track = request
    if track and track.snippet and not snippets.is_in(path, track):  # or it would get another song's features
        raise FileNotFoundError(errno.ENOENT, "Other audio has taken its place since the scan", path)
    found = analysis.analyse(os.fsdecode(path), banks)
    return StoredAnalysis(found.descriptors, found.summary, found.frames)
