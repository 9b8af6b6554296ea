#!/usr/bin/env python3
"""Write constraints.txt, the versions that the launcher installs: pin.py [--oldest]

It needs only Python: uv, which resolves for other systems too, is installed in a scratch folder.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from systems import NEWEST_PYTHON, OLDEST_GLIBC, OLDEST_MACOS, OLDEST_PYTHON, dotted

ROOT = Path(__file__).resolve().parents[1]
CONSTRAINTS = ROOT / "packaging/constraints.txt"
HEADER = "# The versions that the launcher installs. Written by packaging/pin.py.\n"
UV = "uv>=0.14,<0.15"

PYTHONS = [f"3.{minor}" for minor in range(OLDEST_PYTHON[1], NEWEST_PYTHON[1] + 1)]
PLATFORMS = [  # the oldest of each kind, as uv names them
    *(f"{processor}-manylinux_{major}_{minor}" for processor, (major, minor) in OLDEST_GLIBC.items()),
    "x86_64-pc-windows-msvc",
    "aarch64-apple-darwin",
]


def install_uv(folder: Path) -> Path:
    venv.create(folder, with_pip=True, symlinks=os.name != "nt")
    programs = folder / ("Scripts" if os.name == "nt" else "bin")
    subprocess.run([programs / "pip", "install", "--quiet", "--disable-pip-version-check", UV], check=True)
    return programs / "uv"


def resolve(uv: Path, *options: str, wanted: str) -> str:
    """The pinned requirements that uv finds, among wheels alone."""
    command = [uv, "pip", "compile", "pyproject.toml", "--quiet", f"--python={sys.executable}", *options]
    command += ["--extra=dev", "--extra=bundle", "--only-binary=:all:"]
    command += ["--no-header", "--no-annotate", "--no-emit-package=pip"]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": dotted(OLDEST_MACOS)}
    done = subprocess.run(command, cwd=ROOT, env=environment, stdout=subprocess.PIPE, text=True)
    if done.returncode:
        sys.exit(f"Could not find {wanted}.")
    return done.stdout


def pin_newest(uv: Path) -> None:
    pins = resolve(uv, "--universal", f"--python-version={PYTHONS[0]}", wanted="versions for all systems")
    CONSTRAINTS.write_text(HEADER + pins, newline="\n")
    # A universal resolution accepts a release that has a wheel for any one system.
    for platform in PLATFORMS:
        for python in PYTHONS:
            target = (f"--python-platform={platform}", f"--python-version={python}")
            wanted = f"wheels for Python {python} on {platform}"
            resolve(uv, *target, "--constraints=packaging/constraints.txt", wanted=wanted)
    print(f"Every pin has a wheel for Python {', '.join(PYTHONS)} on {', '.join(PLATFORMS)}.")


def pin_oldest(uv: Path) -> None:
    pins = resolve(uv, "--resolution=lowest-direct", wanted="the lower bounds for this system")
    CONSTRAINTS.write_text(HEADER + pins, newline="\n")
    print("Pinned the lower bounds, for this system and Python only. Test them, and do not commit them.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Pin the newest versions allowed.")
    parser.add_argument("--oldest", action="store_true", help="pin the lower bounds instead, to test them")
    pin = pin_oldest if parser.parse_args().oldest else pin_newest
    with tempfile.TemporaryDirectory() as scratch:
        pin(install_uv(Path(scratch)))
