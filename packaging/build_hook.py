"""Makes `pip install` from a clone or a git URL refuse an unfit system before it fetches any dependency."""

import runpy
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class SystemCheck(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        systems = runpy.run_path(str(Path(self.root, "packaging/systems.py")))
        if obstacle := systems["obstacle"](systems["this_system"]()):
            sys.exit(obstacle)
