#!/usr/bin/env python3
"""Do the main job with an installed or bundled Sidecut, in a scratch folder: try_build.py PROGRAM"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

# What `learn` says where word vectors are expected to be missing. On an older Python that is a fault.
NO_GENSIM = re.compile(r"gensim.* Python 3\.14")
WINDOW_SECONDS = 120


class Sidecut:
    """The program, with a library in `folder`."""

    def __init__(self, program: str, folder: Path) -> None:
        self.command = [program, "--library", "library.db"]
        self.folder = folder
        self.messages = ""  # of the last command

    def __call__(self, *arguments: object) -> Any:
        command = [*self.command, *map(str, arguments), "--json"]
        done = subprocess.run(command, cwd=self.folder, capture_output=True)
        self.messages = " ".join(done.stderr.decode(errors="replace").split())
        if done.returncode:
            sys.exit(f"FAILED {arguments[0]}, with status {done.returncode}: {self.messages}")
        return json.loads(done.stdout)


def window_analyses(sidecut: Sidecut, songs: int) -> bool:
    """Whether the window opens, with no screen, and brings the library to so many analysed songs."""
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    deadline = time.monotonic() + WINDOW_SECONDS
    with subprocess.Popen(sidecut.command, cwd=sidecut.folder, env=environment) as window:
        try:
            while window.poll() is None and time.monotonic() < deadline:
                if sum(track["features"] is not None for track in sidecut("tracks")) == songs:
                    return True
                time.sleep(1)
            return False
        finally:
            window.terminate()


def checks(sidecut: Sidecut) -> dict[str, object]:
    songs = sidecut("demo", "music")["songs"]
    late = min(sidecut.folder.glob("music/**/*.flac"))
    held_back = late.rename(sidecut.folder / late.name)
    sidecut("scan", "music")
    counts = sidecut("analyse", "--workers", 2)
    found = {
        "analysis in worker processes": counts["analysed"] == songs - 1,
        "the tagger, with its weights": counts["tagged"] == songs - 1,
    }
    fitted = sidecut("learn")["fitted"]
    if NO_GENSIM.search(sidecut.messages):
        found["the sound model, and the reason for no word vectors"] = len(fitted) == 1
        network = "network-sound"
    else:
        found["both models"] = len(fitted) == 2
        network = "network-both"
    held_back.rename(late)
    found["the window, which takes in a new song"] = window_analyses(sidecut, songs)
    sidecut("import", *sidecut.folder.glob("music/*.m3u8"))
    exported = sidecut("export", "--all", "--to", "out", "--copy")
    return found | {
        "the default suggestions": sidecut("suggest", "Campfire")[0]["songs"],
        "the network": sidecut("suggest", "Campfire", "--method", network)[0]["songs"],
        "a split": [len(side["tracks"]) for side in sidecut("split", "Overgrown")[0]["sides"]] == [6, 6],
        "proposals": sidecut("propose"),
        "the report": len(sidecut("evaluate")) > 8,
        "an export": exported and all(map(os.path.getsize, exported)),
    }


def main(program: str) -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        results = checks(Sidecut(program, Path(scratch)))
    for name, passed in results.items():
        print("ok    " if passed else "FAILED", name)
    sys.exit(not all(results.values()))


if __name__ == "__main__":
    main(os.path.abspath(sys.argv[1]))
