import av
import pytest

from sidecut.library import tracks
from sidecut.scan.tags import tidy
from tests.music import SUFFIXES, scan, song


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_every_format_gives_the_same_tags(library, tmp_path, suffix):
    tags = {
        "title": "Jóga",
        "artist": "AC/DC",
        "album": "Live",
        "albumartist": "Various Artists",
        "year": 1997,
    }
    song(tmp_path / "m" / f"a{suffix.upper()}", genres=["Rock", "Pop"], track=3, disc=2, composer="C", **tags)
    scan(library, tmp_path / "m")
    (track,) = tracks.every(library)
    assert (track.title, track.artist, track.album, track.album_artist, track.year) == tuple(tags.values())
    assert (track.genres, track.number, track.disc, track.composer) == (["Rock", "Pop"], 3, 2, "C")
    assert track.duration == pytest.approx(1, abs=0.1)


def test_riff_info_in_rf64_is_read(library, tmp_path):
    source = song(tmp_path / "plain.wav")
    (tmp_path / "m").mkdir()
    with (
        av.open(source) as plain,
        av.open(tmp_path / "m/a.wav", "w", container_options={"rf64": "always"}) as out,
    ):
        out.metadata.update(title="Info", artist="Riff")
        stream = out.add_stream("pcm_s16le", rate=48_000)
        for frame in plain.decode():
            out.mux(stream.encode(frame))
    scan(library, tmp_path / "m")
    assert [track.label for track in tracks.every(library)] == ["Info · Riff"]


def test_a_tag_that_is_not_utf8_stops_nothing(library, tmp_path):
    path = tmp_path / "m/a.wav"
    info = b"INFO" + b"INAM" + (6).to_bytes(4, "little") + b"Caf\xe9 \0"
    body = song(path).read_bytes()[8:] + b"LIST" + len(info).to_bytes(4, "little") + info
    path.write_bytes(b"RIFF" + len(body).to_bytes(4, "little") + body)
    scan(library, path.parent)
    assert tracks.every(library)[0].title.startswith("Caf")


@pytest.mark.parametrize(
    ("key", "text", "field", "value"),
    [
        ("date", "0", "year", None),
        ("date", "20180215", "year", 2018),
        ("date", "1999-00-00", "year", 1999),
        ("date", "1968 - 1972", "year", 1968),
        ("date", "15/02/2018", "year", 2018),
        ("genre", "(17)", "genre", "Rock"),
        ("genre", "(4)(17)Rock", "genre", "Disco; Rock"),
        ("genre", "Rock;Pop\0rock", "genre", "Rock; Pop"),
        ("artist", "A\0B", "artist", "A; B"),
        ("artist", "<Unknown>", "artist", None),
        ("title", "two\nlines ", "title", "two lines"),
        ("tracknumber", "3/12", "number", 3),
        ("popm", "196", "rating", 4),
        ("rating", "60", "rating", 3),
        ("fmps_rating", "0.8", "rating", 4),
    ],
)
def test_untidy_values(key, text, field, value):
    assert getattr(tidy(1.0, {key: [text]}), field) == value
