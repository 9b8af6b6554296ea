"""What the stand-in services know, and how each of them answers from it."""

import re
import uuid
import zlib
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import unquote_plus

KEY = "0123456789abcdef0123456789abcdef"
DISAMBIGUATION = "This name may refer to a genre of music, a song or several other things."

_CLAUSE = re.compile(r'(artist|alias):"((?:[^-+&|!(){}\[\]^"~*?:\\/]|\\.)*)"|arid:([0-9a-f-]{36})')
_ID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_EXTRACTS_AN_ANSWER = 20


@dataclass
class Band:
    name: str
    tags: dict = field(default_factory=dict)  # tag to votes
    albums: tuple = ()
    page: str = ""  # the title of its Wikipedia article
    description: str = ""  # namesakes need one each, since the id is made from it
    aliases: tuple = ()

    @cached_property
    def id(self):
        return str(uuid.uuid5(uuid.NAMESPACE_OID, f"{self.name}\n{self.description}"))

    @property
    def entity(self):
        return f"Q{zlib.crc32(self.id.encode()) + 1}"

    @cached_property
    def indexed(self):
        return {"artist": _indexed(self.name), "alias": "\n".join(map(_indexed, self.aliases))}


@dataclass
class Catalogue:
    """Each method takes a request's path and parameters, and returns a status and a JSON body."""

    bands: list = field(default_factory=list)
    articles: dict = field(default_factory=dict)  # title to text
    redirects: dict = field(default_factory=dict)  # title to title
    listeners_tags: dict = field(default_factory=dict)  # artist, or (artist, title), to tag weights
    extracts_an_answer: int = _EXTRACTS_AN_ANSWER  # fewer forces continuation

    def musicbrainz(self, path, query):
        if query.get("fmt") != "json" or int(query.get("limit", 25)) > 100:
            return 400, {"error": "Invalid request"}
        if path.startswith("artist/"):
            return self._look_up(path.removeprefix("artist/"), query.get("inc", "").split())
        clauses = _CLAUSE.findall(query["query"])
        if _CLAUSE.sub("", query["query"]) != " OR " * (len(clauses) - 1):
            return 400, {"error": "Cannot parse the query"}
        hits = self._search(clauses)
        start = int(query.get("offset", 0))
        page = slice(start, start + int(query.get("limit", 25)))
        if path == "release-group":
            groups = [{"title": title} for band in hits for title in band.albums]
            return 200, {"count": len(groups), "release-groups": groups[page]}
        return 200, {"count": len(hits), "artists": [_artist(band) for band in hits[page]]}

    def listenbrainz(self, path, query):
        ids = query["artist_mbids"].split(",")
        if path != "metadata/artist/" or not all(_ID.fullmatch(id_) for id_ in ids):
            return 400, {"code": 400, "error": "artist mbid is not valid"}
        return 200, [_metadata(band, query["inc"]) for band in self.bands if band.id in ids]

    def wikidata(self, path, query):
        ids = query["ids"].split("|")
        if len(ids) > 50:
            return 200, {"error": {"code": "toomanyvalues"}}
        pages = {band.entity: band.page for band in self.bands if band.page in self.articles}
        known = {
            id_: {"id": id_, "sitelinks": {"enwiki": {"title": pages[id_]}}} for id_ in ids if id_ in pages
        }
        return 200, {"entities": {id_: known.get(id_, {"id": id_, "missing": ""}) for id_ in ids}}

    def wikipedia(self, path, query):
        asked = query["titles"].split("|")
        if len(asked) > 50 or re.search(r"[#<>\[\]{}]", query["titles"]):
            return 200, {"error": {"code": "invalidtitle"}}
        normal = {title: title[:1].upper() + title[1:] for title in asked}
        moved = {
            t: self.redirects[t] for t in normal.values() if t in self.redirects and "redirects" in query
        }
        titles = sorted({moved.get(title, title) for title in normal.values()})
        present = [title for title in titles if title in self.articles]
        start = int(query.get("excontinue", 0))
        end = start + (self.extracts_an_answer if "exintro" in query else 1)
        pages = [{"title": title, "missing": True} for title in titles if title not in present]
        for place, title in enumerate(present):
            pages.append({"title": title})
            if start <= place < end:
                pages[-1]["extract"] = self.articles[title]
            if self.articles[title] == DISAMBIGUATION and not start:
                pages[-1]["pageprops"] = {"disambiguation": ""}
        result = {"pages": pages, "normalized": _steps(normal), "redirects": _steps(moved)}
        rest = {"continue": {"excontinue": end, "continue": "||pageprops"}} if end < len(present) else {}
        return 200, {"query": {key: value for key, value in result.items() if value}, **rest}

    def lastfm(self, path, query):
        if query["api_key"] != KEY:
            return 403, {"error": 10, "message": f"Invalid API key {query['api_key']}"}
        artist, track = (unquote_plus(query.get(name, "")) for name in ("artist", "track"))  # a second time
        subject = (artist, track) if query["method"] == "track.getTopTags" else artist
        if subject not in self.listeners_tags:
            return 200, {"error": 6, "message": "Not found"}
        return 200, {"toptags": {"tag": _tags(self.listeners_tags[subject])}}

    def _search(self, clauses):
        """A phrase finds every name that holds it. Rare phrases rank first, then short names."""
        ranks = {}
        for kind, phrase, id_ in clauses:
            wanted = _indexed(re.sub(r"\\(.)", r"\1", phrase))
            hits = [band for band in self.bands if (band.id == id_ if id_ else wanted in band.indexed[kind])]
            for band in hits:
                ranks.setdefault(band.id, (len(hits), len(band.name), band.id, band))
        return [band for *_, band in sorted(ranks.values())]

    def _look_up(self, id_, include):
        for band in self.bands:
            if band.id == id_:
                links = [{"type": "wikidata", "url": {"resource": _link(band)}}] if band.page else []
                artist = {
                    key: value for key, value in _artist(band).items() if key != "tags" or key in include
                }
                return 200, artist | ({"relations": links} if "url-rels" in include else {})
        return 404, {"error": "Not Found"}


def _indexed(name):
    words = re.findall(r"\w+", name.casefold()) or [name]
    return f" {' '.join(words)} "


def _link(band):
    return f"https://www.wikidata.org/wiki/{band.entity}"


def _steps(changes):
    return [{"from": old, "to": new} for old, new in changes.items() if old != new]


def _tags(votes, label="name"):
    return [{label: tag, "count": count} for tag, count in votes.items()]


def _artist(band):
    optional = {
        "disambiguation": band.description,
        "tags": _tags(band.tags),
        "aliases": [{"name": alias} for alias in band.aliases],
    }
    return {"id": band.id, "name": band.name, "score": 100} | {k: v for k, v in optional.items() if v}


def _metadata(band, include):
    entry = {
        "artist_mbid": band.id,
        "name": band.name,
        "rels": {"wikidata": _link(band)} if band.page else {},
    }
    if include == "release_group":
        return entry | {"release_group": [{"name": title} for title in band.albums]}
    return entry | {"tag": {"artist": _tags(band.tags, "tag")}}
