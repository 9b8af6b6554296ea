from dataclasses import replace

import av
import numpy as np
import pytest
from mutagen.apev2 import APEv2
from mutagen.flac import FLAC
from mutagen.id3 import GRP1, ID3, TBPM, TDOR, TDRC, TIT1, TIT2, TKEY, TPE1, TXXX

from sidecut.library import search, settings, sounds, tracks
from sidecut.library.sounds import StoredAnalysis
from sidecut.scan import code_pages
from sidecut.scan.tags import tidy
from sidecut.work.recommend.catalogue import Catalogue
from tests.music import SUFFIXES, scan, shelve, song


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


def scanned(library, path):
    scan(library, path.parent)
    return tracks.by_id(library, [track_id := tracks.id_at(library, str(path))])[track_id]


def read_as(library, encoding):
    settings.save(library, replace(settings.load(library), tag_encoding=encoding))


@pytest.mark.parametrize(("title", "encoding"), [("Café", "cp1252"), ("Песня", "cp1251"), ("Песня", "utf-8")])
def test_riff_info_is_utf8_or_in_the_code_page(library, tmp_path, title, encoding):
    path, text = tmp_path / "m/a.wav", title.encode(encoding).ljust(12, b"\0")
    info = b"INFO" + b"INAM" + len(text).to_bytes(4, "little") + text
    body = song(path).read_bytes()[8:] + b"LIST" + len(info).to_bytes(4, "little") + info
    path.write_bytes(b"RIFF" + len(body).to_bytes(4, "little") + body)
    read_as(library, encoding.replace("utf-8", "cp1250"))
    assert scanned(library, path).title == title


def test_old_tags_follow_the_language_and_the_setting_with_no_new_analysis(library, tmp_path, monkeypatch):
    path = song(tmp_path / "m/a.mp3")
    path.write_bytes(path.read_bytes() + b"TAG" + "Песня".encode("cp1251").ljust(124, b"\0") + b"\xff")
    for language, title in (("cp1252", "Ïåñíÿ"), ("cp1251", "Песня"), (None, "Песня")):
        monkeypatch.setattr(code_pages, "of_the_system", lambda page=language: page)
        assert scanned(library, path).title == title
    sounds.store(library, {1: StoredAnalysis({}, b"", b"")}, 1)
    read_as(library, "cp1252")
    assert (scanned(library, path).title, sounds.analysed(library, 1)) == ("Ïåñíÿ", [1])


@pytest.mark.parametrize(
    ("language", "page"),
    [
        ("ru_RU.UTF-8", "cp1251"),
        ("zh_TW", "cp950"),
        ("sr_RS@latin", "cp1250"),
        ("de_DE", "cp1252"),
        ("C", None),
    ],
)
def test_each_language_has_its_code_page(language, page):
    assert code_pages.of_language(language) == page


def test_a_better_reading_takes_back_a_misread_rating(library, tmp_path):
    tags = FLAC(path := song(tmp_path / "m/a.flac"))
    tags["fmps_rating"] = "-1"
    tags.save()
    scan(library, path.parent)
    with library.writing() as db:
        db.execute("UPDATE tracks SET rating = 5, file_rating = 5")
    settings.remember(library, "tag reader", None)
    assert scanned(library, path).rating is None


def test_tags_of_a_kind_that_the_format_does_not_have(library, tmp_path):
    ape, id3 = APEv2(), ID3()
    ape["Title"] = "From APE"
    ape.save(mp3 := song(tmp_path / "m/a.mp3"))
    id3.add(TIT2(text="From ID3"))
    id3.save(flac := song(tmp_path / "m/b.flac"))
    assert (scanned(library, mp3).title, scanned(library, flac).title) == ("From APE", "From ID3")


def test_what_picard_and_itunes_write_into_id3(library, tmp_path):
    id3 = ID3()
    for frame in (
        *(TPE1(text="Marl/Fenn"), TXXX(desc="ARTISTS", text=["Marl", "Fenn"])),
        *(TDRC(text="2008"), TDOR(text="1969"), TIT1(text="Sonata No. 1"), GRP1(text="Calm")),
        *(TBPM(text="128"), TKEY(text="8A"), TXXX(desc="REPLAYGAIN_TRACK_GAIN", text="-6.5 dB")),
    ):
        id3.add(frame)
    id3.save(path := song(tmp_path / "m/a.mp3"))
    track = scanned(library, path)
    assert (track.artist, track.year, track.terms, track.gain) == ("Marl; Fenn", 1969, ["calm"], -6.5)
    assert track.descriptors == {"tempo": 128, "key": 21}


def test_a_tempo_in_the_tags_outranks_ours_in_a_sort(library):
    ids = shelve(library, {"a.mp3": {"tag_tempo": 150}, "b.mp3": {}, "c.mp3": {"tag_tempo": 60}})
    sounds.store(library, {n: StoredAnalysis({"tempo": 70 + n}, b"", b"") for n in (1, 2)}, 1)
    assert search.arrange(library, np.array(ids), sort=search.Sort("tempo")).tolist() == [2, 1, 0]


@pytest.mark.parametrize(
    ("name", "tags", "spoken"),
    [
        ("Podcasts/Show/1.mp3", {}, True),
        ("a.flac", {"genre": "Hörbuch"}, True),
        ("a.m4b", {}, True),
        ("Audiobooks/Album/a.flac", {"artist": "audiobooks"}, False),
    ],
)
def test_books_and_podcasts_are_listed_and_never_offered(library, tmp_path, name, tags, spoken):
    path = song(tmp_path / "m" / name.replace("m4b", "m4a"), **tags).rename(tmp_path / "m" / name)
    assert scanned(library, path).spoken == spoken
    assert Catalogue(library).offerable([]).tolist() == [not spoken]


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
        ("fmps_rating", "-1", "rating", None),
        ("popm", "118", "rating", 2.5),
        ("popm", "102", "rating", 2),
        ("popm", "1", "rating", 1),
        ("wm/shareduserrating", "1", "rating", 1),
        ("wm/shareduserrating", "25", "rating", 2),
        ("wm/shareduserrating", "75", "rating", 4),
        ("rating:me@example.org", "0.6", "rating", 3),
        ("originaldate", "0000", "year", None),
        ("bpm", "0", "tag_tempo", None),
        ("bpm", "127,5", "tag_tempo", 127.5),
        ("initialkey", "Bbm", "tag_key", 22),
        ("initialkey", "F# major", "tag_key", 6),
        ("initialkey", "12B", "tag_key", 4),
        ("initialkey", "2m", "tag_key", 16),
        ("initialkey", "o", "tag_key", None),
        ("r128_track_gain", "-2560", "gain", -5),
    ],
)
def test_untidy_values(key, text, field, value):
    assert getattr(tidy(1.0, {key: [text]}), field) == value
