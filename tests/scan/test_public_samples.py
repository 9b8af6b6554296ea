"""Other projects' test files, if SIDECUT_TEST_DATA names a folder with `formats/expected.json`."""

import json
import os
from pathlib import Path

import pytest

from sidecut.exchange import reading
from sidecut.library import tracks
from tests.music import scan

SAMPLES = Path(os.environ.get("SIDECUT_TEST_DATA", "absent"), "formats").resolve()

# Where Sidecut differs on purpose, by the start of a file's name.
EXCUSED = {
    "the date 'Oct 3, 1995' is read as 1995": ("unparseable.",),
    "the file ends inside its tag and has no audio, so it is reported as damaged": (
        *("UTF16.", "id3_comment_utf_16", "id3v1_does_not", "id3v22.TCO", "id3v24-long", "id3v24_genre"),
        "utf16_no_bom",
    ),
    "the length leaves out the encoder's delay and padding": ("mpeg25_", "vbr8", "vbr11", "vbr16"),
    "the header's length is believed": ("id3_frames", "vbr_xing_header_short"),
    "of two tags that disagree, the other is taken": (
        *("id3_header_with_a_zero", "multiple_values_images.wma", "with_padded_id3_header2"),
    ),
}

pytestmark = pytest.mark.skipif(
    not SAMPLES.is_dir(), reason="SIDECUT_TEST_DATA names no folder of sample files"
)


def expectations(*, playlists):
    every = json.loads((SAMPLES / "expected.json").read_text("utf-8"))
    return {SAMPLES / name: values for name, values in every.items() if ("entries" in values) == playlists}


def test_audio_files_read_as_their_projects_expect(library):
    scan(library, SAMPLES)
    found = {Path(track.path): track for track in tracks.every(library)}
    wrong = {}
    for path, expected in expectations(playlists=False).items():
        for key, value in expected.items():
            got = getattr(found.get(path), key.removesuffix("_s"), "no track")
            if not _agrees(key, got, value) and not any(map(path.name.startswith, EXCUSED.values())):
                wrong[path.name, key] = got, value
    assert wrong == {}


def _agrees(key, got, value):
    if key == "duration_s":
        return got == pytest.approx(value, abs=0.1)
    if key == "year":
        return got == (value and int(value[:4]))
    return got == value or (got or "").split("; ")[: len(value) if isinstance(value, list) else 1] in (
        value,
        [value],
    )


def test_playlist_files_read_as_their_projects_expect():
    for path, expected in expectations(playlists=True).items():
        if path.suffix != ".cue":
            contents = reading.read(path)
            # An iTunes library with built-in lists alone has songs, and no playlist.
            songs = [song for song, _ in contents.histories] or contents.playlists[0].references
            assert len(songs) == expected["entries"], path
            assert not songs or songs[0].location == expected["first"], path
