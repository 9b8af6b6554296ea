"""The stand-in has to notice a broken rule, or the clients' tests prove nothing."""

import threading
from concurrent.futures import ThreadPoolExecutor, as_completed

import httpx
import pytest

from tests.online.catalogue import KEY, Catalogue
from tests.online.standin import stand_in

ANONYMOUS = "A/1 ( nobody )"
IDENTIFIED = "A/1 ( a@example.org )"


@pytest.fixture
def services():
    with stand_in(Catalogue(listeners_tags={"+44": {"punk": 100}})) as services:
        yield services


@pytest.fixture
def get(services):
    with httpx.Client(base_url=f"http://127.0.0.1:{services.server_port}") as http:
        yield lambda path, agent, **query: http.get(path, params=query, headers={"User-Agent": agent})


def broken_rules(services):
    return [rule for rule, _ in services.breaches]


def test_musicbrainz_wants_a_user_agent_and_a_second_between_requests(services, get):
    assert [get("musicbrainz/artist", agent).status_code for agent in ("python", ANONYMOUS)] == [403, 503]
    assert broken_rules(services) == ["no proper User-Agent", "too soon"]


def test_listenbrainz_blocks_a_client_that_once_had_no_user_agent(get):
    assert [get("listenbrainz/", agent).status_code for agent in ("", IDENTIFIED)] == [403, 403]


@pytest.mark.parametrize(("agent", "allowed"), [(ANONYMOUS, 10), (IDENTIFIED, 200)])
def test_wikimedia_counts_its_sites_together(get, agent, allowed):
    for _ in range(allowed // 2):
        assert get("wikidata/", agent, ids="Q1").status_code == 200
        assert get("wikipedia/", agent, titles="A", maxlag=5).status_code == 200
    refusal = get("wikidata/", agent, ids="Q1")
    assert (refusal.status_code, refusal.headers["Retry-After"]) == (429, "60")


def test_wikimedia_refuses_a_fourth_request_at_once(services, get):
    release = threading.Event()
    services.sabotage = lambda request: not release.wait(30)
    with ThreadPoolExecutor(4) as pool:
        first = next(as_completed(pool.submit(get, "wikidata/", IDENTIFIED, ids="Q1") for _ in range(4)))
        release.set()
    assert first.result().status_code == 429


def test_maxlag_is_for_wikipedia_alone(services, get):
    get("wikipedia/", IDENTIFIED, titles="A")
    assert get("wikidata/", IDENTIFIED, ids="Q1", maxlag=5).json()["error"]["code"] == "maxlag"
    assert broken_rules(services) == ["no maxlag", "maxlag sent to Wikidata"]


def test_lastfm_decodes_a_name_twice(get):
    query = {"method": "artist.getTopTags", "api_key": KEY}
    assert get("lastfm/", IDENTIFIED, artist="+44", **query).json()["error"] == 6
    assert "toptags" in get("lastfm/", IDENTIFIED, artist="%2B44", **query).json()
