"""Which systems and Pythons have wheels for all that Sidecut needs. PyTorch and Qt set the limits.

The launcher imports this with whatever Python it was given, so it keeps to the syntax of Python 3.7.
"""

from __future__ import annotations

import platform
import struct
import sys
import sysconfig
from typing import NamedTuple

OLDEST_PYTHON, NEWEST_PYTHON = (3, 11), (3, 14)
OLDEST_MACOS = (14, 0)
OLDEST_GLIBC = {"x86_64": (2, 34), "aarch64": (2, 39)}


class System(NamedTuple):
    name: str  # as in `sys.platform`
    processor: str  # the one that this Python was built for, which may be emulated
    python: tuple[int, ...]
    release: tuple[int, ...] = ()  # of macOS, or of glibc on Linux; empty with another C library
    bits: int = 64
    implementation: str = "CPython"
    free_threaded: bool = False


def this_system() -> System:
    processor, release = platform.machine(), ""
    if sys.platform == "win32":
        processor = sysconfig.get_platform().partition("-")[2]  # `machine` looks through emulation
    elif sys.platform == "darwin":
        release = platform.mac_ver()[0]
    elif platform.libc_ver()[0] == "glibc":
        release = platform.libc_ver()[1]
    return System(
        name=sys.platform,
        processor=processor,
        python=sys.version_info[:2],
        release=tuple(int(part) for part in [*release.split("."), "0"][:2]) if release else (),
        bits=8 * struct.calcsize("P"),
        implementation=platform.python_implementation(),
        free_threaded=bool(sysconfig.get_config_var("Py_GIL_DISABLED")),
    )


def obstacle(system: System) -> str:
    """One line that says why Sidecut cannot be installed there; empty if it can."""
    # The machine comes first: nobody should fetch another Python only to be refused again.
    need = _unmet_by_machine(system) or _unmet_by_python(system)
    return need and f"Sidecut needs {need}."


def dotted(version: tuple[int, ...]) -> str:
    return ".".join(map(str, version))


def _unmet_by_machine(system: System) -> str:
    if system.bits != 64:
        return "a 64-bit system and a 64-bit Python: PyTorch and Qt have no 32-bit builds"
    if system.name == "darwin":
        if system.processor != "arm64":
            return "a Mac with Apple silicon, and a Python built for it: PyTorch has no build for Intel Macs"
        if system.release < OLDEST_MACOS:
            return f"macOS {OLDEST_MACOS[0]} or later, as PyTorch and Qt do; this is {dotted(system.release)}"
    elif system.name == "win32":
        if system.processor != "amd64":
            return "the x64 build of Python, also on Windows for Arm: PyPI has no other PyTorch for Windows"
    elif system.name == "linux":
        if system.processor not in OLDEST_GLIBC:
            return f"an x86-64 or Arm processor: PyTorch and Qt have no builds for {system.processor}"
        if not system.release:
            return "a Linux with glibc: PyTorch and Qt have no builds for musl"
        oldest = OLDEST_GLIBC[system.processor]
        if system.release < oldest:
            return f"glibc {dotted(oldest)} or later, as Qt does; this Linux has {dotted(system.release)}"
    else:
        return f"Linux, Windows or macOS: PyTorch and Qt have no builds for {system.name}"
    return ""


def _unmet_by_python(system: System) -> str:
    if system.implementation != "CPython":
        return f"CPython: PyTorch and Qt have no builds for {system.implementation}"
    if not OLDEST_PYTHON <= system.python <= NEWEST_PYTHON:
        return f"Python {dotted(OLDEST_PYTHON)} to {dotted(NEWEST_PYTHON)}; this is {dotted(system.python)}"
    if system.free_threaded:
        return "the usual build of Python: Qt has none for the free-threaded one"
    return ""
