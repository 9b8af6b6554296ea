"""Make a large made-up library for the speed benchmarks.

    python -m benchmarks.large_library FOLDER TRACKS

FOLDER gets `music/`, with tiny tagged MP3, FLAC, M4A and Opus files, and `library.db`, in which they are
scanned, look analysed, and fill 200 playlists. Tags and sound follow made-up genres, so the models have
something to find. Its results say nothing about quality.
"""

import argparse
import io
from pathlib import Path

import av
import mutagen
import numpy as np

from sidecut.library import models, playlists, sounds, taggings, tracks
from sidecut.library.database import Library
from sidecut.library.edits import editing
from sidecut.library.playlists import Entry
from sidecut.sound import analysis, tagger
from sidecut.sound.vocabulary import TAGS
from sidecut.taste.songs import DESCRIPTORS
from sidecut.work import demo, music_folders
from sidecut.work.ingest import analysing, scanning, training

PLAYLISTS = 200
GENRES = 120
FORMATS = {
    "mp3": ("mp3", "mp3"),
    "flac": ("flac", "flac"),
    "m4a": ("ipod", "aac"),
    "opus": ("ogg", "libopus"),
}
SYLLABLES = [
    consonant + vowel for consonant in "bcdfghklmnprstvw" for vowel in ("a", "e", "i", "o", "u", "é")
]


def silence(suffix: str) -> bytes:
    frame = av.AudioFrame.from_ndarray(np.zeros((1, 4_800), np.float32), "fltp", "mono")
    frame.sample_rate = 48_000
    with av.open(buffer := io.BytesIO(), "w", format=FORMATS[suffix][0]) as output:
        stream = output.add_stream(FORMATS[suffix][1], rate=48_000, layout="mono")
        output.mux(stream.encode(frame))
        output.mux(stream.encode(None))
    return buffer.getvalue()


def write_music(folder: Path, count: int) -> None:
    random = np.random.default_rng(0)
    words = ["".join(random.choice(SYLLABLES, random.integers(1, 4))).title() for _ in range(20_000)]
    blanks = {suffix: silence(suffix) for suffix in FORMATS}

    def phrase(length: int) -> str:
        return " ".join(words[int(len(words) * random.random() ** 3)] for _ in range(length))

    for number in range(count):
        if number % 16 == 0:
            artist, genre = f"{phrase(2)} {words[number // 16]}", int(GENRES * random.random() ** 2)
            genres = [words[genre], *(words[GENRES + 4 * genre + random.integers(12)] for _ in range(5))]
        if number % 8 == 0:
            album, year, suffix = phrase(2), random.integers(1960, 2026), random.choice(list(FORMATS))
            (folder / artist / album).mkdir(parents=True, exist_ok=True)
        title = phrase(random.integers(1, 5))
        audio = mutagen.File(buffer := io.BytesIO(blanks[suffix]), easy=True)
        audio.update(title=title, artist=artist, album=album, date=str(year), genre=genres)
        audio["tracknumber"] = str(number % 8 + 1)
        buffer.seek(0)
        audio.save(buffer, padding=lambda _: 0)
        (folder / artist / album / f"{number % 16 + 1:02} {title}.{suffix}").write_bytes(buffer.getvalue())


def pretend_analysed(library: Library, scratch: Path) -> None:
    """Give each track the sound of a demo song that its genre picks, with noise."""
    with Library(scratch / "demo.db") as real:
        demo.write(scratch / "demo")
        music_folders.add(real, [scratch / "demo"])
        scanning.scan(real)
        analysing.analyse(real)
        training.learn(real)
        serving = models.serving(real, training.SOUND)
        arrays, known = models.arrays(real, serving), [track.descriptors for track in tracks.every(real)]
    random, every = np.random.default_rng(1), tracks.every(library)
    model = models.stage(library, training.SOUND, arrays, version=serving.version, basis=len(every))
    centres, heard, placed = {}, {}, []
    for track in every:
        like, centre = centres.setdefault(track.genres[0], (random.choice(known), random.normal(size=456)))
        values = {name: like[name] and like[name] * random.uniform(0.8, 1) for name in DESCRIPTORS}
        heard[track.id] = sounds.StoredAnalysis(values | {"key": int(random.integers(24))}, b"", b"")
        vectors = np.split(centre + 1.5 * random.normal(size=456), [256])
        blobs = (bytes((each / np.linalg.norm(each)).astype(training.STORED_AS)) for each in vectors)
        placed.append(sounds.Embedding(track.id, 0.3, *blobs))
    sounds.store(library, heard, analysis.VERSION)
    sounds.store_embeddings(library, model.id, placed)
    models.serve(library, training.SOUND, model)
    with library.writing() as db:
        db.execute("UPDATE tracks SET duration = 120 + id * 7919 % 240")


def pretend_tagged(library: Library) -> None:
    """Give each track the tagger's results, as noise around a point for its genre."""
    random, centres, found = np.random.default_rng(3), {}, {}
    for track in tracks.every(library):
        centre = centres.setdefault(track.genres[0], random.normal(size=len(TAGS) + 200))
        logits, embedding = np.split(centre + random.normal(size=len(centre)), [len(TAGS)])
        found[track.id] = taggings.Tagging(1 / (1 + np.exp(4 - logits)), embedding)
    taggings.store(library, found, tagger.VERSION)


def fill_playlists(library: Library) -> None:
    random, every = np.random.default_rng(2), tracks.every(library)
    ids = np.array([track.id for track in every])
    genre = np.unique([track.genres[0] for track in every], return_inverse=True)[1]
    with editing(library, "Fill") as edit:
        for number in range(PLAYLISTS):
            fitting = ids[np.isin(genre, random.choice(genre, 3))]
            chosen = random.permutation(fitting)[: random.integers(10, 20 + len(ids) // 330)]
            playlists.create(edit, f"List {number}", map(Entry, chosen.tolist()))


def make(folder: Path, count: int) -> Path:
    """The library in `folder`, made unless it is there."""
    path = folder / "library.db"
    if not (folder / "music").exists():
        write_music(folder / "music", count)
    if not path.exists():
        with Library(path) as library:
            music_folders.add(library, [folder / "music"])
            scanning.scan(library)
            pretend_analysed(library, folder)
            pretend_tagged(library)
            fill_playlists(library)
            training.learn(library)
    return path


def from_arguments(description: str) -> tuple[Path, argparse.Namespace]:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, help="where the made-up library is, or is to be made")
    parser.add_argument("tracks", type=int)
    parser.add_argument("--audio", type=Path, help="a folder of real music, where the benchmark can use one")
    options = parser.parse_args()
    return make(options.folder.absolute(), options.tracks), options


if __name__ == "__main__":
    print(from_arguments(__doc__)[0])
