"""Arranging a playlist for flow, with the steps between its songs before and after."""

from sidecut.errors import explain
from sidecut.library import playlists
from sidecut.library.playlists import Playlist
from sidecut.ui.dialogs.questions import Dialog
from sidecut.ui.services.session import Session
from sidecut.ui.songs.columns import POSITION, STANDARD
from sidecut.ui.songs.table import SongTable
from sidecut.ui.widgets.parts import label
from sidecut.ui.widgets.plots import LinePlot
from sidecut.ui.widgets.theme import COLOURS
from sidecut.work.recommend import accepting
from sidecut.work.recommend.results import Flow

_HEADROOM = 1.5  # for the legend


class OrderDialog(Dialog):
    def __init__(self, session: Session, playlist: Playlist) -> None:
        super().__init__(session, "Order for Flow", size=(760, 620))
        self._playlist = playlist
        self._before = self._after = playlists.entries(session.library, playlist.id)
        self._summary = label("Finding a smoother order…", "quiet", wrap=True)
        self._plot = LinePlot("From each song to the next", "Roughness")
        self._plot.setFixedHeight(210)
        shown = ("title", "artist", "tempo", "key", "loudness")
        self._table = SongTable(session, "New order", [POSITION, *STANDARD], shown=shown)
        self.apply = self.offer("Use This Order", self._apply)
        self.apply.setEnabled(False)
        self.lay_out(label(playlist.name, "heading"), self._summary, self._plot, self._table)
        self.finished.connect(lambda: session.recommender.tasks.cancel("order"))
        session.recommender.ask(
            lambda recommender: recommender.order(playlist.id),
            self._show,
            key="order",
            failed=lambda error: self._summary.setText(explain(error)),
        )

    def _show(self, flow: Flow) -> None:
        self._after = [self._before[position] for position in flow.positions]
        self._table.show_songs(self._after)
        steps = range(1, len(flow.before) + 1)
        self._plot.add_line("Now", steps, flow.before, COLOURS["quiet"].name())
        self._plot.add_line("New order", steps, flow.after, COLOURS["accent"].name())
        self._plot.setYRange(0, _HEADROOM * max([0.1, *flow.before, *flow.after]))
        self._summary.setText(flow.summary)
        self.apply.setEnabled(self._after != self._before)

    def _apply(self) -> None:
        self.accept()
        with self.session.edit("Order for Flow") as edit:
            accepting.reorder(edit, self._playlist.id, self._before, self._after)
