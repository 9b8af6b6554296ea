"""Sole namesakes and joint credits, from the files' tags to the songs' terms."""

from dataclasses import replace

import pytest

from sidecut.library import lookup_cache, settings, terms
from sidecut.library.edits import editing
from sidecut.library.files import Tags
from sidecut.library.lookup_cache import LookupType
from sidecut.work.lookup.artists import about, apply_stored
from sidecut.work.lookup.fetching import fetch
from tests.online.catalogue import KEY, Band, Catalogue
from tests.online.shelves import shelve, track
from tests.online.standin import Reply, stand_in

LOW = Band("Low", {"slowcore": 9}, ("Trust", "Things We Lost in the Fire", "Canada"), "Low (band)")
TOOL = Band("Tool", {"metal": 20}, ("Undertow",), "Tool (band)")
PROLIFIC = replace(LOW, albums=tuple(f"Night {number}" for number in range(250)))


@pytest.fixture
def services():
    articles = {"Low (band)": "From Duluth.", "Tool (band)": "From Los Angeles."}
    with stand_in(Catalogue([LOW, TOOL], articles)) as services:
        yield services
    assert not services.breaches


def album(title, artist="Low", **tags):
    return [Tags(title=f"Song {number}", artist=artist, album=title, **tags) for number in range(3)]


def fetched(library, track_id):
    found = terms.found(library).get(track_id)
    return [term for listed in found.by_source.values() for term in listed] if found else []


def pick(library, name, artist_id):
    with editing(library, "Pick") as edit:
        terms.pick_namesake(edit, name, artist_id)
    apply_stored(library)


RIGHT = {
    "no album tags": (LOW, [Tags(artist="Low")]),
    "one album of two is listed": (LOW, album("Trust (Deluxe Edition)") + album("Rarities")),
    "another spelling": (LOW, album("Things We Lost In A Fire")),
    "a subtitle": (LOW, album("Things We Lost in the Fire: Anniversary Edition")),
    "a tagged compilation": (LOW, album("Winter Songs", album_artist="Various Artists")),
    "an untagged compilation": (LOW, [*album("Winter Songs"), Tags(artist="Me", album="Winter Songs")]),
    "a best-of": (LOW, album("Slow Burn: The Best Of")),
    "singles": (LOW, [Tags(title=t, artist="Low", album=t, album_artist="Low") for t in ("Ice", "Snow")]),
    "a guest": (LOW, album("Mine", "Me feat. Low")),
    "a coarse genre": (LOW, album("Rarities", genre="Alternative")),
    "a related genre": (LOW, [Tags(artist="Low", genre="Pop")]),
    "a wrong genre on a listed album": (LOW, album("Trust", genre="Reggae")),
    "a wrong genre on a listed single": (LOW, [Tags(title="Canada", artist="Low", genre="Reggae")]),
    "a long list that may be cut off": (PROLIFIC, album("Rarities")),
    "no list": (replace(LOW, albums=()), album("Rarities")),
    "no tags": (replace(LOW, tags={}), [Tags(artist="Low", genre="Reggae")]),
    "titles in another script": (replace(LOW, albums=("初恋",)), album("Hatsukoi")),
    "an id in another file": (LOW, [*album("Mine", genre="Reggae"), Tags(artist="Low", artist_ids=LOW.id)]),
}
WRONG = {
    "another genre": [Tags(artist="Low", genre="Techno")],
    "another genre on a compilation": album("Club Night", genre="Techno", album_artist="Various Artists"),
    "an unlisted album": album("Basement Days"),
    "one song of an unlisted album": album("Basement Days", album_artist="Low")[:1],
    "two unlisted albums of a like genre": album("Basement Days", genre="Rock")
    + album("Attic", genre="Rock"),
}


@pytest.mark.parametrize(("band", "songs"), RIGHT.values(), ids=RIGHT)
def test_a_sole_namesake_is_attached_in_ordinary_libraries(library, services, band, songs):
    services.catalogue.bands = [band]
    first, *_ = shelve(library, *songs)
    fetch(library)
    assert about(library, track(library, first))[-1].artist_id == band.id
    assert fetched(library, first) == list(band.tags)
    assert fetch(library)["requests"] == 0


@pytest.mark.parametrize("songs", WRONG.values(), ids=WRONG)
def test_a_contradicted_namesake_is_only_offered(library, services, songs):
    settings.save(library, replace(services.settings, lastfm_key=KEY))
    services.catalogue.listeners_tags["Low"] = {"sad": 100}
    first, *_ = shelve(library, *songs)
    assert fetch(library)["undecided"] == 1
    (entry,) = about(library, track(library, first))
    assert (entry.artist_id, entry.summary, fetched(library, first)) == ("", "", [])
    pick(library, entry.name, entry.namesakes[0].id)
    assert fetched(library, first) == ["slowcore"]
    assert fetch(library)["undecided"] == 0
    assert fetched(library, first) == ["slowcore", "sad"]


