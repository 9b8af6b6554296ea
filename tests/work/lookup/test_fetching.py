import logging
import time
from dataclasses import replace
from types import SimpleNamespace

import httpx
import pytest

from sidecut.errors import SidecutError
from sidecut.library import lookup_cache, settings, terms, tracks
from sidecut.library.files import Tags
from sidecut.library.lookup_cache import LookupType
from sidecut.online import client
from sidecut.work.lookup.artists import about
from sidecut.work.lookup.fetching import fetch
from tests.online.catalogue import KEY, Band, Catalogue
from tests.online.shelves import shelve, track
from tests.online.standin import ERROR_PAGE, STALL, Reply, no_network, stand_in

LOW = Band("Low", {"slowcore": 9, "Indie-Rock": 3, "seen live": 1}, page="Low (band)")
TOOL = Band("Tool", {"metal": 20}, page="Tool (band)")
ARTICLES = {
    "Low (band)": "Low was a band from Duluth.\nThey played slowly.",
    "Tool (band)": "Tool is a band.",
    "Tool": "A tool is an object.",
    "Words (Low song)": "Words is a song by Low.",
}


class StoppedError(Exception):
    pass


@pytest.fixture
def services():
    with stand_in(Catalogue([LOW, TOOL], dict(ARTICLES))) as services:
        yield services
    assert not services.breaches


def crowd(services, count):
    bands = [Band(f"Band {number}", {f"style {number}": 1}) for number in range(count)]
    services.catalogue.bands += bands
    return [Tags(artist=band.name) for band in bands]


def test_tracks_get_terms_popularity_and_the_right_article(library):
    low, tool, nobody = shelve(
        library, Tags(artist="LOW", genre="Rock"), Tags(artist="Tool"), Tags(artist="Me")
    )
    counts = fetch(library)
    sources = {"rock": "the file", "slowcore": "MusicBrainz", "indie rock": "MusicBrainz"}
    assert terms.with_sources(library, [low])[low] == sources
    assert [track(library, id_).popularity for id_ in (low, tool, nobody)] == [13, 20, None]
    assert about(library, track(library, tool))[0].summary == "Tool is a band."
    assert (counts["artists"], counts["identified"], counts["failed"]) == (3, 2, 0)


def test_a_second_run_asks_nothing_and_still_serves_new_tracks(library):
    shelve(library, Tags(artist="Low", genre="Rock"), Tags(artist="Me"))
    fetch(library)
    revisions = library.revisions()
    assert fetch(library)["requests"] == 0
    assert library.revisions() == revisions
    (new,) = shelve(library, Tags(artist="Me feat. Low"))
    assert fetch(library)["requests"] == 0
    assert "slowcore" in track(library, new).terms


def test_not_found_goes_stale_before_found_does(library, services, monkeypatch):
    low, me = shelve(library, Tags(artist="Low"), Tags(artist="Me"))
    fetch(library)
    services.catalogue.bands = [replace(LOW, tags={"drone": 1}), Band("Me", {"folk": 1})]
    for days, expected in (40, ["slowcore", "indie rock"]), (200, ["drone"]):
        monkeypatch.setattr(
            lookup_cache, "time", SimpleNamespace(time=lambda days=days: time.time() + days * 86_400)
        )
        fetch(library)
        assert (track(library, low).terms, track(library, me).terms) == (expected, ["folk"])


def test_a_stopped_run_has_done_playlists_first_and_resumes(library, services):
    *others, listed = crowd(services, 61)
    shelve(library, *others)
    (listed_id,) = shelve(library, listed, playlist="Mine")

    def stop_soon(done, total):
        if services.requests:
            raise StoppedError

    with pytest.raises(StoppedError):
        fetch(library, progress=stop_soon)
    assert track(library, listed_id).terms == ["style 60"]
    calls = []
    counts = fetch(library, progress=lambda done, total: calls.append((done, total)))
    assert all(each.terms for each in tracks.every(library))
    assert len(services.asked("musicbrainz")) == 5
    assert len(calls) > counts["requests"]
    assert calls == sorted(calls)
    assert calls[-1][0] == calls[-1][1]


def test_all_tags_come_before_any_article(library, services):
    shelve(library, Tags(artist="Low"), *crowd(services, 160))
    fetch(library)
    assert services.asked("musicbrainz")[-1].at <= services.asked("wikipedia")[0].at


def test_without_a_contact_every_article_still_arrives_and_no_request_is_refused(library, services):
    settings.save(library, replace(services.settings, contact="Zoë"))
    shelve(library, *(Tags(artist="Low", genre=f"Genre {number}") for number in range(150)))
    assert fetch(library)["failed"] == 0
    assert len(services.asked("wikipedia")) > 10
    assert {request.agent.partition(" ")[2] for request in services.requests} == {"( no contact given )"}


def test_ids_in_files_go_to_listenbrainz_in_bulk(library, services):
    ids = shelve(library, Tags(artist="Low; Tool", artist_ids=f"{LOW.id.upper()} not-an-id {TOOL.id}"))
    fetch(library)
    assert track(library, ids[0]).terms == ["slowcore", "indie rock", "metal"]
    assert not services.asked("musicbrainz")


