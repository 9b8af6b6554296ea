from datetime import date

import pytest
from mediafile import Image, ImageType, MediaFile

from sidecut.library.database import Library
from tests.music import SUFFIXES, export, make_playlist, scan, song

PICTURE = b"\x89PNG\r\n\x1a\n" + bytes(40)
TAGS = {
    "title": "Jóga",
    "artist": "Björk",
    "album": "Homogenic",
    "albumartist": "Björk",
    "composer": "Sjón",
    "genre": "Electronic",
    "date": date(1997, 9, 15),
    "track": 2,
    "tracktotal": 10,
    "disc": 1,
    "lyrics": "All these",
    "mb_trackid": "8b882575-08a5-4452-a7a7-cbb8a1531f9e",
    "rg_track_gain": -6.5,
    "rg_album_gain": -7.25,
    "rg_track_peak": 0.5,
}


def exported(library, tmp_path, **options):
    scan(library, tmp_path / "m")
    make_playlist(library, "P", range(1, 1 + sum(path.suffix in SUFFIXES for path in tmp_path.glob("m/*"))))
    (file,) = export(library, tmp_path / "out", **options)
    return [tmp_path / "out" / line.reference.location for line in file.songs]


@pytest.mark.parametrize("kind", ["mp3", "opus"])
def test_a_conversion_keeps_the_tags_the_cover_and_replay_gain(library, tmp_path, kind):
    song(tmp_path / "m/a.flac", seconds=3, images=[Image(PICTURE, type=ImageType.front)], **TAGS)
    (copy,) = map(MediaFile, exported(library, tmp_path, convert=kind, quality=64))
    assert {field: getattr(copy, field) for field in TAGS} == TAGS
    assert (copy.type, copy.art, round(copy.length)) == (kind, PICTURE, 3)
    assert copy.bitrate == pytest.approx(64_000, rel=0.1)
    assert copy.r128_track_gain == (-11.5 if kind == "opus" else None)


def test_the_folders_cover_and_the_gain_of_opus_go_into_an_mp3(library, tmp_path):
    song(tmp_path / "m/a.opus", r128_track_gain=-8.0)
    (tmp_path / "m/cover.png").write_bytes(PICTURE)
    (copy,) = map(MediaFile, exported(library, tmp_path, convert="mp3"))
    assert (copy.art, copy.rg_track_gain, copy.title) == (PICTURE, -3.0, "a")


@pytest.mark.parametrize(
    ("options", "suffixes"),
    [
        ({"convert": "mp3"}, [".mp3"] * 4),
        ({"convert": "opus"}, [".m4a", ".mp3", ".opus", ".opus"]),
        ({"convert": "opus", "quality": 48}, [".opus"] * 4),
    ],
)
def test_a_lossy_file_never_grows(library, tmp_path, options, suffixes):
    originals = [song(tmp_path / "m" / name, seconds=8) for name in ("a.m4a", "b.mp3", "c.opus", "d.wma")]
    copies = exported(library, tmp_path, **options)
    assert [copy.suffix for copy in copies] == suffixes
    for original, copy in zip(originals, copies, strict=True):
        assert copy.stat().st_size <= 1.05 * original.stat().st_size


def test_a_conversion_is_used_for_its_own_song_alone_even_by_another_library(library, tmp_path):
    def convert(into, folder):
        song(tmp_path / folder / "01.flac", sound=folder, title="Intro")
        scan(into, tmp_path / folder)
        make_playlist(into, f"{folder} of {into.path.stem}", [1])
        return export(into, tmp_path / "out", convert="mp3")[0].songs[0].reference.location

    assert convert(library, "one") == "Music/01.mp3"
    with Library(tmp_path / "second.db") as second, Library(tmp_path / "third.db") as third:
        assert (convert(second, "two"), convert(third, "one")) == ("Music/01 (2).mp3", "Music/01.mp3")


def test_a_song_that_cannot_be_decoded_is_left_out_and_named(library, tmp_path):
    broken, _ = song(tmp_path / "m/a.flac"), song(tmp_path / "m/b.flac")
    scan(library, tmp_path / "m")
    broken.write_bytes(b"no audio")
    make_playlist(library, "P", [1, 2])
    (file,) = export(library, tmp_path / "out", convert="opus")
    assert (file.left_out, len(file.songs)) == (["a: it could not be converted"], 1)


def test_a_damaged_cover_costs_only_the_cover(library, tmp_path):
    song(tmp_path / "m/a.flac")
    (tmp_path / "m/cover.jpg").write_bytes(b"no picture")
    (copy,) = map(MediaFile, exported(library, tmp_path, convert="opus"))
    assert (copy.title, copy.art) == ("a", None)
