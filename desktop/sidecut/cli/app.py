"""The `sidecut` command: its options, its table of commands, and how it fails.

Each command imports what it needs when it runs, so that none waits for another's libraries.
"""

import io
import logging
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from sidecut import __version__
from sidecut.cli import arranging, finding, import_export, ingest, listing, maintenance, suggesting, syncing
from sidecut.errors import SidecutError, UsageError, explain
from sidecut.library.database import default_path
from sidecut.work.log import start_log

_COMMANDS: dict[str, tuple[Callable[..., None], ...]] = {
    "Prepare": (ingest.scan, ingest.analyse, ingest.fetch, ingest.learn, ingest.demo),
    "Look": (listing.tracks, listing.playlists, listing.problems, listing.unmatched, suggesting.duplicates),
    "Playlists in and out": (import_export.import_, import_export.export, syncing.destination, syncing.sync),
    "Find": (finding.find, finding.rate, finding.conditions),
    "Ask": (suggesting.suggest, suggesting.sort, suggesting.misfits, suggesting.similar, suggesting.evaluate),
    "Arrange": (
        arranging.split,
        arranging.propose,
        arranging.mix,
        arranging.path,
        arranging.order,
        arranging.apart,
    ),
    "Look after": (
        maintenance.relink,
        maintenance.forget,
        maintenance.restore,
        maintenance.settings,
        maintenance.add_to_menu,
    ),
}


def build(open_window: Callable[[Path], int]) -> typer.Typer:
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)

    @app.callback(invoke_without_command=True)
    def sidecut(
        context: typer.Context,
        library: Annotated[
            Path | None,
            typer.Option(help="The library file, if not the one in your data folder.", metavar="FILE"),
        ] = None,
        version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
    ) -> None:
        """Sidecut learns what your playlists are about. With no command, it opens the window."""
        context.obj = library or default_path()
        if version:
            print(f"Sidecut {__version__}")
            raise typer.Exit
        if context.invoked_subcommand is None:
            raise typer.Exit(open_window(context.obj))

    for panel, commands in _COMMANDS.items():
        for command in commands:
            name = command.__name__.rstrip("_").replace("_", "-")
            kind = finding.TextCommand if command in (finding.find, finding.conditions) else None
            app.command(name, cls=kind, rich_help_panel=panel)(command)
    return app


def run(open_window: Callable[[Path], int]) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Into a pipe, Windows would write its code page, in which many names are only question marks.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    start_log()
    try:
        sys.exit(build(open_window)(prog_name="sidecut", standalone_mode=False))
    except typer.TyperException as error:
        print(f"sidecut: {error.format_message()} (see sidecut --help)", file=sys.stderr)
        sys.exit(2)
    except Exception as error:
        if not isinstance(error, SidecutError | OSError):
            logging.exception("A command failed")
        print(f"sidecut: {explain(error)}", file=sys.stderr)
        sys.exit(2 if isinstance(error, UsageError) else 1)
