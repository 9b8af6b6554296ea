"""What an analysis worker runs, in the first pass and in the second."""

import errno
import os
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from sidecut.errors import SidecutError
from sidecut.library.files import Identity
from sidecut.library.sounds import StoredAnalysis
from sidecut.library.taggings import Tagging
from sidecut.scan import snippets
from sidecut.sound import analysis, checkpoint, tagger
from sidecut.sound.arrays import Floats
from sidecut.work.ingest import tagger_weights

if TYPE_CHECKING:
    from sidecut.sound.musicnn import Network


class Request(NamedTuple):
    path: bytes
    track: Identity | None = None


def analyse(request: Request) -> StoredAnalysis:
    _keep_freed_memory()
    found = analysis.analyse(_checked_path(request))
    return StoredAnalysis(found.descriptors, found.summary, found.frames)


def tag(weights: Path, bank: Floats, request: Request) -> Tagging:
    _keep_freed_memory()
    return Tagging(*tagger.tag(_checked_path(request), _network(weights), bank))


def _checked_path(request: Request) -> str:
    path, track = request
    if track and track.snippet and not snippets.is_in(path, track):  # or it would get another song's features
        raise FileNotFoundError(errno.ENOENT, "Other audio has taken its place since the scan", path)
    return os.fsdecode(path)


@cache
def _keep_freed_memory() -> None:
    """Make glibc reuse one song's arrays for the next. Paging them in afresh takes a tenth of the time.

    Once a block of up to 32 MB has been freed, it keeps twice that much instead of returning it.
    """
    np.empty(31 << 20, np.uint8)


@cache
def _network(weights: Path) -> "Network":
    try:
        contents = tagger_weights.read(weights)
    except SidecutError as error:  # they were there when the pass began, and the audio file is not at fault
        raise RuntimeError(str(error)) from error
    from sidecut.sound.musicnn import Network

    return Network(checkpoint.read_arrays(*contents))