def test_musicbrainz_steps_in_when_listenbrainz_wants_a_token(library, services):
    services.sabotage = lambda request: Reply(401) if request.service == "listenbrainz" else None
    services.catalogue.bands += [Band("Low", {"punk": 1}, ("Loud",), description="the other")]
    tool, low = shelve(library, Tags(artist="Tool", artist_ids=TOOL.id), Tags(artist="Low", album="Loud"))
    assert fetch(library)["failed"] == 0
    assert (track(library, tool).terms, track(library, low).terms) == (["metal"], ["punk"])
    assert about(library, track(library, tool))[0].summary == "Tool is a band."
    assert len(services.asked("listenbrainz")) == 1


@pytest.mark.parametrize("status", [400, 500])
def test_one_bad_name_spoils_no_other_and_is_asked_again(library, services, status):
    services.sabotage = lambda request: Reply(status) if '"Low"' in request.query.get("query", "") else None
    low, *others = shelve(library, Tags(artist="Low"), *crowd(services, 20))
    assert fetch(library)["failed"] == 1
    assert all(track(library, id_).terms for id_ in others)
    services.sabotage = lambda request: None
    fetch(library)
    assert "slowcore" in track(library, low).terms


def test_a_failing_service_stops_no_other_and_nothing_is_stored_for_it(library, services, caplog):
    services.sabotage = lambda request: ERROR_PAGE if request.service == "musicbrainz" else None
    _, tool = shelve(library, Tags(artist="Low"), Tags(artist="Tool", artist_ids=TOOL.id))
    assert fetch(library)["failed"] == 1
    assert about(library, track(library, tool))[0].summary
    assert lookup_cache.count(library, LookupType.NAMESAKES) == 0
    assert caplog.messages == ["MusicBrainz gives answers that cannot be read"]


@pytest.mark.parametrize("contact", ["", "zoe@example.org"])
@pytest.mark.parametrize("network", ["closed", "stalled", "captive portal"])
def test_no_network_is_one_line_within_half_a_minute(library, services, monkeypatch, network, contact):
    def answer(request):
        if network == "captive portal":
            return ERROR_PAGE
        services.clock.sleep(patience)
        return STALL

    patience = client._TIMEOUT.read
    if network == "stalled":
        monkeypatch.setattr(client, "_TIMEOUT", httpx.Timeout(5, read=0.3))
    services.sabotage = answer
    chosen = no_network() if network == "closed" else services.settings
    settings.save(library, replace(chosen, lastfm_key=KEY, contact=contact))
    shelve(library, Tags(artist="Tool", artist_ids=TOOL.id, genre="Rock"), *crowd(services, 40))
    with pytest.raises(SidecutError, match=r"^Nothing could be looked up: .*network connection$"):
        fetch(library)
    assert services.clock.now < 30
    assert lookup_cache.is_empty(library)


def test_only_names_and_genres_are_sent_unless_the_user_opts_in(library, services):
    secret = Tags(title="Secret", artist="Low", album="Secret", genre="Rock", descriptions=("secret",))
    services.catalogue.bands += [Band("Low", description="the other")]
    shelve(library, secret, playlist="Secret")
    fetch(library)
    assert "rock" in str(services.requests)
    assert "secret" not in str(services.requests).lower()
    assert not services.asked("lastfm")


def test_titles_are_looked_up_for_songs_in_playlists_only(library, services):
    settings.save(library, replace(services.settings, look_up_titles=True))
    shelve(library, Tags(title="Unlisted", artist="Low"))
    shelve(library, Tags(title="Words (2011 Remaster)", artist="Low"), playlist="Mine")
    fetch(library)
    assert [title for title, _ in lookup_cache.found(library, LookupType.SONG_ARTICLE)] == [
        "Words (Low song)"
    ]
    assert "Unlisted" not in str(services.requests)


def test_lastfm_tags_songs_and_artists_but_not_namesakes(library, services):
    settings.save(library, replace(services.settings, lastfm_key=KEY))
    services.catalogue.bands += [Band("Tool", description="the other")]
    services.catalogue.listeners_tags = {
        "Low": {"sad": 100},
        ("Low", "Words"): {"quiet": 50},
        "Tool": {"mixed": 99},
    }
    low, tool = shelve(library, Tags(title="Words", artist="Low"), Tags(title="So\0ber", artist="Tool"))
    fetch(library)
    assert terms.found(library)[low].by_source["Last.fm"] == ["quiet", "sad"]
    assert track(library, tool).terms == []
    assert fetch(library)["requests"] == 0


def test_a_bad_key_is_reported_and_never_shown(library, services, caplog):
    caplog.set_level(logging.DEBUG)
    settings.save(library, replace(services.settings, lastfm_key="my-private-key"))
    (low,) = shelve(library, Tags(title="Words", artist="Low"))
    fetch(library)
    assert "slowcore" in track(library, low).terms
    with pytest.raises(SidecutError, match=r"Last\.fm does not accept the key$") as raised:
        fetch(library)
    assert "Last.fm does not accept the key" in caplog.messages
    assert "my-private-key" not in caplog.text + str(raised.getrepr(style="native"))
