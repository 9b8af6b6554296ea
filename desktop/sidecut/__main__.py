"""The entry point: `sidecut` alone opens the window, and `sidecut COMMAND` runs that command."""

import multiprocessing
import os
import sys
from pathlib import Path


def main() -> None:
    # Child processes import this module too, so it loads nothing until it knows what it is for.
    multiprocessing.freeze_support()
    # NumPy and SciPy each bring a pool of OpenBLAS threads, and the two spin against each other.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        from sidecut.cli.app import run

        run(open_window=_open_window)
    except KeyboardInterrupt:
        sys.exit(130)


def _open_window(library: Path) -> int:
    from sidecut.ui.shell.application import run

    return run(library)


if __name__ == "__main__":
    main()
