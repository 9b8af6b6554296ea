"""Wikipedia: the opening sections of articles on artists, genres and songs."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from sidecut import names
from sidecut.online.client import RejectedError
from sidecut.online.mediawiki import MediaWiki
from sidecut.online.records import Article, printable

TITLES_PER_REQUEST = 20

_MAX_TITLE = 255  # bytes
_MAX_TEXT = 4000  # letters
_NOT_IN_A_TITLE = re.compile(r"[#<>\[\]{}|\0-\x1f]")
_ABOUT_MUSIC = re.compile(r"\b(?:music|(?:sub)?genre)", re.IGNORECASE)
_ABOUT_A_SONG = re.compile(r"\b(?:song|single|track|instrumental|composition)\b")
_QUERY = {
    "action": "query",
    "prop": "extracts|pageprops",
    "ppprop": "disambiguation",
    **dict.fromkeys(["exintro", "explaintext", "redirects"], "1"),
    "exlimit": "max",
    "maxlag": "5",
}


class _Part(NamedTuple):
    """One response to a query. A long result comes in several, by MediaWiki's continuation."""

    normalised: dict[str, str]
    redirected: dict[str, str]
    texts: dict[str, str]
    ambiguous: set[str]
    continuation: dict[str, str]  # the parameters that request the next part; empty in the last


class Wikipedia(MediaWiki):
    name = "Wikipedia"

    def articles(self, titles: Sequence[str]) -> dict[str, Article | None]:
        """The article under each title; None for a missing page or a disambiguation page."""
        valid = [title for title in dict.fromkeys(titles) if _can_be_a_title(title)]
        found: dict[str, Article] = {}
        for start in range(0, len(valid), TITLES_PER_REQUEST):
            found |= self._fetch_batch(valid[start : start + TITLES_PER_REQUEST])
        return {title: found.get(title) for title in titles}

    def term_articles(self, terms: Sequence[str]) -> dict[str, Article | None]:
        """The article on the music that each term names: "house" is "House music", not a building."""
        found: dict[str, Article | None] = dict.fromkeys(terms)
        for suffix in (" music", ""):
            titles = {term: term + suffix for term in terms if not found[term]}
            articles = self.articles(list(titles.values()))
            for term, title in titles.items():
                if (article := articles[title]) and _ABOUT_MUSIC.search(article.text.partition("\n")[0]):
                    found[term] = article
        return found

    def song_articles(self, songs: Sequence[tuple[str, str]]) -> list[Article | None]:
        """The article on each (artist, title). It has to be about a song, and to name the artist."""
        found: dict[tuple[str, str], Article] = {}
        for form in ("{1}", "{1} (song)", "{1} ({0} song)"):
            titles = {song: form.format(*song) for song in songs if song not in found}
            articles = self.articles(list(titles.values()))
            for song, title in titles.items():
                if (article := articles[title]) and _is_about_song_by(article, song[0]):
                    found[song] = article
        return [found.get(song) for song in songs]

    def _fetch_batch(self, titles: Sequence[str]) -> dict[str, Article]:
        query = {**_QUERY, "titles": "|".join(titles)}
        parts = [self._call_api(query, _parse_part)]
        while parts[-1].continuation:
            if len(parts) > len(titles):
                raise RejectedError
            parts.append(self._call_api({**query, **parts[-1].continuation}, _parse_part))
        texts = {title: text for part in parts for title, text in part.texts.items()}
        ambiguous = {title for part in parts for title in part.ambiguous}
        found = {}
        for asked in titles:
            title = parts[0].normalised.get(asked, asked)
            title = parts[0].redirected.get(title, title)
            if texts.get(title) and title not in ambiguous:
                found[asked] = Article(printable(title), texts[title])
        return found


def _can_be_a_title(text: str) -> bool:
    return 0 < len(text.encode()) <= _MAX_TITLE and not _NOT_IN_A_TITLE.search(text)


def _is_about_song_by(article: Article, artist: str) -> bool:
    text = f" {' '.join(names.words(article.text))} "
    return bool(_ABOUT_A_SONG.search(text)) and f" {' '.join(names.words(artist))} " in text


def _parse_part(body: Any) -> _Part:
    query = body["query"]
    pages = query.get("pages", ())
    return _Part(
        {step["from"]: step["to"] for step in query.get("normalized", ())},
        {step["from"]: step["to"] for step in query.get("redirects", ())},
        {page["title"]: printable(page["extract"])[:_MAX_TEXT] for page in pages if "extract" in page},
        {page["title"] for page in pages if "disambiguation" in page.get("pageprops", ())},
        {key: str(value) for key, value in body.get("continue", {}).items()},
    )
