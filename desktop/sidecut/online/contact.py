"""The user's contact address, which goes into the User-Agent header. This module needs no HTTP library."""

import re

_HOST = r"(?:[a-z0-9](?:[a-z0-9-]*[a-z0-9])?\.)+[a-z][a-z0-9-]+"
_EMAIL = re.compile(rf"[\w%+'-]+(?:\.[\w%+'-]+)*@{_HOST}", re.ASCII | re.IGNORECASE)
_URL = re.compile(rf"(?:https?://|(?=www\.)){_HOST}(?::\d+)?(?:[/?#]\S*)?", re.ASCII | re.IGNORECASE)


def contact_address(text: str) -> str:
    """The first e-mail address or web address in `text`, or "" if it has none.

    "Zoë <zoe@example.org>" gives "zoe@example.org". A name alone, or "zoe@home", is not a contact.
    """
    for word in text.split():
        address = word.strip("<>()\"',;.").removeprefix("mailto:")
        if _EMAIL.fullmatch(address):
            return address
        if _URL.fullmatch(address):
            return address if "://" in address else f"https://{address}"
    return ""
