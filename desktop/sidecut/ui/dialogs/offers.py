"""The checklist of playlist files that a scan found."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt

from sidecut.library import playlist_files
from sidecut.phrases import counted
from sidecut.ui.commands.library import import_playlists
from sidecut.ui.dialogs.questions import Dialog, Listing
from sidecut.ui.services.session import Session
from sidecut.ui.widgets.parts import as_tooltip, label

if TYPE_CHECKING:
    from sidecut.exchange.importing import Offer


class OffersDialog(Dialog):
    def __init__(self, session: Session, offers: Sequence["Offer"]) -> None:
        super().__init__(session, "Playlists Found", size=(620, 440))
        self._offers = sorted(offers, key=lambda offer: offer.is_album)
        listing = Listing("Playlist files", ["Playlist", "Songs found", ""])
        self.items = listing.fill(
            [
                (
                    offer.path.name,
                    f"{offer.matched:,} of {offer.songs:,}",
                    "one album" if offer.is_album else "",
                )
                for offer in self._offers
            ]
        )
        for item, offer in zip(self.items, self._offers, strict=True):
            item.setCheckState(0, Qt.CheckState.Unchecked if offer.is_album else Qt.CheckState.Checked)
            item.setToolTip(0, as_tooltip(str(offer.path)))
        self.offer("Import", self._import)
        self.lay_out(
            label(f"{counted(len(offers), 'playlist')} in your music folders", "heading"),
            label("Sidecut learns from those that you import. The others are not offered again.", "quiet"),
            listing,
            closing="Later",
        )

    def _import(self) -> None:
        ticked = [item.checkState(0) == Qt.CheckState.Checked for item in self.items]
        paths = [offer.path for offer, wanted in zip(self._offers, ticked, strict=True) if wanted]
        declined = [os.fsencode(offer.path) for offer in self._offers if offer.path not in paths]
        playlist_files.set_answered(self.session.library, declined)
        self.accept()
        self.session.look_for_changes()
        if paths:
            import_playlists(self.session, paths)
