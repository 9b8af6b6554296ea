import json
import os
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from pathlib import Path

import httpx
import pytest

from sidecut.errors import SidecutError
from sidecut.online import client, musicbrainz
from sidecut.online.client import RejectedError, Session, UnavailableError
from sidecut.online.contact import contact_address
from sidecut.online.lastfm import LastFm
from sidecut.online.listenbrainz import ListenBrainz
from sidecut.online.musicbrainz import MusicBrainz
from sidecut.online.wikidata import Wikidata
from sidecut.online.wikipedia import Wikipedia
from tests.online.catalogue import DISAMBIGUATION, KEY, Band
from tests.online.standin import ERROR_PAGE, MAXLAG, STALL, Reply, busy, stand_in

LOW = Band("Low", {"slowcore": 9, "indie": 3, "polka": -2}, page="Low (band)")


@pytest.fixture
def services():
    with stand_in() as services:
        services.catalogue.bands.append(LOW)
        yield services
    assert not services.breaches


@pytest.fixture
def connect(services):
    with Session(contact="Zoë\n<zoe@example.org>", progress=lambda: None) as session:
        yield lambda kind, **options: kind(
            session, getattr(services.settings, f"{kind.__name__.lower()}_url"), **options
        )


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("Zoë <zoe+music@example.org>", "zoe+music@example.org"),
        ("mailto:zoe@example.org", "zoe@example.org"),
        ("see https://example.org/~zoë.", "https://example.org/~zoë"),
        ("www.example.org", "https://www.example.org"),
        *((text, "") for text in ("", "Zoë", "zoe@home", "@zoe", "z.smith", "https://", "http://localhost")),
        ("https://zoe:secret@example.org", ""),
    ],
)
def test_only_an_address_is_a_contact(text, address):
    assert contact_address(text) == address


@pytest.mark.parametrize(
    ("contact", "per_minute"),
    [("", 10), ("Zoë", 10), ("zoe@example.org", 200), ("https://example.org/zoë", 200)],
)
def test_wikipedia_and_wikidata_share_the_rate_limit_of_the_tier(services, contact, per_minute):
    for _ in range(2):  # the second run begins as the first one ends
        with Session(contact=contact, progress=lambda: None) as session:
            wikipedia = Wikipedia(session, services.settings.wikipedia_url)
            wikidata = Wikidata(session, services.settings.wikidata_url)
            for _ in range(6):
                wikipedia.articles(["Low"])
                wikidata.pages(["Q1"])
    assert 0.8 * per_minute < len(services.requests) / services.clock.now * 60 <= per_minute


def test_retry_after_from_wikipedia_holds_for_wikidata_too(services, connect):
    services.next_replies["wikipedia"].append(busy(429, 3600))
    for look_up in connect(Wikipedia).articles, connect(Wikidata).pages:
        with pytest.raises(UnavailableError, match="left alone"):
            look_up(["Q1"])
    assert len(services.requests) == 1


@pytest.mark.parametrize("name", ["+44", "Florence + the Machine", "100% Pure", "%20", "Björk & Me"])
def test_lastfm_gets_names_and_titles_as_they_are_spelled(services, connect, name):
    services.catalogue.listeners_tags = {name: {"pop": 100}, (name, name): {"sad": 100}}
    service = connect(LastFm, key=KEY)
    assert (service.artist_tags(name), service.song_tags(name, name)) == ({"pop": 100}, {"sad": 100})


def test_a_search_finds_every_spelling_of_and(services, connect):
    bands = ["Simon & Garfunkel", "Florence + the Machine", "Belle and Sebastian"]
    services.catalogue.bands += map(Band, bands)
    wanted = ["Simon and Garfunkel", "Florence And The Machine", "Belle & Sebastian"]
    assert [artist.name for (artist,) in connect(MusicBrainz).namesakes(wanted).values()] == bands


def test_a_long_album_list_is_read_page_by_page(services, connect):
    services.catalogue.bands.append(band := Band("Prolific", albums=[f"Album {n}" for n in range(230)]))
    assert connect(MusicBrainz).albums(band.id) == band.albums
    assert len(services.requests) == 3


