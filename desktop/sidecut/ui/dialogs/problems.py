"""What could not be read or analysed, was skipped or cannot be split, each with the reason."""

from sidecut.library import problems
from sidecut.ui.dialogs.questions import Dialog, Listing
from sidecut.ui.services.session import Session
from sidecut.ui.widgets.parts import label

_MOST_SHOWN = 2_000


class ProblemsDialog(Dialog):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Files with Problems", size=(820, 440))
        found = list(problems.every(session.library).items())
        listing = Listing("Files with problems", ["File or folder", "Reason"])
        listing.fill([(path.encode(errors="replace").decode(), why) for path, why in found[:_MOST_SHOWN]])
        note = "Songs that could not be analysed still take part through their tags."
        self.offer("Try Again", self._retry).setEnabled(bool(found))
        heading = label(f"Not read, not analysed, skipped or not split: {len(found):,}", "heading")
        self.lay_out(heading, label(note, "quiet"), listing, closing="Close")

    def _retry(self) -> None:
        problems.retry(self.session.library)
        self.accept()
