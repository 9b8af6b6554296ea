"""How true Sidecut's sound analysis is on real music.

    python -m benchmarks.sound_quality descriptors FOLDER
    python -m benchmarks.sound_quality similarity FOLDER [--peers]

`descriptors` correlates what Sidecut hears in excerpts with what librosa computes from whole tracks.
`similarity` takes each subfolder of FOLDER as one soundtrack or album, and asks how often a track's
nearest neighbours come from its own. The peers are installed with the `peers` extra.
"""

import argparse
from collections.abc import Callable
from pathlib import Path

import numpy as np

from sidecut.errors import SidecutError
from sidecut.sound import model
from sidecut.sound.analysis import Analysis, analyse
from sidecut.sound.dynamics import SILENCE
from sidecut.sound.plan import EDGE

AUDIO = {".flac", ".m4a", ".mp3", ".ogg", ".opus", ".wav"}


def analyse_folder(folder: Path) -> dict[Path, Analysis]:
    found = {}
    for path in sorted(path for path in folder.rglob("*") if path.suffix.lower() in AUDIO):
        try:
            found[path] = analyse(str(path))
        except SidecutError as error:
            print(f"left out {path.name}: {error}")
    return found


def whole_track(path: Path) -> dict[str, float]:
    """The descriptors by librosa, from every frame, at its default rate and window."""
    import librosa

    samples, rate = librosa.load(path)
    level = librosa.amplitude_to_db(librosa.feature.rms(y=samples)[0], amin=10 ** (SILENCE / 20), top_db=None)
    times = librosa.times_like(level, sr=rate)
    audible = np.abs(librosa.stft(samples))[:, level > SILENCE + 0.01]
    rolloff = librosa.feature.spectral_rolloff(S=audible, sr=rate, roll_percent=0.99)
    return {
        "loudness": level.mean(),
        "loudness_start": level[times < EDGE].mean(),
        "loudness_end": level[times > times[-1] - EDGE].mean(),
        "loudness_high": np.percentile(level, 90),
        "loudness_low": np.percentile(level, 10),
        "loudness_variance": level.var(),
        "rolloff_high": np.percentile(rolloff, 90),
        "rolloff_mid": np.percentile(rolloff, 50),
        "rolloff_low": np.percentile(rolloff, 10),
        "brightness": librosa.feature.spectral_centroid(S=audible, sr=rate).mean(),
    }


def report_descriptors(analyses: dict[Path, Analysis]) -> None:
    whole = [whole_track(path) for path in analyses]
    print(f"{len(whole)} tracks{'r':>15}  median error")
    for name in whole[0]:
        ours = np.array([analysis.descriptors[name] for analysis in analyses.values()])
        theirs = np.array([track[name] for track in whole])
        print(f"{name:20}{np.corrcoef(ours, theirs)[0, 1]:5.3f}  {np.median(np.abs(ours - theirs)):.1f}")


def sidecut_distances(analyses: dict[Path, Analysis]) -> np.ndarray:
    songs = list(analyses.values())
    placed = model.embed(model.fit(songs), songs)
    return (placed.hubness[:, None] + placed.hubness) / 2 - placed.sound @ placed.sound.T


def bliss_distances(analyses: dict[Path, Analysis]) -> np.ndarray:
    from bliss_audio import Song
    from scipy.spatial.distance import pdist, squareform

    return squareform(pdist([Song(str(path)).analysis for path in analyses]))


def musly_distances(analyses: dict[Path, Analysis]) -> np.ndarray:
    from pymusly import MuslyJukebox

    box = MuslyJukebox()
    # Musly's own default: 30 s from the middle, starting no later than 48 s.
    tracks = [box.track_from_audiofile(str(path), 30, -48) for path in analyses]
    box.set_style(tracks)
    entries = list(zip(box.add_tracks(tracks), tracks, strict=True))
    return np.array([box.compute_similarity(entry, entries) for entry in entries])


def report_similarity(analyses: dict[Path, Analysis], folder: Path, *, peers: bool) -> None:
    methods: dict[str, Callable[[dict[Path, Analysis]], np.ndarray]] = {"Sidecut": sidecut_distances}
    if peers:
        methods |= {"bliss": bliss_distances, "Musly": musly_distances}
        analyses = {path: each for path, each in analyses.items() if ffmpeg_opens(path)}
    groups = np.array([path.relative_to(folder).parts[0] for path in analyses])
    together = (groups[:, None] == groups) & ~np.eye(len(groups), dtype=bool)
    asked = together.any(axis=1)
    chance = together[asked].sum(axis=1).mean() / (len(groups) - 1)
    print(f"{len(groups)} tracks in {len(set(groups))} groups; chance is {chance:.3f}")
    print(f"{'':10}nearest  nearest five")
    for name, method in methods.items():
        distances = method(analyses)
        np.fill_diagonal(distances, np.inf)
        hits = np.take_along_axis(together, np.argsort(distances, axis=1)[:, :5], axis=1)[asked]
        print(f"{name:10}{hits[:, 0].mean():7.3f}  {hits.mean():.3f}")


def ffmpeg_opens(path: Path) -> bool:
    """The peers decode only with FFmpeg, so a file that it refuses is left out for everyone."""
    import av

    try:
        av.open(str(path.resolve()), metadata_errors="ignore").close()
    except av.FFmpegError:
        return False
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("task", choices=["descriptors", "similarity"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--peers", action="store_true", help="also rank with bliss and Musly")
    args = parser.parse_args()
    analyses = analyse_folder(args.folder)
    if args.task == "descriptors":
        report_descriptors(analyses)
    else:
        report_similarity(analyses, args.folder, peers=args.peers)


if __name__ == "__main__":
    main()
