"""The commands that propose new playlists, or a new order. Only --save and `apart` change anything."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated

import typer

from sidecut.cli.context import Count, Method, Names, Recommendations, back_up, opened
from sidecut.cli.terminal import Json, say, show
from sidecut.library import playlists
from sidecut.library.edits import Edit, editing
from sidecut.library.playlists import Entry, Playlist

_Keep = Annotated[str, typer.Option("--save", metavar="NAME", help="Keep the result as a new playlist.")]


def split(
    context: typer.Context,
    names: Names,
    even: Annotated[bool, typer.Option("--even", help="Make the sides the same size.")] = False,
    by: Annotated[str, typer.Option(help="overall, sound, words, energy, tempo, era or second.")] = "overall",
    method: Method = "",
    save: Annotated[bool, typer.Option("--save", help="Keep the sides as two new playlists.")] = False,
    as_json: Json = False,
) -> None:
    """Propose two sides for each playlist."""
    from sidecut.work.recommend import split_drafts

    ask = Recommendations(context)
    result, rows, splits = [], [], []
    for playlist in [playlists.named(ask.library, name) for name in names]:
        draft = split_drafts.SplitDraft(playlist.name, playlist.id)
        track_ids = playlists.track_ids(draft.entries(ask.library))
        found = ask.recommender.split(track_ids, method=method, aspect=by, even=even)
        songs = dict(
            zip(found.names, map(playlists.track_ids, draft.halves(ask.library, found)), strict=True)
        )
        listed = [{"name": name, "tracks": list(map(ask.path, ids))} for name, ids in songs.items()]
        ways = ask.recommender.ways(track_ids, method=method)[1:] if by == "overall" and not even else []
        others = [{"by": way.aspect, "names": way.names, "sizes": way.sizes} for way in ways]
        facts = {"why": found.explanation, "real": found.real, "other_ways": others}
        result.append({"playlist": playlist.name, "sides": listed, **facts})
        rows += [
            (playlist.name, name, ask.label(track_id)) for name, ids in songs.items() for track_id in ids
        ]
        splits.append((draft, found))
        if not as_json:
            say(f"{playlist.name}: {found.explanation}")
            for way in ways:
                say(f"Or --by {way.aspect}: {' | '.join(way.names)}")
    if save:
        _save(ask, lambda edit: [half for each in splits for half in split_drafts.save(edit, *each)])
    show(result, as_json, ("Playlist", "Side", "Song"), rows)


def propose(
    context: typer.Context,
    count: Count = 8,
    again: Annotated[int, typer.Option(min=0, metavar="TIMES", help="Look again, for other playlists.")] = 0,
    as_json: Json = False,
) -> None:
    """New playlists found in the library."""
    ask = Recommendations(context)
    shown = drafts = ask.recommender.propose(count)
    for _ in range(again):
        if not (drafts := ask.recommender.propose(count, shown)):
            break
        shown = [*shown, *drafts]
    result = [{"name": name, "tracks": list(map(ask.path, ids)), "why": why} for name, ids, why in drafts]
    show(
        result, as_json, ("Playlist", "Song"), ((name, ask.label(i)) for name, ids, _ in drafts for i in ids)
    )


def mix(
    context: typer.Context,
    files: Annotated[list[Path], typer.Argument(metavar="FILE")],
    less: Annotated[list[Path] | None, typer.Option(metavar="FILE", help="Less like this song.")] = None,
    count: Count = 25,
    save: _Keep = "",
    as_json: Json = False,
) -> None:
    """A playlist of songs like these."""
    ask = Recommendations(context)
    liked, disliked = ([ask.track_id(file) for file in some] for some in (files, less or ()))
    _show_list(ask, map(Entry, ask.recommender.mix(liked, disliked, count)), save, as_json)


def path(
    context: typer.Context, start: Path, end: Path, count: Count = 12, save: _Keep = "", as_json: Json = False
) -> None:
    """A gradual journey from one song to another."""
    ask = Recommendations(context)
    first, last = ask.track_id(start), ask.track_id(end)
    _show_list(ask, map(Entry, ask.recommender.path(first, last, count)), save, as_json)


def order(
    context: typer.Context,
    name: Annotated[str, typer.Argument(metavar="PLAYLIST")],
    save: _Keep = "",
    as_json: Json = False,
) -> None:
    """A playlist's songs, arranged for flow."""
    ask = Recommendations(context)
    playlist = playlists.named(ask.library, name)
    entries = playlists.entries(ask.library, playlist.id)
    flow = ask.recommender.order(playlist.id)
    if not as_json:
        say(flow.summary)
    _show_list(ask, [entries[position] for position in flow.positions], save, as_json)


def apart(
    context: typer.Context,
    names: Names,
    off: Annotated[bool, typer.Option("--off", help="Let them back in.")] = False,
    as_json: Json = False,
) -> None:
    """Keep these playlists' songs out of suggestions for the rest, and of mixes, paths and proposals."""
    with editing(library := opened(context), "Keep Apart") as edit:
        chosen = [
            playlists.update(edit, playlists.named(library, name)._replace(apart=not off)) for name in names
        ]
    back_up(library)
    rows = [(each.name, "kept apart" if each.apart else "not kept apart") for each in chosen]
    show([{"playlist": each.name, "apart": each.apart} for each in chosen], as_json, (), rows)


def _show_list(ask: Recommendations, entries: Iterable[Entry], name: str, as_json: bool) -> None:
    """Print a list of songs, and save it if it has a name."""
    entries = list(entries)
    if name:
        _save(ask, lambda edit: [playlists.create(edit, name, entries)])
    track_ids = playlists.track_ids(entries)
    rows = ((number, ask.label(track_id)) for number, track_id in enumerate(track_ids, 1))
    show({"tracks": list(map(ask.path, track_ids))}, as_json, ("#", "Song"), rows)


def _save(ask: Recommendations, create: Callable[[Edit], list[Playlist]]) -> None:
    with editing(ask.library, "Save") as edit:
        saved = create(edit)
    say(f"Saved as {' and '.join(playlist.name for playlist in saved)}")
    back_up(ask.library)
