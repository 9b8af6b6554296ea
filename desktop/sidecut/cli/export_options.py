"""The options that `export` and `destination` share."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

import typer

from sidecut.library.destinations import Options

_OPTIONS = {  # each one's default and help
    "preset": ("computer", "computer, car, windows or server."),
    "root": ("", "The music folder's path on the server."),
    "m3u": (False, "Name the files .m3u."),
    "bom": (False, "Start with a byte order mark."),
    "crlf": (False, "End lines as Windows does."),
    "backslashes": (False, "Write \\ between folders."),
    "absolute": (False, "Write whole paths."),
    "copy": (False, "Copy the songs too, as for a USB stick."),
    "mp3": (False, "Copy the songs, converting other formats to MP3."),
    "opus": (False, "Copy the songs, converting large ones to Opus."),
    "quality": (0, "Of conversions, in kbit/s; 0 is 256 for MP3 and 128 for Opus."),
    "overwrite": (False, "Replace playlist files that are not Sidecut's."),
}


def with_export_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the export options, which it gets together as its parameter `options`."""

    @wraps(command)
    def run(**given: Any) -> None:
        asked = {name: given.pop(name) for name in _OPTIONS}
        formats = [name for name in ("mp3", "opus") if asked.pop(name)]
        if len(formats) > 1:
            raise typer.BadParameter("give --mp3 or --opus, not both")
        asked["copy"] |= bool(formats)
        command(**given, options=Options(**asked, convert="".join(formats)))

    parameters = [each for each in inspect.signature(command).parameters.values() if each.name != "options"]
    for name, (default, text) in _OPTIONS.items():
        kind = Annotated[type(default), typer.Option(f"--{name}", help=text)]  # type: ignore[valid-type]
        parameters.append(
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=kind)
        )
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run


def has_export_options(context: typer.Context) -> bool:
    """Whether any was given, even with its default value."""
    return any(
        (source := context.get_parameter_source(name)) and source.name != "DEFAULT" for name in _OPTIONS
    )
