"""The demo: short synthetic songs in five styles, with tags and playlists, made on the spot."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import soundfile
from mutagen.flac import FLAC

from sidecut.exchange.atomic import replacing
from sidecut.sound import synthesis
from sidecut.sound.synthesis import RATE, Band
from sidecut.work.process.progress import Progress, unwatched


class _Style(NamedTuple):
    play: Callable[[Band], None]
    tempo: int
    year: int
    playlist: str
    genres: list[str]
    artists: list[str]
    titles: str


_STYLES = [
    _Style(
        synthesis.ambient, 64, 2014, "Wind Down", ["Ambient", "Drone"],
        ["Sine Tides", "Slow Oscillator", "Fog Generator"],
        "Low Cloud|Still Water|First Frost|Far Shore|Night Air|Long Shadow|Thaw|Salt Flats|Afterglow",
    ),
    _Style(
        synthesis.techno, 128, 2003, "Night Run", ["Techno", "Electronic"],
        ["Kick Function", "Loop Unit", "Strobe Array"],
        "Concrete|Sub Level|Signal Path|Warehouse|Overclock|Grid|Pressure|Relay|Last Train",
    ),
    _Style(
        synthesis.folk, 92, 1971, "Campfire", ["Folk", "Acoustic"],
        ["Paper Strings", "The Plucked Models", "Wooden Wave"],
        "Porch Light|Old Road|Harvest|Kettle On|River Bend|Barn Door|Hedgerow|Sunday Bread|Homeward",
    ),
    _Style(
        synthesis.rock, 148, 1994, "Overgrown", ["Rock", "Garage Rock"],
        ["The Clipped Peaks", "Fuzz Formula", "Sawtooth Ramp"],
        "Flat Out|Bad Wiring|Rust|No Brakes|Feedback|Burnt Toast|Red Line|Gravel|Blown Fuse",
    ),
    _Style(
        synthesis.chiptune, 168, 1987, "Overgrown", ["Chiptune", "Video Game"],
        ["Square Wave Club", "Pixel Choir", "Duty Cycle"],
        "Insert Coin|Level Two|Extra Life|Warp Pipe|High Score|Boss Door|Save Point|Bonus Round|Credits",
    ),
]  # fmt: skip
_UNSORTED_EVERY = 3  # each artist has one song in no playlist


def write(folder: Path, *, progress: Progress = unwatched) -> dict[str, int]:
    """Write the demo into `folder`. Files that are there already are left as they are."""
    songs = [(style, *numbered) for style in _STYLES for numbered in enumerate(style.titles.split("|"))]
    lists: dict[str, list[tuple[int, str]]] = {}
    for seed, (style, number, title) in enumerate(songs):
        progress(seed, len(songs))
        album, place = divmod(number, _UNSORTED_EVERY)
        path = folder / style.artists[album] / f"{place + 1:02} {title}.flac"
        if place < _UNSORTED_EVERY - 1:
            lists.setdefault(style.playlist, []).append((number, path.relative_to(folder).as_posix()))
        if not path.exists():
            tags = {
                "title": title,
                "artist": style.artists[album],
                "album": f"Synthetic {style.genres[0]}, Vol. {album + 1}",
                "genre": style.genres,
                "date": str(style.year + album),
                "tracknumber": str(place + 1),
                "comment": "Synthetic audio made by Sidecut for its demo",
            }
            _write_song(path, style, tags, np.random.default_rng(seed))
    for name, entries in lists.items():
        if not (path := folder / f"{name}.m3u8").exists():
            path.write_text("".join(f"{line}\n" for _, line in [(0, "#EXTM3U"), *sorted(entries)]), "utf-8")
    return {"songs": len(songs), "playlists": len(lists)}


def _write_song(path: Path, style: _Style, tags: dict[str, Any], random: np.random.Generator) -> None:
    band = Band(random, tempo=style.tempo * random.uniform(0.95, 1.05), seconds=random.uniform(14, 22))
    style.play(band)
    with replacing(path) as file:
        soundfile.write(file, band.mixed(), RATE, format="FLAC")
        file.seek(0)
        tagged = FLAC(file)
        tagged.update(tags)
        file.seek(0)
        tagged.save(file)
