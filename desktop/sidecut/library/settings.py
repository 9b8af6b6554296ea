"""The user's choices, and small things that the window remembers, as JSON under a key."""

import json
from dataclasses import asdict, dataclass, fields
from typing import Any

from sidecut.library.database import Library


@dataclass(frozen=True)
class Settings:
    online: bool | None = None  # None until the user has been asked
    contact: str = ""  # goes into the User-Agent
    lastfm_key: str = ""
    look_up_titles: bool = False
    musicbrainz_url: str = "https://musicbrainz.org/ws/2/"
    listenbrainz_url: str = "https://api.listenbrainz.org/1/"
    wikipedia_url: str = "https://en.wikipedia.org/w/api.php"
    wikidata_url: str = "https://www.wikidata.org/w/api.php"
    lastfm_url: str = "https://ws.audioscrobbler.com/2.0/"
    workers: int = 0  # 0 chooses from the number of cores
    tag_encoding: str = ""  # the code page of old tags; empty for that of the system's language
    tagger_folder: str = ""  # holds musicnn's weights, if they are not installed as a package
    suggest_method: str = "default"
    split_method: str = "default"
    holiday_everywhere: bool = False  # whether holiday music is offered for lists that are not about it
    even_levels: bool = True  # in the player
    export_preset: str = "computer"
    server_root: str = ""  # where the music folder is on the server


def load(library: Library) -> Settings:
    stored = recall(library, "settings") or {}
    return Settings(**{field.name: stored[field.name] for field in fields(Settings) if field.name in stored})


def save(library: Library, settings: Settings) -> None:
    """Store what differs from the defaults, so that a later version can improve the rest."""
    defaults = asdict(Settings())
    with library.writing("settings"):
        remember(library, "settings", {k: v for k, v in asdict(settings).items() if v != defaults[k]})


def recall(library: Library, key: str) -> Any:
    return json.loads(library.value("SELECT value FROM settings WHERE key = ?", [key]) or "null")


def remember(library: Library, key: str, value: object) -> None:
    with library.writing() as db:
        db.execute("REPLACE INTO settings VALUES (?, ?)", [key, json.dumps(value)])