def test_an_id_in_another_file_outranks_a_sole_namesake(library, services):
    services.catalogue.bands.append(ours := Band("L.O.W.", {"techno": 1}))
    bare, _ = shelve(library, Tags(artist="Low"), Tags(artist="Low", artist_ids=ours.id))
    fetch(library)
    assert fetched(library, bare) == ["techno"]


def test_an_album_past_the_first_page_counts_without_listenbrainz(library, services):
    services.sabotage = lambda request: Reply(401) if request.service == "listenbrainz" else None
    services.catalogue.bands = [replace(PROLIFIC, albums=(*PROLIFIC.albums, "Trust"))]
    first, *_ = shelve(library, *album("Trust", genre="Reggae"))
    fetch(library)
    assert fetched(library, first) == ["slowcore"]


def test_unchecked_matches_keep_their_terms_until_the_albums_arrive(library, services):
    wrong, *_, right = shelve(library, *album("Basement Days"), *album("Undertow", "Tool"))
    for band in LOW, TOOL:  # under the strings that existing libraries hold
        lookup_cache.store(library, "namesakes", {band.name.lower(): [[band.id, band.name, "", band.tags]]})
        lookup_cache.store(library, "verdict", {band.name.lower(): band.id})
    apply_stored(library)
    services.sabotage = lambda request: Reply(500) if "release" in str(request) else None
    assert fetch(library)["failed"] == 2
    assert (fetched(library, wrong), fetched(library, right)) == (["slowcore"], ["metal"])
    services.sabotage = lambda request: None
    fetch(library)
    assert (fetched(library, wrong), fetched(library, right)) == ([], ["metal"])
    assert track(library, wrong).popularity is None
    assert about(library, track(library, wrong))[0].summary == ""


def test_a_new_match_waits_for_its_albums_and_follows_new_evidence(library, services):
    services.sabotage = lambda request: Reply(403) if "release" in str(request) else None
    first, *_ = shelve(library, *album("Rarities"))
    fetch(library)
    assert fetched(library, first) == []
    services.sabotage = lambda request: None
    fetch(library)
    shelve(library, *album("Trust"))
    apply_stored(library)
    assert fetched(library, first) == ["slowcore"]


@pytest.mark.parametrize("separator", [" & ", " and ", ", ", " with ", " x ", "/"])
def test_an_unknown_joint_credit_gets_its_parts_terms(library, separator):
    (id_,) = shelve(library, Tags(artist=f"Low{separator}Tool"))
    counts = fetch(library)
    assert (counts["artists"], counts["identified"]) == (2, 2)
    assert (fetched(library, id_), track(library, id_).popularity) == (["slowcore", "metal"], 9)
    summaries = [(each.name, each.summary) for each in about(library, track(library, id_))]
    assert summaries == [("Low", "From Duluth."), ("Tool", "From Los Angeles.")]
    revisions = library.revisions()
    apply_stored(library)
    assert (fetch(library)["requests"], library.revisions()) == (0, revisions)


@pytest.mark.parametrize("ids", ["", f"{LOW.id} {TOOL.id}"])
def test_each_part_can_be_picked(library, services, ids):
    (id_,) = shelve(library, Tags(artist="Low & Tool", artist_ids=ids))
    fetch(library)
    assert [each.artist_id for each in about(library, track(library, id_))] == [LOW.id, TOOL.id]
    pick(library, "Low", "")
    assert fetched(library, id_) == ["metal"]


def test_a_part_is_matched_by_the_artists_own_albums(library, services):
    services.catalogue.bands.append(Band("Low", {"techno": 1}, ("Club Night",), description="DJ"))
    joint, *_ = shelve(library, Tags(artist="Me & Low"), *album("Trust"))
    fetch(library)
    assert fetched(library, joint) == ["slowcore"]
    assert len(about(library, track(library, joint))[1].namesakes) == 2


@pytest.mark.parametrize("credit", ["Simon & Garfunkel", "Simon and Garfunkel", "Simon & Garfunkel with Me"])
def test_a_known_duo_stays_whole(library, services, credit):
    services.catalogue.bands += [Band("Simon & Garfunkel", {"folk": 5}), Band("Simon", {"techno": 1})]
    (id_,) = shelve(library, Tags(artist=credit))
    fetch(library)
    assert fetched(library, id_) == ["folk"]


@pytest.mark.parametrize(
    ("rest", "expected"), [("His Orchestra", ["slowcore"]), ("The Band", ["slowcore"]), ("Sons", [])]
)
def test_accompanists_are_never_looked_up(library, services, rest, expected):
    services.catalogue.bands.append(Band(rest, {"polka": 1}))
    (id_,) = shelve(library, Tags(artist=f"Low & {rest}"))
    fetch(library)
    assert fetched(library, id_) == expected
    assert f'"{rest}"' not in str(services.requests)


def test_a_credit_whose_search_failed_is_not_split(library, services):
    services.sabotage = lambda request: Reply(500) if "Low and" in request.query.get("query", "") else None
    joint, *_ = shelve(library, Tags(artist="Low & Tool"), Tags(artist="Low"), Tags(artist="Tool"))
    assert fetch(library)["failed"] == 1
    assert (fetched(library, joint), lookup_cache.count(library, LookupType.NAMESAKES)) == ([], 2)
