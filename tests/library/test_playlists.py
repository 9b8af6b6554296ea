import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidecut.errors import SidecutError
from sidecut.library import feedback, playlists, search, terms
from sidecut.library.edits import editing
from sidecut.library.playlists import Entry, Reference
from tests.music import make_playlist, shelve, stems


@pytest.fixture
def ids(library):
    return shelve(library, {f"{letter}.mp3": {"genre": "Rock"} for letter in "abcde"})


def test_a_song_is_doubled_only_when_asked(library, ids):
    playlist = make_playlist(library, "P", ids[:2])
    with editing(library, "Add") as edit:
        assert playlists.insert(edit, playlist.id, [Entry(ids[1]), Entry(ids[2]), Entry(ids[2])], at=0) == 1
        playlists.insert(edit, playlist.id, [Entry(ids[0])], doubles=True)
    assert stems(library, "P") == list("caba")


def test_moving_gathers_songs_before_the_target(library, ids):
    playlist = make_playlist(library, "P", ids)
    with editing(library, "Move") as edit:
        playlists.move(edit, playlist.id, [0, 4], to=3)
    assert stems(library, "P") == list("bcaed")


def test_a_deleted_playlist_comes_back_whole(library, ids):
    playlist = make_playlist(library, "P", ids[:3])
    with editing(library, "Dismiss") as edit:
        feedback.dismiss(edit, playlist.id, [ids[4]])
    with editing(library, "Delete") as edit:
        playlists.delete(edit, playlist.id)
    edit.undo()
    assert (stems(library, "P"), feedback.dismissed(library)) == (list("abc"), {playlist.id: [ids[4]]})
    edit.redo()
    assert playlists.every(library) == []


def test_undo_never_overwrites_a_change_made_elsewhere(library, ids):
    playlist = make_playlist(library, "P", [])
    with editing(library, "Add") as first:
        playlists.insert(first, playlist.id, [Entry(ids[0])])
    with editing(library, "Add") as elsewhere:
        playlists.insert(elsewhere, playlist.id, [Entry(ids[1])])
    with pytest.raises(SidecutError, match="changed since"):
        first.undo()
    assert stems(library, "P") == list("ab")


def test_names_are_distinct_and_on_one_line(library):
    assert [make_playlist(library, name, []).name for name in ("A\nB", "A B")] == ["A B", "A B (2)"]
    with pytest.raises(SidecutError, match="needs a name"):
        make_playlist(library, " ", [])


def test_a_term_edit_outranks_look_ups_reaches_search_and_can_be_undone(library, ids):
    with editing(library, "Terms") as edit:
        terms.correct(edit, ids[0], "Rock", keep=False)
        terms.correct(edit, ids[0], "Road-Trip", keep=True)
    terms.store_found(library, {ids[0]: terms.Found({"MusicBrainz": ["rock", "blues"]})})
    assert terms.with_sources(library, ids[:1]) == {ids[0]: {"blues": "MusicBrainz", "road trip": "you"}}
    assert search.matching(library, "trip").tolist() == ids[:1]
    edit.undo()
    assert (len(search.matching(library, "trip")), len(search.matching(library, "rock"))) == (0, 5)


@given(st.lists(st.integers(0, 9)), st.sets(st.integers(1, 9)))
def test_dividing_loses_and_doubles_nothing_and_keeps_the_order(songs, second):
    content = [Entry(song or None, Reference(str(place))) for place, song in enumerate(songs)]
    sides = playlists.divide(content, second)
    assert sorted(sides[0] + sides[1], key=content.index) == content
    assert all(side == sorted(side, key=content.index) for side in sides)
    assert set(playlists.track_ids(sides[1])) == second & set(songs)
