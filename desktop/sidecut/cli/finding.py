"""The commands that find songs by words, and rate them."""

import re
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from sidecut.cli.context import Recommendations, back_up, opened
from sidecut.cli.terminal import Json, say, show, show_counts
from sidecut.errors import UsageError
from sidecut.library import feedback, playlists, tracks
from sidecut.library.edits import editing
from sidecut.library.playlists import Entry, Playlist
from sidecut.phrases import counted

_NEGATION = re.compile(r"-(?!-|n\d*$)")
_ESCAPE = "\0"  # which no argument can hold


class TextCommand(TyperCommand):
    """Takes a text that starts with a minus, such as "-genre:holiday", for no option."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        return super().parse_args(ctx, [_ESCAPE * bool(_NEGATION.match(each)) + each for each in args])


def find(
    context: typer.Context,
    texts: Annotated[list[str], typer.Argument(metavar="TEXT")],
    count: Annotated[int | None, typer.Option("-n", min=1, help="At most so many for each text.")] = None,
    save: Annotated[str, typer.Option(metavar="NAME", help="Keep the songs as a new playlist.")] = "",
    smart: Annotated[bool, typer.Option("--smart", help="With --save: let it follow the library.")] = False,
    as_json: Json = False,
) -> None:
    """The songs that each text asks for, best first: "90s jazz I rated highly", "artist:low year:..1999"."""
    from sidecut.work import finding

    texts = [text.removeprefix(_ESCAPE) for text in texts]
    if (save and texts[1:]) or (smart and not (save and texts[0].strip() and count is None)):
        raise UsageError("--save takes one text, in quotation marks; --smart needs --save, and takes no -n")
    ask, result, rows = Recommendations(context), [], []
    for text in texts:
        found = finding.find(ask.library, text, lambda words: ask.with_word_vectors().rank(words))
        ids = finding.in_listening_order(ask.library, found)[:count].tolist()
        known = tracks.by_id(ask.library, ids)
        understood = [label for label, _ in found.query.parts]
        songs = [
            {"path": known[id_].path, "score": score}
            for id_, score in zip(ids, found.scores.tolist(), strict=False)
        ]
        result.append({"text": text, "understood": understood, "songs": songs})
        rows += [(text, known[id_].label, known[id_].year, known[id_].path) for id_ in ids]
        if not as_json:
            say(" · ".join([*understood, counted(len(found.track_ids), "song")]))
    if save:
        with editing(ask.library, "Save") as edit:
            model = Playlist(0, save.removeprefix(_ESCAPE), rule=texts[0] if smart else "")
            say(f"Saved as {playlists.create_like(edit, model, map(Entry, ids)).name}")
        ask.refresh_smart_playlists()
        back_up(ask.library)
    first = 0 if texts[1:] else 1
    show(result, as_json, ("Text", "Song", "Year", "Path")[first:], (row[first:] for row in rows))


def rate(
    context: typer.Context,
    stars: Annotated[float, typer.Argument(help="From 0.5 to 5; 0 clears.")],
    files: Annotated[list[Path], typer.Argument(metavar="FILE")],
    as_json: Json = False,
) -> None:
    """Rate songs, in the library only."""
    ask = Recommendations(context)
    ids = {ask.track_id(file) for file in files}
    with editing(ask.library, "Rate") as edit:
        feedback.rate(edit, ids, stars)
    back_up(ask.library)
    show_counts({"rated": len(ids)}, as_json)


def conditions(
    context: typer.Context,
    name: Annotated[str, typer.Argument(metavar="PLAYLIST")],
    text: Annotated[str | None, typer.Argument(help="As for `find`; empty for none.")] = None,
    as_json: Json = False,
) -> None:
    """Show or set what a playlist's suggestions must fit, or the rule of a smart playlist."""
    playlist = playlists.named(library := opened(context), name)
    if text is not None:
        with editing(library, "Change Conditions") as edit:
            playlist = playlists.set_words(edit, playlist, text.removeprefix(_ESCAPE))
        back_up(library)
    show(
        {"rule": playlist.rule or None, "conditions": playlist.conditions or None},
        as_json,
        (),
        [[playlist.rule or playlist.conditions]],
    )
