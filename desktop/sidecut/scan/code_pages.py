"""The Windows code pages in which players wrote tags that claim to be Latin-1."""

import locale
import os
import plistlib
import re
import sys
from contextlib import suppress
from pathlib import Path

#: Each code page's name, and the languages for which Windows uses it.
CODE_PAGES = {
    "cp1252": ("Western European", ""),
    "cp1250": ("Central European", "bs cs hr hu pl ro sk sl sq sr@latin sr_latn"),
    "cp1251": ("Cyrillic", "be bg kk ky mk mn ru sr tg tt uk"),
    "cp1253": ("Greek", "el"),
    "cp1254": ("Turkish", "az tr uz"),
    "cp1255": ("Hebrew", "he yi"),
    "cp1256": ("Arabic", "ar fa ur"),
    "cp1257": ("Baltic", "et lt lv"),
    "cp1258": ("Vietnamese", "vi"),
    "cp874": ("Thai", "th"),
    "cp932": ("Japanese", "ja"),
    "cp936": ("Simplified Chinese", "zh"),
    "cp950": ("Traditional Chinese", "zh_tw zh_hk zh_mo zh_hant"),
    "cp949": ("Korean", "ko"),
    "utf-8": ("UTF-8", ""),
}
_BY_LANGUAGE = {
    language: page for page, (_, languages) in CODE_PAGES.items() for language in languages.split()
}


def of_the_system() -> str | None:
    """The code page for the system's language, or None if no language is set."""
    name = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_CTYPE", "LANG"))), "")
    if not re.match("[a-z]{2}", name):
        # Python sets LC_CTYPE to C.UTF-8 where the language's locale is not installed.
        name = os.environ.get("LANG", "")
    if sys.platform == "win32":
        return page if (page := locale.getencoding()) in CODE_PAGES else of_language(locale.getlocale()[0])
    if sys.platform == "darwin" and not name:  # an app that the Finder starts has no such variables
        with suppress(OSError, ValueError, KeyError):
            preferences = Path.home() / "Library/Preferences/.GlobalPreferences.plist"
            name = plistlib.loads(preferences.read_bytes())["AppleLocale"]
    return of_language(name)


def of_language(name: str | None) -> str | None:
    """`name` is a locale's, such as "ru_RU.UTF-8"."""
    if not (found := re.match(r"([a-z]{2,3})(?![a-z])([_-][A-Za-z]+)?[^@]*(@\w+)?", name or "")):
        return None
    language, region, modifier = (part.lower().replace("-", "_") for part in found.groups(""))
    spellings = (language + modifier, language + region, language)
    exact = [each for each in spellings if each != language and each in _BY_LANGUAGE]
    return _BY_LANGUAGE.get([*exact, language][0], "cp1252")
