#!/usr/bin/env python3
"""Run Sidecut from a checkout, in an environment of its own that is made on first use.

    launch.py [ARGUMENT...]         the window, or a command
    launch.py test [ARGUMENT...]    the tests
    launch.py check                 ruff, mypy and import-linter
    launch.py bundle                the self-contained app, in dist/

It needs only Python. The environment is .venv in the checkout.
"""

import ctypes.util
import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
BIN = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = BIN / "python"

# On Linux, the PyTorch that pip finds by itself brings several gigabytes of CUDA that Sidecut never uses.
TORCH = "torch~=2.13.0"
CPU_BUILDS = "https://download.pytorch.org/whl/cpu"

# What Qt's wheels expect a Linux system to have: each library, and its package in Debian and Ubuntu.
SYSTEM_LIBRARIES = {
    "EGL": "libegl1",
    "GL": "libgl1",
    "dbus-1": "libdbus-1-3",
    "fontconfig": "libfontconfig1",
    "glib-2.0": "libglib2.0-0",
    "gssapi_krb5": "libgssapi-krb5-2",
    "pulse": "libpulse0",
    "va-drm": "libva-drm2",
    "X11-xcb": "libx11-xcb1",
    "xcb-cursor": "libxcb-cursor0",
    "xcb-icccm": "libxcb-icccm4",
    "xcb-keysyms": "libxcb-keysyms1",
    "xcb-randr": "libxcb-randr0",
    "xcb-shape": "libxcb-shape0",
    "xcb-sync": "libxcb-sync1",
    "xcb-xfixes": "libxcb-xfixes0",
    "xkbcommon-x11": "libxkbcommon-x11-0",
    "Xrandr": "libxrandr2",
}


def run(*command: object, **options: Path) -> None:
    if status := subprocess.call([str(part) for part in command], **options):
        sys.exit(status)


def provide_system_libraries() -> None:
    """Install what Qt lacks if that needs no password, or else name it."""
    missing = [package for name, package in SYSTEM_LIBRARIES.items() if not ctypes.util.find_library(name)]
    if missing and os.geteuid() == 0 and shutil.which("apt-get"):
        run("apt-get", "update", "-qq")
        run("apt-get", "install", "-y", "-qq", "--no-install-recommends", *missing)
    elif missing:
        sys.exit(
            f"Qt needs some system libraries. On Debian or Ubuntu:\n  sudo apt install {' '.join(missing)}"
        )


def provide_environment(extras: str) -> None:
    """Install Sidecut, unless that was done for this very pyproject.toml."""
    stamp = ENVIRONMENT / f"installed{extras}"
    wanted = hashlib.sha256(os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print("Setting up Sidecut's environment. This takes a few minutes, once.", file=sys.stderr)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    install = (PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check")
    if sys.platform == "linux" and not has_own_package_source():
        run(*install, "--no-deps", "--index-url", CPU_BUILDS, TORCH)
    run(*install, "--editable", f"{ROOT}{extras}")
    stamp.write_text(wanted)


def has_own_package_source() -> bool:
    configured = subprocess.run(
        [PYTHON, "-m", "pip", "config", "list"], capture_output=True, text=True
    ).stdout
    return ".index-url" in configured or ".find-links" in configured


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Sidecut needs Python 3.11 or later")
    task = arguments[0] if arguments else ""
    if sys.platform == "linux" and task in ("", "test", "bundle"):
        provide_system_libraries()
    provide_environment({"test": "[dev]", "check": "[dev]", "bundle": "[bundle]"}.get(task, ""))
    if task == "test":
        run(PYTHON, "-m", "pytest", "--numprocesses=2", *arguments[1:], cwd=ROOT)
    elif task == "check":
        run(PYTHON, "-m", "ruff", "check", cwd=ROOT)
        run(PYTHON, "-m", "ruff", "format", "--check", cwd=ROOT)
        run(PYTHON, "-m", "mypy", cwd=ROOT)
        run(BIN / "lint-imports", cwd=ROOT)
    elif task == "bundle":
        run(PYTHON, "-m", "PyInstaller", "--noconfirm", "packaging/sidecut.spec", cwd=ROOT)
    else:
        run(PYTHON, "-m", "sidecut", *arguments)


if __name__ == "__main__":
    main(sys.argv[1:])
