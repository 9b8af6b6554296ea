import time
from datetime import datetime

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from mutagen.flac import FLAC

from sidecut.errors import SidecutError
from sidecut.library import feedback, playlists, search, tracks
from sidecut.library.database import Library
from sidecut.library.edits import editing
from sidecut.library.playlists import Entry, Playlist
from sidecut.library.tracks import History
from sidecut.query.model import without
from sidecut.work import finding
from sidecut.work.recommend.recommender import Recommender
from tests.music import export, make_playlist, scan, shelve, song, stems

FIELDS = ("artist", "title", "genre", "year", "rating", "plays", "duration", "tag_tempo")
SONGS = {
    "Rap/a.mp3": ("Marl", "Low Sun", "Hip-Hop", 1994, 5, 12, 200, 92),
    "Rap/b.mp3": ("Marl", "High Tide", "Hip-Hop", 1998, 2, None, 260, 165),
    "Rap/c.flac": ("Fenn", "Run", "Rap", 2004, 4, 1, 300, 120),
    "Rock/d.mp3": ("No Tide", "Before 1999", "Rock", 1991, 4.5, 3, 100, 168),
    "Rock/e.mp3": ("Reed", "Old Pier", "Indie Rock; Christmas", 1983, None, None, 700, 160),
    "Calm/f.flac": ("Sedge", "Fog", "Mellow; Instrumental", 2015, None, None, 400, 70),
    "Calm/g.flac": ("Tarn", "Mist", "Mellow; Vocals", 1975, 3, 2, 150, None),
    "Calm/h.flac": ("Sedge", "Dew", None, 2015, None, None, 180, None),
}


def fill(library):
    shelve(library, {name: dict(zip(FIELDS, tags, strict=True)) for name, tags in SONGS.items()})
    make_playlist(library, "Keepers", [1, 5])
    tracks.count_play(library, 4)
    with library.writing() as db:
        db.execute("UPDATE tracks SET added = ? WHERE id IN (2, 6)", [time.time()])


@pytest.fixture(scope="module")
def find(tmp_path_factory):
    with Library(tmp_path_factory.mktemp("find") / "library.db") as library:
        fill(library)
        recommender = Recommender(library.path)
        yield lambda text: finding.find(library, text, recommender.rank)
        recommender.close()


@pytest.fixture
def recommender(library):
    fill(library)
    yield (made := Recommender(library.path))
    made.close()


def letters(track_ids):
    return "".join("abcdefghi"[track_id - 1] for track_id in track_ids)


@pytest.mark.parametrize(
    ("text", "songs"),
    [
        *{"artist:ar": "abg", 'artist:"no tide"': "d", "-genre:rock year:1990..1999": "ab"}.items(),
        *{
            "rating:4..": "acd",
            "rating:..2 plays:0": "befh",
            "bpm:160..170": "bde",
            "year:<1983": "g",
        }.items(),
        *{"length:5:00..": "cef", "format:flac ^term:mellow": "ch", "folder:rock": "de"}.items(),
        *{"playlist:keep": "ae", "added:-1w": "bf", f"last_played:{datetime.now().year}": "d"}.items(),
        *{
            "90s": "abd",
            "the late nineties": "b",
            "70's and 80's": "eg",
            "not from the 1990s": "cefgh",
        }.items(),
        *{"before 1991": "eg", "after the 90s": "cfh", "1983-1991": "de", "since 2004": "cfh"}.items(),
        *{"4+ stars": "acd", "five stars": "a", "at least 3 stars": "acdg", "unrated": "efh"}.items(),
        *{"never played": "befh", "played more than 3 times": "ad", "added this year": "bf"}.items(),
        *{"played today": "d", "rock not played in 2 weeks": "e", "added last year": ""}.items(),
        *{"over 165 bpm": "d", "around 90 BPM": "a", "under 3 minutes": "dg"}.items(),
        *{"rock without christmas": "d", "no hip hop or rock": "cfgh", "-marl 90s": "d"}.items(),
        *{"90s hip hop I rated highly": "a", "marl before 1995": "a", "rap": "abc"}.items(),
        *{"mellow no vocals": "fh", "No Tide": "d", "no ti": "d", "before 1999": "d", "low su": "a"}.items(),
        *{"songs by reed": "e", "xyzzy": "", "🎸": "", "year:soon": "", "artist:": "abcdefgh"}.items(),
    ],
)
def test_which_songs_a_text_asks_for(find, text, songs):
    assert "".join(sorted(letters(find(text).track_ids))) == songs


def test_a_mood_finds_songs_of_a_like_term_and_those_that_resemble_them(find):
    assert letters(find("chill").track_ids)[2:] == "h"
    assert letters(find("mellow instrumentals for working").track_ids)[0] == "f"


@pytest.mark.parametrize(("text", "songs"), [("marl -tide", "a"), ("rock -old", "d"), ("no tide", "d")])
def test_a_minus_excludes_a_word_of_a_name(find, text, songs):
    assert letters(find(text).track_ids) == songs


def test_a_song_is_found_by_its_label(find):
    assert letters(find("Low Sun · Marl").track_ids) == "a"


