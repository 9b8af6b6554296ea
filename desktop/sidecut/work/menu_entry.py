"""Putting Sidecut into the applications menu of an XDG desktop."""

import re
import sys
from importlib.resources import files
from pathlib import Path

import platformdirs

from sidecut.errors import SidecutError


def install() -> Path:
    if sys.platform in ("win32", "darwin"):
        raise SidecutError("On Windows and macOS, pin the Sidecut app to the Start menu or the Dock instead")
    resources, data = files("sidecut_resources"), platformdirs.user_data_path()
    icon = data / "icons/hicolor/scalable/apps/sidecut.svg"
    entry = data / "applications/sidecut.desktop"
    for path in (icon, entry):
        path.parent.mkdir(parents=True, exist_ok=True)
    icon.write_bytes((resources / icon.name).read_bytes())
    # The Desktop Entry Specification escapes twice: once as an argument, and once as a string.
    program = re.sub(r'(["`$\\])', r"\\\1", sys.executable).replace("\\", "\\\\").replace("%", "%%")
    command = f'"{program}"' if getattr(sys, "frozen", False) else f'"{program}" -m sidecut'
    entry.write_text(
        (resources / entry.name).read_text("utf-8").replace("Exec=sidecut", f"Exec={command}"), "utf-8"
    )
    return entry