def test_an_oversized_response_rejects_only_its_batch(services, connect, monkeypatch):
    monkeypatch.setattr(client, "_MAX_RESPONSE_BYTES", 1000)
    services.catalogue.bands.append(band := Band("Prolific", albums=["Album"] * 100))
    service = connect(ListenBrainz)
    with pytest.raises(RejectedError):
        service.albums([band.id, LOW.id])
    assert service.albums([LOW.id]) == {LOW.id: []}


def test_an_unusable_proxy_or_address_is_one_line(monkeypatch):
    with Session(contact="", progress=lambda: None) as session, pytest.raises(SidecutError, match="address"):
        MusicBrainz(session, "http://127.0.0.1:port/").albums(LOW.id)
    monkeypatch.setenv("all_proxy", "gopher://127.0.0.1")
    with pytest.raises(SidecutError, match="proxy"):
        Session(contact="", progress=lambda: None)


def test_odd_names_reach_the_service_as_names(services, connect):
    odd = [
        "AC/DC",
        "!!!",
        "Sunn O)))",
        "a|b",
        '"Weird Al" Yankovic',
        "back\\",
        "X OR Y",
        "+44",
        "坂本龍一",
        "?",
    ]
    services.catalogue.bands += map(Band, odd)
    found = connect(MusicBrainz).namesakes(odd)
    assert {name: [artist.name for artist in artists] for name, artists in found.items()} == {
        n: [n] for n in odd
    }
    assert len(services.requests) == 1


def test_a_search_keeps_the_name_and_its_aliases_but_not_longer_names(services, connect):
    services.catalogue.bands += [Band("Low Roar"), Band("Ye", aliases=("Kanye West",)), Band("The Beatles")]
    found = connect(MusicBrainz).namesakes(["low", "Kanye West", "Beatles", "Nobody"])
    assert [[artist.name for artist in artists] for artists in found.values()] == [
        ["Low"],
        ["Ye"],
        ["The Beatles"],
        [],
    ]
    assert list(found["low"][0].tags.items()) == [("slowcore", 9), ("indie", 3)]


def test_a_common_word_does_not_crowd_others_off_the_page(services, connect):
    for word, count in ("Love", 110), ("Air", 150):
        services.catalogue.bands += [Band(word), *(Band(f"{word} {n}") for n in range(count))]
    found = connect(MusicBrainz).namesakes(["Love", "Low", "Air"])
    assert {name: len(artists) for name, artists in found.items()} == {"Love": 1, "Low": 1, "Air": 1}


@pytest.mark.parametrize(
    "reply", [busy(429, 30), busy(503, 7), Reply(503), ERROR_PAGE, Reply(200), Reply(200, {})]
)
def test_a_passing_failure_is_waited_out(services, connect, reply):
    services.next_replies["musicbrainz"] += [reply, reply]
    assert connect(MusicBrainz).namesakes(["Low"])["Low"][0].id == LOW.id
    assert len(services.requests) == 3


def test_retry_after_may_be_a_date(services, connect):
    later = format_datetime(datetime.now(UTC) + timedelta(seconds=90), usegmt=True)
    services.next_replies["musicbrainz"].append(Reply(429, b"", (("retry-after", later),)))
    connect(MusicBrainz).namesakes(["Low"])
    assert 60 < services.requests[1].at < 92


@pytest.mark.parametrize(
    "reply", [busy(429, 3600), Reply(503), ERROR_PAGE, Reply(401), Reply(404, b"<html>")]
)
def test_a_service_that_keeps_failing_is_left_alone(services, connect, reply):
    services.sabotage = lambda request: reply
    service = connect(MusicBrainz)
    with pytest.raises(UnavailableError, match="MusicBrainz"):
        service.look_up(LOW.id)
    asked = len(services.requests)
    with pytest.raises(UnavailableError):
        service.look_up(LOW.id)
    assert len(services.requests) == asked <= 6


def test_a_stall_is_cut_short_and_tried_again(services, monkeypatch):
    monkeypatch.setattr(client, "_TIMEOUT", httpx.Timeout(5, read=0.5))
    with Session(contact="", progress=lambda: None) as session:
        service = MusicBrainz(session, services.settings.musicbrainz_url)
        service.look_up(LOW.id)
        services.next_replies["musicbrainz"].append(STALL)
        assert service.look_up(LOW.id)[1] == LOW.entity