@pytest.mark.parametrize("verb", ["played", "added"])
def test_a_time_without_plays_or_additions_is_shown_in_plain_words(find, verb):
    ((label, _),) = find(f"not {verb} in 6 months").query.parts
    assert label.startswith(f"not {verb} since 20")


def test_new_asks_for_the_last_years(find):
    assert find("new mellow").track_ids[0] == 6  # of 2015, not of 1975


def test_holiday_songs_are_ranked_only_when_asked_for(library, recommender):
    shelve(
        library,
        {"x.mp3": {"title": "Jingle Bells", "artist": "Tarn", "genre": "Mellow; Christmas"}},
        root="/more",
    )
    assert 9 not in finding.find(library, "calm", recommender.rank).track_ids
    assert 9 in finding.find(library, "calm christmas", recommender.rank).track_ids


def test_a_song_is_ranked_once_by_a_copy_that_meets_the_conditions(library, recommender):
    shelve(library, {"f.mp3": dict(zip(FIELDS, SONGS["Calm/f.flac"], strict=True))}, root="/more")
    assert len({6, 9}.intersection(finding.find(library, "calm", recommender.rank).track_ids)) == 1
    assert 9 in finding.find(library, "calm format:mp3", recommender.rank).track_ids


def test_a_total_length_is_filled_within_the_conditions(find):
    found = find("a 15-minute run at 160-170 BPM")
    assert [label for label, _ in found.query.parts] == ["15 min in all", "“run”", "160–170 BPM"]
    assert sorted(letters(found.track_ids)) in (["d", "e"], ["b", "d"])


@pytest.mark.parametrize(
    ("text", "minutes"), [("half an hour", 30), ("2 hours", 120), ("an hour and a half", 90), ("1h15", 75)]
)
def test_ways_to_say_a_total(find, text, minutes):
    assert (find(text).query.total.seconds, find(text).query.words) == (60 * minutes, ())


def test_each_part_can_be_taken_out_of_the_text(find):
    text = "90s hip hop rating:4.."
    assert [without(text, spans) for _, spans in find(text).query.parts] == [
        "hip hop rating:4..",
        "90s rating:4..",
        "90s hip hop",
    ]


PIECES = [
    "no",
    "-",
    ":",
    '"',
    "..",
    "year:",
    "added:",
    "term:",
    "9999",
    "0",
    "90s",
    "stars",
    "bpm",
    "in",
    " ",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=8).map("".join))
@example("added:0000 added in 2020-13-45 year:1e999 length:.. \ud800 0 minutes folder:% term:* İ no \0")
def test_any_text_is_a_query(find, text):
    assert set(find(text).track_ids) <= set(range(1, 9))


def test_a_smart_playlist_follows_the_library_and_sorts_nothing(library, recommender, tmp_path):
    with editing(library, "Save") as edit:
        smart = playlists.create_like(edit, Playlist(0, "Smart", rule="hip hop rated highly"))
    recommender.refresh_smart_playlists()
    assert sorted(stems(library, "Smart")) == ["a", "c"]
    with editing(library, "Rate") as edit:
        feedback.rate(edit, [2], 4)
        feedback.rate(edit, [3], 0)
    recommender.refresh_smart_playlists()
    assert [len(sheet.songs) for sheet in export(library, tmp_path / "out")] == [2, 2]
    assert (sorted(stems(library, "Smart")), search.unsorted_count(library)) == (["a", "b"], 6)
    assert smart.id not in recommender.best_playlists(9).playlist_ids
    with pytest.raises(SidecutError, match="follows its rule"), editing(library, "Add") as edit:
        playlists.insert(edit, smart.id, [Entry(8)])
    with editing(library, "Freeze") as edit:
        playlists.set_words(edit, smart, "")
    assert (sorted(stems(library, "Smart")), search.unsorted_count(library)) == (["a", "b"], 5)


def test_a_name_gives_the_first_suggestions_and_conditions_bind_all(library, recommender):
    def suggested():
        return letters(each.track_id for each in recommender.suggest(playlist.id, 9).songs)

    assert recommender.suggest(make_playlist(library, "New playlist", []).id, 9).songs == []
    playlist = make_playlist(library, "Rap", [])
    assert sorted(suggested()) == list("abc")
    with editing(library, "Conditions") as edit:
        playlists.insert(edit, playlist.id, [Entry(1)])
        playlists.set_words(edit, playlist, "before 2000")
    assert (suggested()[0], set(suggested()) & set("acfh")) == ("b", set())
    best = recommender.best_playlists(9)
    assert not best.chances[best.track_ids == 3][best.playlist_ids[best.track_ids == 3] == playlist.id].any()


def test_the_users_rating_outlives_rescans_and_imports_and_can_be_undone(library, tmp_path):
    path = song(tmp_path / "m/a.flac")
    scan(library, path.parent)
    with editing(library, "Rate") as rating:
        feedback.rate(rating, [1], 2.5)
    tags = FLAC(path)
    tags["rating"] = "5"
    tags.save()
    scan(library)
    with editing(library, "Import") as edit:
        feedback.merge_histories(edit, {1: History(rating=1)})
    assert tracks.every(library)[0].rating == 2.5
    rating.undo()
    assert tracks.every(library)[0].rating is None
