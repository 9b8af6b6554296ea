"""Stand-ins for what the workers run. They behave as each file's name says."""

import errno
import os
import time
from pathlib import Path

from sidecut.library.sounds import StoredAnalysis
from sidecut.scan.reading import read as read_for_real


def analyse(request):
    _misbehave(request.path)
    return StoredAnalysis({"tempo": 120.0}, b"summary", b"frames")


def read(code_page, file):
    _misbehave(file.path)
    return read_for_real(code_page, file)


def broken(*_):
    raise TypeError("open() got an unexpected keyword argument")


def _misbehave(path):
    name = Path(os.fsdecode(path)).stem
    if name == "crash":
        os._exit(139)
    while name == "spin":
        pass
    if name == "stall":
        time.sleep(600)
    if name == "bug":
        broken()
    if name.startswith("lost"):
        raise OSError(errno.EIO, "Input/output error")
