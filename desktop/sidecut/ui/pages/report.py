"""How well each method does on the user's own playlists."""

from itertools import cycle
from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QHideEvent

from sidecut.errors import explain
from sidecut.ui.dialogs.questions import Listing
from sidecut.ui.pages.page import Page
from sidecut.ui.services.background import Remote
from sidecut.ui.services.session import Session
from sidecut.ui.widgets.parts import button, column, label, row
from sidecut.ui.widgets.theme import SERIES
from sidecut.work import services

if TYPE_CHECKING:
    from sidecut.work.recommend.recommender import Recommender

_FIGURES = {
    "suggest": {
        "train_loss": "Train loss",
        "valid_loss": "Valid. loss",
        "train_ap": "Train AP",
        "valid_ap": "Valid. AP",
    },
    "split": {"train_loss": "Train loss", "test_loss": "Test loss"},
}


class ReportPage(Page):
    def __init__(self, session: Session) -> None:
        from sidecut.ui.widgets.plots import LinePlot  # loads the plotting library

        super().__init__(session, "Evaluation report")
        self.reports: list[dict[str, Any]] = []
        self._recommender: Remote[Recommender] | None = None
        self._listings = {
            task: Listing(task, ["Method", *figures.values()]) for task, figures in _FIGURES.items()
        }
        self._notes = {task: label(kind="quiet", wrap=True) for task in _FIGURES}
        self._plot = LinePlot("Recall", "Precision", legend_low=True)
        self._plot.setRange(xRange=(0, 1), yRange=(0, 1))
        tables = column(
            label("Suggestions: cross-entropy and average precision", "heading"),
            self._listings["suggest"],
            self._notes["suggest"],
            label("Splits: the share of songs on the wrong side", "heading"),
            self._listings["split"],
            self._notes["split"],
        )
        body = row(tables, self._plot, margins=(20, 0, 16, 16), gap=16)
        body.setStretch(0, 3)
        body.setStretch(1, 2)
        self.fill_with(self.heading(button("Run Again", self._run, "refresh")), body)

    def open(self, subject: None) -> None:
        if not self.reports:
            self._run()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._stop()

    def _run(self) -> None:
        self._stop()
        self.subtitle.setText("Testing every method on your playlists…")
        # Its own, because this takes minutes.
        self._recommender = Remote(self.session, services.recommender, self.session.library.path)
        progress = self._recommender.on_ui_thread(
            lambda done, total: self.subtitle.setText(
                f"Testing every method on your playlists… {done / total:.0%}"
            )
        )
        self._recommender.ask(
            lambda recommender: (recommender.evaluate(progress=progress), recommender.methods()),
            lambda answer: self._show(*answer),
            failed=lambda error: self.subtitle.setText(explain(error)),
        )

    def _stop(self) -> None:
        if self._recommender:
            self._recommender.close()

    def _show(self, reports: list[dict[str, Any]], labels: dict[str, dict[str, str]]) -> None:
        self._stop()
        self.reports = reports
        self.subtitle.setText("Cross-validated on your own playlists. Lower loss and higher AP are better.")
        for task, listing in self._listings.items():
            own = [report for report in reports if report["task"] == task]
            listing.fill([_cells(report, labels[task], _FIGURES[task]) for report in own])
            self._notes[task].setText(" ".join(dict.fromkeys(report["note"] for report in own)).strip())
        self._plot.clear()
        curves = [report for report in reports if len(report.get("recall") or ())]
        for report, colour in zip(curves, cycle(SERIES)):
            self._plot.add_line(
                _name(report, labels["suggest"]), report["recall"], report["precision"], colour
            )


def _name(report: dict[str, Any], labels: dict[str, str]) -> str:
    return labels.get(report["method"], str(report["method"]).capitalize())


def _cells(report: dict[str, Any], labels: dict[str, str], figures: dict[str, str]) -> list[str]:
    return [_name(report, labels), *("–" if report[key] is None else f"{report[key]:.3f}" for key in figures)]