def test_a_merged_artist_is_followed_and_an_unknown_one_is_not_found(services, connect):
    old, unknown = Band("Old").id, Band("Unknown").id
    moved = Reply(301, b"", (("Location", f"/musicbrainz/artist/{LOW.id}?fmt=json"),))
    services.sabotage = lambda request: moved if request.path.endswith(old) else None
    found = connect(MusicBrainz).artists([old, unknown])
    assert (found[old].name, found[unknown]) == ("Low", None)


def test_listenbrainz_is_asked_no_more_than_its_headers_allow(services, connect):
    spent = (("X-RateLimit-Remaining", 0), ("X-RateLimit-Reset-In", 8))
    services.next_replies["listenbrainz"].append(Reply(200, [], spent))
    service = connect(ListenBrainz)
    assert service.artists([LOW.id]) == {}
    assert service.entities([LOW.id]) == {LOW.id: LOW.entity}
    assert services.requests[1].at - services.requests[0].at >= 8


def test_wikipedia_follows_continuation_and_redirects(services, connect):
    catalogue = services.catalogue
    catalogue.articles = {f"Page {n}": f"Text {n}" for n in range(25)} | {"Mercury": DISAMBIGUATION, "A": "A"}
    catalogue.redirects = {"Elsewhere": "Page 3"}
    catalogue.extracts_an_answer = 4
    services.next_replies["wikipedia"].append(MAXLAG)
    titles = ["elsewhere", "Mercury", "Missing", "A|b", "#1", *(f"Page {n}" for n in range(25))]
    texts = [article and article.text for article in connect(Wikipedia).articles(titles).values()]
    assert texts == ["Text 3", None, None, None, None, *(f"Text {n}" for n in range(25))]


def test_terms_and_songs_find_only_articles_on_them(services, connect):
    services.catalogue.articles = {
        "House": "A house is a building.",
        "House music": "House is a genre.",
        "Dub": "Dub is a style of music.",
        "Summer": "Summer is a season.",
        "Words": "Words are units of language.",
        "Words (song)": "Words is a song by the Bee Gees.",
        "Words (Low song)": "Words is a song by Low.",
    }
    wikipedia = connect(Wikipedia)
    term_articles = wikipedia.term_articles(["house", "dub", "summer"]).values()
    assert [article and article.title for article in term_articles] == ["House music", "Dub", None]
    song_articles = wikipedia.song_articles([("Low", "Words"), ("Low", "Summer")])
    assert [article and article.title for article in song_articles] == ["Words (Low song)", None]


def test_wikidata_has_no_page_for_a_deleted_entity(services, connect):
    services.catalogue.articles[LOW.page] = "Low was a band."
    assert connect(Wikidata).pages([LOW.entity, "Q1"]) == {LOW.entity: "Low (band)", "Q1": None}


def test_lastfm_errors(services, connect):
    services.catalogue.listeners_tags["Low"] = {"sad": 100, "my tag": 1}
    services.next_replies["lastfm"] += [Reply(200, {"error": 29}), Reply(500, {"error": 16})]
    service = connect(LastFm, key=KEY)
    assert service.artist_tags("Low") == {"sad": 100}
    assert service.artist_tags("Nobody") == {}
    services.next_replies["lastfm"].append(Reply(400, {"error": 3}))
    with pytest.raises(RejectedError):
        service.artist_tags("Low")


def test_answers_recorded_from_musicbrainz():
    if "SIDECUT_TEST_DATA" not in os.environ:
        pytest.skip("the recorded answers are not part of the project; SIDECUT_TEST_DATA names their folder")
    folder = Path(os.environ["SIDECUT_TEST_DATA"]) / "musicbrainz"
    recorded = {file.stem: json.loads(file.read_bytes()) for file in folder.glob("*.json")}
    total, hits = musicbrainz.parse_search(recorded["artist-search"])
    (dylan,) = [artist for artist, keys in hits if "bob dylan" in keys]
    assert (total, len(hits), dylan.tags["rock"]) == (4856, 10, 8)
    assert dylan.description.startswith("Person, United States, 1941")
    artist, entity = musicbrainz.parse_look_up(recorded["artist-get"])
    assert (artist.id, entity) == (dylan.id, "Q392")
    assert "folk rock" in artist.tags
    assert musicbrainz.parse_albums(recorded["releasegroup-search"])[0] == "The Minnesota Tapes"
