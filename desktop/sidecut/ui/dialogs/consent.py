"""What the user is told, and may give, before anything goes online."""

from PySide6.QtWidgets import QLineEdit

from sidecut.errors import SidecutError
from sidecut.online.contact import contact_address

WHAT_IS_SENT = (
    "This sends artist and genre names to MusicBrainz, ListenBrainz, Wikipedia and Wikidata. "
    "Song titles are sent only if you turn that on in Settings; your playlists and audio never are."
)
WHY_A_CONTACT = "If you give a contact, it goes with each request, and Wikipedia allows many more of them."


class ContactField(QLineEdit):
    def __init__(self, text: str) -> None:
        super().__init__(text, placeholderText="E-mail or web address (optional)")
        self.setAccessibleName("Contact")
        self.setToolTip(WHY_A_CONTACT)
        self.setMinimumWidth(250)
        self._given = text

    def address(self) -> str:
        text = self.text().strip()
        if text not in ("", self._given) and not contact_address(text):
            raise SidecutError("The contact must be an e-mail address or a web address, or empty")
        return text
