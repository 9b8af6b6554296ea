"""The commands that do what the window does in the background."""

import logging
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

from sidecut.cli.context import opened
from sidecut.cli.terminal import Json, progress_bar, say, show, show_counts
from sidecut.errors import SidecutError
from sidecut.library import folders, playlist_files, problems

_MOST_REPORTED = 20


def scan(
    context: typer.Context,
    places: Annotated[list[Path] | None, typer.Argument(metavar="FOLDER")] = None,
    as_json: Json = False,
) -> None:
    """Add music folders and read their tags. Without folders, rescan the known ones."""
    from sidecut.work import music_folders
    from sidecut.work.ingest import scanning

    music_folders.check(places or ())
    library = opened(context, create=bool(places))
    if places:
        music_folders.add(library, places)
    if not folders.roots(library):
        raise SidecutError("The library has no music folder yet; name one")
    with progress_bar("Scanning") as progress:
        counts = scanning.scan(library, progress=progress)
    _report({file.path: reason for file, reason in problems.unreadable(library).items()})
    show_counts({**counts, "playlist_files": len(playlist_files.on_offer(library))}, as_json)


def analyse(
    context: typer.Context,
    workers: Annotated[int | None, typer.Option(min=1, max=64, help="How many processes listen.")] = None,
    retry: Annotated[bool, typer.Option("--retry", help="Try the files that failed before again.")] = False,
    quick: Annotated[
        bool, typer.Option("--quick", help="Stop after the first pass, with no tagger.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Compute the audio features of each track that lacks them, then hear its genre, mood and voice."""
    from sidecut.work.ingest import analysing, heard_words
    from sidecut.work.ingest.tagger_weights import NoWeightsError

    library = opened(context)
    if retry:
        problems.retry(library)
    waiting = analysing.waiting(library)
    before = problems.unanalysable(library)
    with progress_bar("Analysing") as progress:
        counts = analysing.analyse(library, waiting, workers=workers or 0, progress=progress)
    _report({path: reason for path, reason in problems.unanalysable(library).items() if path not in before})
    tagged = 0
    if not quick:
        try:
            with progress_bar("Tagging") as progress:
                untagged = analysing.untagged(library)
                tagged = analysing.tag(library, untagged, workers=workers or 0, progress=progress)
        except NoWeightsError as error:
            say(str(error))
        finally:
            heard_words.update(library)
    show_counts({**counts, "tagged": tagged}, as_json)


def fetch(context: typer.Context, as_json: Json = False) -> None:
    """Get terms by sending artist and genre names to MusicBrainz, ListenBrainz, Wikipedia and Wikidata."""
    from sidecut.work.lookup import fetching

    logging.getLogger(fetching.__name__).addHandler(logging.StreamHandler())  # services that were given up on
    with progress_bar("Looking up") as progress:
        counts = fetching.fetch(opened(context), progress=progress)
    show_counts(counts, as_json)


def learn(context: typer.Context, as_json: Json = False) -> None:
    """Fit the library-wide models, where they are missing or stale."""
    from sidecut.work.ingest import training, word_vectors
    from sidecut.work.recommend import generations

    with progress_bar("Learning") as progress:
        fitted = training.learn(library := opened(context), progress=progress)
        fitted += ["suggestions"] * generations.renew(library)
    if obstacle := word_vectors.obstacle():
        say(f"{obstacle}. Only the methods that go by word vectors are lost.")
    show({"fitted": fitted}, as_json, (), [("fitted", ", ".join(fitted) or "nothing: all is up to date")])


def demo(folder: Path, as_json: Json = False) -> None:
    """Write the synthetic demo music and its playlists into a folder."""
    from sidecut.work.demo import write

    with progress_bar("Composing") as progress:
        counts = write(folder, progress=progress)
    show_counts(counts, as_json)


def _report(reasons: Mapping[bytes, str]) -> None:
    for path in list(reasons)[:_MOST_REPORTED]:
        say(f"{os.fsdecode(path)}: {reasons[path]}")
    if len(reasons) > _MOST_REPORTED:
        say(f"and {len(reasons) - _MOST_REPORTED:,} more; `sidecut problems` lists them all")
