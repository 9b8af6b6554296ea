"""Line plots in the theme's colours."""

from collections.abc import Sequence

import pyqtgraph

from sidecut.ui.widgets.theme import COLOURS


class LinePlot(pyqtgraph.PlotWidget):  # type: ignore[misc]
    def __init__(self, across: str, up: str, *, legend_low: bool = False) -> None:
        super().__init__(background=COLOURS["paper"], enableMenu=False)
        self.setAccessibleName(f"{up} by {across}")
        self.setMouseEnabled(x=False, y=False)
        self.hideButtons()
        self.addLegend(offset=(8, -8) if legend_low else (-8, 8), labelTextColor=COLOURS["ink"])
        for side, text in (("bottom", across), ("left", up)):
            axis = self.getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setPen(COLOURS["edge"])
            axis.setTextPen(COLOURS["quiet"])
            axis.setLabel(text)

    def add_line(self, name: str, x: Sequence[float], y: Sequence[float], colour: str) -> None:
        self.plot(x, y, name=name, pen=pyqtgraph.mkPen(colour, width=2), antialias=len(x) < 500)
