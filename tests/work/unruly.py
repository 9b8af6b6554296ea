"""A stand-in for the analysis worker, which behaves as each file's name says."""

import errno
import os
import time
from pathlib import Path


class Analyser:
    def __init__(self, banks):
        pass

    def hear(self, path):
        name = Path(path).stem
        if name == "crash":
            os._exit(139)
        while name == "spin":
            pass
        if name == "stall":
            time.sleep(600)
        if name.startswith("lost"):
            raise OSError(errno.EIO, "Input/output error")
        return {"tempo": 120.0}, b"summary", b"frames"
