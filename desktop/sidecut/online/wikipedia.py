"""Wikipedia: the opening sections of articles on artists, genres and songs."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from sidecut import names
from sidecut.online.client import RejectedError
from sidecut.online.mediawiki import MediaWiki
from sidecut.online.records import Article, printable

TITLES_A_REQUEST = 20

_LONGEST_TITLE = 255  # bytes
_LONGEST_TEXT = 4000  # letters
_NOT_IN_A_TITLE = re.compile(r"[#<>\[\]{}|\0-\x1f]")
_ON_MUSIC = re.compile(r"\b(?:music|(?:sub)?genre)", re.IGNORECASE)
_ON_A_SONG = re.compile(r"\b(?:song|single|track|instrumental|composition)\b")
_QUERY = {
    "action": "query",
    "prop": "extracts|pageprops",
    "ppprop": "disambiguation",
    **dict.fromkeys(["exintro", "explaintext", "redirects"], "1"),
    "exlimit": "max",
}


class _Part(NamedTuple):
    """One answer of several to the same query."""

    normalised: dict[str, str]
    redirected: dict[str, str]
    texts: dict[str, str]
    ambiguous: set[str]
    rest: dict[str, str]  # what to send for the next part


class Wikipedia(MediaWiki):
    name = "Wikipedia"

    def articles(self, titles: Sequence[str]) -> dict[str, Article | None]:
        """The article under each title; None for a missing page or a disambiguation page."""
        valid = [title for title in dict.fromkeys(titles) if _can_be_a_title(title)]
        found: dict[str, Article] = {}
        for start in range(0, len(valid), TITLES_A_REQUEST):
            found |= self._read(valid[start : start + TITLES_A_REQUEST])
        return {title: found.get(title) for title in titles}

    def on_terms(self, terms: Sequence[str]) -> dict[str, Article | None]:
        """The article on the music that each term names: "house" is "House music", not a building."""
        found: dict[str, Article | None] = dict.fromkeys(terms)
        for suffix in (" music", ""):
            titles = {term: term + suffix for term in terms if not found[term]}
            articles = self.articles(list(titles.values()))
            for term, title in titles.items():
                if (article := articles[title]) and _ON_MUSIC.search(article.text.partition("\n")[0]):
                    found[term] = article
        return found

    def on_songs(self, songs: Sequence[tuple[str, str]]) -> list[Article | None]:
        """The article on each (artist, title). It has to be about a song, and to name the artist."""
        found: dict[tuple[str, str], Article] = {}
        for form in ("{1}", "{1} (song)", "{1} ({0} song)"):
            titles = {song: form.format(*song) for song in songs if song not in found}
            articles = self.articles(list(titles.values()))
            for song, title in titles.items():
                if (article := articles[title]) and _is_on_song_by(article, song[0]):
                    found[song] = article
        return [found.get(song) for song in songs]

    def _read(self, titles: Sequence[str]) -> dict[str, Article]:
        query = {**_QUERY, "titles": "|".join(titles)}
        parts = [self._act(query, _part)]
        while parts[-1].rest:
            if len(parts) > len(titles):
                raise RejectedError
            parts.append(self._act({**query, **parts[-1].rest}, _part))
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
    return 0 < len(text.encode()) <= _LONGEST_TITLE and not _NOT_IN_A_TITLE.search(text)


def _is_on_song_by(article: Article, artist: str) -> bool:
    text = f" {' '.join(names.words(article.text))} "
    return bool(_ON_A_SONG.search(text)) and f" {' '.join(names.words(artist))} " in text


def _part(body: Any) -> _Part:
    query = body["query"]
    pages = query.get("pages", ())
    return _Part(
        {step["from"]: step["to"] for step in query.get("normalized", ())},
        {step["from"]: step["to"] for step in query.get("redirects", ())},
        {page["title"]: printable(page["extract"])[:_LONGEST_TEXT] for page in pages if "extract" in page},
        {page["title"] for page in pages if "disambiguation" in page.get("pageprops", ())},
        {key: str(value) for key, value in body.get("continue", {}).items()},
    )
