import subprocess
import sys

import pytest

from sidecut.library import terms
from sidecut.library.edits import editing
from sidecut.library.files import Tags
from sidecut.work.lookup.artists import About, Namesake, about, apply_stored
from sidecut.work.lookup.fetching import fetch
from tests.online.catalogue import Band, Catalogue
from tests.online.shelves import shelve, track
from tests.online.standin import Reply, stand_in

GRUNGE = Band("Nirvana", {"grunge": 40, "rock": 9}, ("Nevermind", "Nirvana"), "Nirvana (band)", "US band")
SIXTIES = Band("Nirvana", {"psychedelic": 3, "rock": 1}, ("All of Us",), "Nirvana (British band)", "UK band")
ARTICLES = {"Nirvana (band)": "From Aberdeen.\nMore.", "Nirvana (British band)": "From <b>London</b>\ud800."}


@pytest.fixture
def services():
    with stand_in(Catalogue([GRUNGE, SIXTIES], ARTICLES)) as services:
        yield services


def pick(library, artist_id):
    with editing(library, "Pick") as edit:
        terms.pick_namesake(edit, "NIRVANA", artist_id)
    apply_stored(library)


@pytest.mark.parametrize(
    ("clues", "band"),
    [
        ({"artist_ids": SIXTIES.id, "album": "Nevermind"}, SIXTIES),
        ({"album": "All Of Us (Remastered)", "genre": "Grunge"}, SIXTIES),
        ({"album": "A Bootleg", "genre": "Grunge"}, GRUNGE),
        ({"album": "Nirvana", "genre": "Rock"}, None),
        ({}, None),
    ],
)
def test_ids_then_albums_then_genres_decide(library, clues, band):
    _, bare = shelve(library, Tags(artist="Nirvana", **clues), Tags(artist="Nirvana"))
    assert fetch(library)["undecided"] == (band is None)
    assert about(library, track(library, bare))[0].artist_id == (band.id if band else "")
    assert track(library, bare).terms == (list(band.tags) if band else [])


def test_two_namesakes_in_one_library_keep_their_own_ids(library):
    ids = shelve(library, *(Tags(artist="Nirvana", artist_ids=band.id) for band in (GRUNGE, SIXTIES)))
    fetch(library)
    assert [track(library, id_).terms[0] for id_ in ids] == ["grunge", "psychedelic"]


def test_nothing_is_decided_while_albums_could_not_be_fetched(library, services):
    services.sabotage = lambda request: Reply(403) if "release" in str(request) else None
    (id_,) = shelve(library, Tags(artist="Nirvana", album="All of Us", genre="Grunge"))
    fetch(library)
    assert track(library, id_).terms == ["grunge"]


def test_a_pick_outranks_everything_and_needs_no_network(library, services):
    (id_,) = shelve(library, Tags(artist="Nirvana", album="Nevermind"))
    fetch(library)
    asked = len(services.requests)
    pick(library, SIXTIES.id)
    assert track(library, id_).terms == ["psychedelic", "rock"]
    assert about(library, track(library, id_))[0].summary == ""
    assert len(services.requests) == asked
    fetch(library)
    assert about(library, track(library, id_))[0].summary == "From <b>London</b> ."
    (tagged,) = shelve(library, Tags(artist="Nirvana", artist_ids=GRUNGE.id))
    pick(library, "")
    assert fetch(library)["undecided"] == 0
    assert [(track(library, each).terms, track(library, each).popularity) for each in (id_, tagged)] == [
        ([], None)
    ] * 2


def test_a_removed_term_stays_removed(library):
    (id_,) = shelve(library, Tags(artist="Nirvana", album="Nevermind"))
    with editing(library, "Remove") as edit:
        terms.correct(edit, id_, "rock", keep=False)
    fetch(library)
    assert track(library, id_).terms == ["grunge"]


def test_about_has_one_entry_an_artist(library):
    (id_,) = shelve(library, Tags(artist="Nirvana feat. Me", album="Nevermind"))
    fetch(library)
    nirvana, guest = about(library, track(library, id_))
    assert nirvana[:3] == ("Nirvana", "From Aberdeen.", "https://en.wikipedia.org/wiki/Nirvana_%28band%29")
    assert "CC BY-SA" in nirvana.credit
    assert set(nirvana.namesakes) == {
        Namesake(band.id, "Nirvana", band.description) for band in (GRUNGE, SIXTIES)
    }
    assert guest == About("Me", "", "", "", "", [])


def test_a_scan_gets_stored_terms_and_an_unchanged_library_is_not_written(library):
    shelve(library, Tags(artist="Nirvana", album="Nevermind"))
    fetch(library)
    (new,) = shelve(library, Tags(artist="Nirvana"))
    apply_stored(library)
    assert track(library, new).terms == ["grunge", "rock"]
    revisions = library.revisions()
    apply_stored(library)
    assert library.revisions() == revisions


def test_the_window_can_import_it_without_the_heavy_libraries():
    code = "import sys, sidecut.work.lookup.artists, sidecut.work.ingest.word_vectors, sidecut.online.contact"
    code += "; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert loaded & {"httpx", "gensim", "sidecut"} == {"sidecut"}
