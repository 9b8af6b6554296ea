"""The commands that say where songs belong. None changes anything."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from sidecut.cli.context import Count, Method, Names, Recommendations
from sidecut.cli.terminal import Json, progress_bar, show
from sidecut.library import playlists
from sidecut.phrases import likelihood


def suggest(
    context: typer.Context,
    names: Names,
    count: Count = 20,
    unsorted: Annotated[bool, typer.Option("--unsorted", help="Only songs that are in no playlist.")] = False,
    method: Method = "",
    as_json: Json = False,
) -> None:
    """Songs to add to each playlist, best first."""
    ask = Recommendations(context)
    chosen = [playlists.named(ask.library, name) for name in names]
    found = {}
    for playlist in chosen:
        question = partial(
            ask.by_method(method).suggest, playlist.id, count, unsorted=unsorted, method=method
        )
        found[playlist.name] = rough if (rough := question()).exact else question()
    result = [
        {
            "playlist": name,
            "songs": [
                {"path": ask.path(i), "score": score, "why": why, "weak": i in answer.weak}
                for i, score, why in answer.songs
            ],
        }
        for name, answer in found.items()
    ]
    rows = (
        (name, ask.label(i), score, f"weak guess · {why}" if i in answer.weak else why)
        for name, answer in found.items()
        for i, score, why in answer.songs
    )
    show(result, as_json, ("Playlist", "Song", "Score", "Why"), rows)


def sort(context: typer.Context, count: Count = 3, method: Method = "", as_json: Json = False) -> None:
    """For each song in no playlist, its best playlists."""
    ask = Recommendations(context)
    ranked = ask.by_method(method).best_playlists(count, method=method)
    found = {
        track_id: [(ask.playlist_names[i], chance) for i, chance in zip(ids, chances, strict=True)]
        for track_id, ids, chances in zip(*(array.tolist() for array in ranked[:3]), strict=True)
    }
    ask.read(found)
    result = [
        {"path": ask.path(track_id), "playlists": [{"name": name, "score": chance} for name, chance in best]}
        for track_id, best in found.items()
    ]
    rows = (
        (ask.label(i), ", ".join(f"{name} {likelihood(p)}" for name, p in best)) for i, best in found.items()
    )
    show(result, as_json, ("Song", "Playlists"), rows)


def misfits(context: typer.Context, as_json: Json = False) -> None:
    """Songs that are probably in the wrong playlist, with where they would fit and why."""
    ask = Recommendations(context)
    name = ask.playlist_names.get
    found = [
        (m.track_id, name(m.playlist_id), m.chance, name(m.better_id or 0), m.why)
        for m in ask.by_method("").misfits()
    ]
    result = [
        {"path": ask.path(track_id), "playlist": playlist, "score": chance, "better": better, "why": why}
        for track_id, playlist, chance, better, why in found
    ]
    headings = ("Song", "Is in", "Fit", "Would fit", "Why")
    show(result, as_json, headings, ((ask.label(i), *rest) for i, *rest in found))


def similar(
    context: typer.Context,
    files: Annotated[list[Path], typer.Argument(metavar="FILE")],
    count: Count = 10,
    as_json: Json = False,
) -> None:
    """The songs that sound most like each of these."""
    ask = Recommendations(context)
    seeds = [ask.track_id(file) for file in files]
    found = [(seed, ask.recommender.similar(seed, count)) for seed in seeds]
    result = [
        {"path": ask.path(seed), "similar": [{"path": ask.path(i), "score": score} for i, score, _ in songs]}
        for seed, songs in found
    ]
    rows = ((ask.label(seed), ask.label(i), score) for seed, songs in found for i, score, _ in songs)
    show(result, as_json, ("Song", "Similar", "Score"), rows)


def evaluate(context: typer.Context, as_json: Json = False) -> None:
    """Cross-validate every method on this library's playlists."""
    recommender = Recommendations(context).with_word_vectors()
    with progress_bar("Evaluating") as progress:
        reports = recommender.evaluate(progress=progress)
    rows = (
        [row["task"], row["method"], row["train_loss"], row.get("valid_loss", row.get("test_loss"))]
        + [row.get(key) for key in ("train_ap", "valid_ap", "note")]
        for row in reports
    )
    headings = ("Task", "Method", "Train loss", "Held-out loss", "Train AP", "Held-out AP", "Note")
    show(reports, as_json, headings, rows)


def duplicates(context: typer.Context, as_json: Json = False) -> None:
    """The files that hold one song, with the best copy first."""
    ask = Recommendations(context)
    groups = ask.recommender.duplicates()
    rows = (
        ("" if rank else ask.label(copy), ask.track(copy).encoding, ask.path(copy))
        for copies in groups
        for rank, copy in enumerate(copies)
    )
    show([list(map(ask.path, copies)) for copies in groups], as_json, ("Song", "Format", "File"), rows)
