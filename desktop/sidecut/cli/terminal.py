"""What commands print: results on standard output, and everything else on standard error."""

import json
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Annotated

import typer

from sidecut.work.process.progress import Progress, unwatched

Json = Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")]

_WIDEST = 48  # characters of any column but the last


def show(result: object, as_json: bool, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print `result` as JSON, or `rows` as a table."""
    if as_json:
        print(json.dumps(result, allow_nan=False))
        return
    # Aligned here, because a rich table takes a minute over 100,000 rows.
    from rich.cells import cell_len, set_cell_size

    table = [[_cell(value) for value in row] for row in (headings, *rows) if row]
    widths = [min(_WIDEST, max(map(cell_len, column))) for column in zip(*table, strict=True)]
    for *cells, last in table:
        print(*map(set_cell_size, cells, widths), last, sep="  ")


def show_counts(counts: Mapping[str, int], as_json: bool) -> None:
    show(counts, as_json, (), ((name.replace("_", " "), f"{count:,}") for name, count in counts.items()))


def say(message: str) -> None:
    print(_cell(message), file=sys.stderr)


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield unwatched
        return
    from rich.console import Console
    from rich.progress import Progress as Bar

    with Bar(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total or None)


def _cell(value: object) -> str:
    """A value as text that cannot steer the terminal."""
    text = "" if value is None else f"{value:.3f}" if isinstance(value, float) else str(value)
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)
