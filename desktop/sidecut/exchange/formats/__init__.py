"""The playlist formats, one module each. Reading, the scan and the file dialog all go by `FORMATS`."""

import fnmatch
import os
import re
from collections.abc import Callable
from typing import NamedTuple

from sidecut.exchange.formats import (
    itunes,
    m3u,
    pls,
    rekordbox,
    rhythmbox,
    spotify,
    table,
    text_list,
    traktor,
    wpl,
    xspf,
)
from sidecut.exchange.parsed import Contents, Document


class Format(NamedTuple):
    name: str
    suffixes: str  # for the file dialog
    offered: str  # the names under which a scan offers such files, as patterns in lower case
    parse: Callable[[Document], Contents | None]  # None if the document is in another format


#: In the order in which they are tried: what a file holds decides, not what it is called.
FORMATS = (
    Format("iTunes and Apple Music", "xml", "*library.xml", itunes.parse),
    Format("XSPF", "xspf", "*.xspf", xspf.parse),
    Format("Windows Media Player", "wpl zpl", "*.wpl *.zpl", wpl.parse),
    Format("rekordbox", "xml", "*rekordbox.xml", rekordbox.parse),
    Format("Traktor", "nml", "*.nml", traktor.parse),
    Format("Rhythmbox", "xml", "playlists.xml", rhythmbox.parse),
    Format("Spotify's data download", "json", "playlist[0-9]*.json yourlibrary.json", spotify.parse),
    Format("PLS", "pls", "*.pls", pls.parse),
    Format("Tables", "csv tsv txt", "*.csv", table.parse),
    Format("M3U", "m3u m3u8", "*.m3u *.m3u8", m3u.parse),
    Format("Lines of Artist - Title", "txt", "", text_list.parse),
)
_OFFERED = re.compile("|".join(fnmatch.translate(name) for each in FORMATS for name in each.offered.split()))


def is_playlist(path: bytes) -> bool:
    """Whether a scan offers this file."""
    return _OFFERED.match(os.path.basename(path).decode(errors="replace").lower()) is not None
