"""Traktor's NML: a collection of tracks, and a tree of folders and playlists."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from sidecut.exchange.parsed import Contents, Document, ParsedPlaylist, history, seconds
from sidecut.library.playlists import Reference

_BUILT_IN = ("_LOOPS", "_RECORDINGS")


def parse(document: Document) -> Contents | None:
    if (root := document.xml("NML")) is None:
        return None
    by_key, histories = {}, []
    for song in root.iterfind("COLLECTION/ENTRY"):
        place, info, album = (_attributes(song, tag) for tag in ("LOCATION", "INFO", "ALBUM"))
        key = "".join(place.get(part, "") for part in ("VOLUME", "DIR", "FILE"))
        length = seconds(info.get("PLAYTIME"))
        by_key[key] = Reference(
            _path(key), song.get("TITLE", ""), song.get("ARTIST", ""), album.get("TITLE", ""), length
        )
        histories.append((by_key[key], history(*map(info.get, ("PLAYCOUNT", "RANKING", "IMPORT_DATE")))))
    playlists = [each for top in root.iterfind("PLAYLISTS/NODE") for each in _inside(top, [], by_key)]
    return Contents(playlists, histories)


def _inside(folder: Element, path: list[str], by_key: dict[str, Reference]) -> Iterator[ParsedPlaylist]:
    for node in folder.iterfind("SUBNODES/NODE"):
        name = node.get("NAME", "")
        if node.get("TYPE") == "FOLDER":
            yield from _inside(node, [*path, name], by_key)
        elif node.get("TYPE") == "PLAYLIST" and name not in _BUILT_IN:
            keys = [each.get("KEY", "") for each in node.iterfind("PLAYLIST/ENTRY/PRIMARYKEY")]
            songs = [by_key.get(key) or Reference(_path(key)) for key in keys]
            yield ParsedPlaylist(songs, name, "/".join(path), _attributes(node, "PLAYLIST").get("UUID", ""))


def _attributes(parent: Element, tag: str) -> dict[str, str]:
    return next((child.attrib for child in parent.iterfind(tag)), {})


def _path(key: str) -> str:
    """A key starts with a drive letter or the name of a Mac's disk, and has "/:" between folders."""
    volume, *parts = key.split("/:")
    return "/".join([volume if volume.endswith(":") or not parts else "", *parts])
