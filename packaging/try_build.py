#!/usr/bin/env python3
"""Do the main job with an installed or bundled Sidecut, in a scratch folder: try_build.py PROGRAM"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path


def main(program: str) -> None:
    def sidecut(*arguments: object) -> object:
        command = [program, "--library", "library.db", *map(str, arguments), "--json"]
        return json.loads(subprocess.run(command, cwd=scratch, stdout=subprocess.PIPE, check=True).stdout)

    with tempfile.TemporaryDirectory() as scratch:
        songs = sidecut("demo", "music")["songs"]
        sidecut("scan", "music")
        sidecut("import", *Path(scratch, "music").glob("*.m3u8"))
        checks = {
            "analysis in worker processes": sidecut("analyse", "--workers", 2)["analysed"] == songs,
            "both models": len(sidecut("learn")["fitted"]) == 2,
            "the default suggestions": sidecut("suggest", "Campfire")[0]["songs"],
            "the network": sidecut("suggest", "Campfire", "--method", "network-both")[0]["songs"],
            "a split": [len(side["tracks"]) for side in sidecut("split", "Overgrown")[0]["sides"]] == [6, 6],
            "proposals": sidecut("propose"),
            "the report": len(sidecut("evaluate")) > 8,
            "an export": all(map(os.path.getsize, sidecut("export", "--all", "--to", "out", "--copy"))),
        }
    for name, passed in checks.items():
        print("ok    " if passed else "FAILED", name)
    sys.exit(not all(checks.values()))


if __name__ == "__main__":
    main(os.path.abspath(sys.argv[1]))
