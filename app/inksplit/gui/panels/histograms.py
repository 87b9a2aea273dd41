"""Both of the paper's histograms, one above the other."""

from PySide6.QtWidgets import QVBoxLayout, QWidget

from inksplit.drawing.features import paint_features
from inksplit.drawing.images import SHARPNESS
from inksplit.gui.desk import Desk
from inksplit.gui.parts import Command, Panel
from inksplit.gui.plots.cube import CubePlot
from inksplit.gui.plots.features import FeaturePlot, ink_names
from inksplit.gui.tasks.exports import export_plot
from inksplit.gui.widgets import Choice, row, text

SCOPES = {0: "Whole page", 1: "Painted"}


class HistogramPanel(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.features, self.cube = FeaturePlot(desk.live), CubePlot(desk.live)
        self.scope = Choice(
            "Pixels shown", "Which pixels the colour histogram counts", self.cube.show_painted
        )
        self.scope.offer(SCOPES, 0)
        title = text("Colour histogram", bold=True)
        title.setWordWrap(False)
        column = QVBoxLayout(self)
        column.setContentsMargins(6, 6, 6, 6)
        column.addWidget(text("Feature histogram", bold=True))
        column.addWidget(self.features, 6)
        column.addLayout(row(title, self.scope))
        column.addWidget(self.cube, 5)


def _export_features(desk: Desk) -> None:
    histogram, names = desk.live.glance and desk.live.glance.histogram, ink_names(desk.session)
    assert histogram
    export_plot(
        desk, "feature histogram", lambda on, rect, ink: paint_features(on, rect, histogram, ink, names)
    )


def _export_cube(desk: Desk) -> None:
    """As it is turned on screen."""
    plot = desk.window.findChild(CubePlot)
    if plot and (paint := plot.painter(SHARPNESS)):
        export_plot(desk, "colour histogram", paint)


PANELS = (Panel("Histograms", "right", 0, HistogramPanel),)
COMMANDS = (
    Command(
        "export-features",
        "&Feature histogram…",
        "Write the 2-D histogram as a picture",
        "File/Export other",
        0,
        _export_features,
        enabled=lambda desk: desk.live.glance and desk.live.glance.histogram,
    ),
    Command(
        "export-cube",
        "&Colour histogram…",
        "Write the 3-D histogram as a picture",
        "File/Export other",
        1,
        _export_cube,
        enabled=lambda desk: desk.live.glance,
    ),
)
