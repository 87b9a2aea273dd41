"""Both of the paper's histograms, one above the other."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QSizePolicy, QVBoxLayout, QWidget

from inksplit.basics import DESIRED, UNDESIRED
from inksplit.drawing.style import ON_GREY
from inksplit.gui.live import Live
from inksplit.gui.plots.cube import CubePlot
from inksplit.gui.widgets import Choice, described, row, text

if TYPE_CHECKING:
    from inksplit.gui.plots.features import FeaturePlot

SCOPES = {0: "Whole page", 1: "Painted pixels"}


def _legend(names: dict[int, str]) -> str:
    entries = [
        ("+", ON_GREY[DESIRED], f"{names[DESIRED]} (white)"),
        ("×", ON_GREY[UNDESIRED], f"{names[UNDESIRED]} (black)"),
        ("━", "black", "SVM line"),
        ("╍", "black", "Margins"),
        ("●", "white", "Cluster means"),
        ("◆", "black", "Parameter points"),
    ]
    key = '<td align="center" width="16" bgcolor="#808080"><b style="color: {1}">{0}</b></td><td>{2}</td>'
    cells = [key.format(*entry) for entry in entries]
    rows = "".join(f"<tr>{left}{right}</tr>" for left, right in zip(cells[::2], cells[1::2]))
    return f'<table width="100%" cellspacing="2" style="font-size: small">{rows}</table>'


class HistogramPanel(QWidget):
    def __init__(self, live: Live) -> None:
        super().__init__()
        self.live = live
        self.features: FeaturePlot | None = None
        self.cube = CubePlot(live)
        self._legend = QLabel()
        self._waiting = text("Paint the paper and both inks to see the SVM's line between them.", quiet=True)
        self._waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.scope = Choice(
            "Pixels shown", "Which pixels the colour histogram counts", self.cube.show_painted
        )
        self.scope.offer(SCOPES, 0)
        self._column = column = QVBoxLayout(self)
        column.setContentsMargins(8, 6, 8, 6)
        column.addWidget(text("Feature histogram", bold=True))
        column.addWidget(self._waiting, 1)
        column.addWidget(self._legend)
        column.addLayout(row(text("Colour histogram", bold=True), self.scope))
        column.addWidget(self.cube, 1)
        live.changed.connect(self._follow)

    def _follow(self) -> None:
        histogram = self.live.glance.histogram
        self._legend.setText(_legend(self.live.session.names))
        if histogram and not self.features:
            from inksplit.gui.plots.features import FeaturePlot  # pyqtgraph is slow to load

            tip = "Each painted pixel's direction from the paper's colour, and the line that parts the inks"
            self.features = described(FeaturePlot(), "Feature histogram", tip)
            self.features.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            self._column.insertWidget(1, self.features, 1)
        if self.features and histogram is not self.features.histogram:
            self.features.show_histogram(histogram)
            self.features.setVisible(histogram is not None)
            self._waiting.setVisible(histogram is None)
