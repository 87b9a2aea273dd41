"""A comparison's finding, and what it rests on."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from inksplit.gui.live import Live
from inksplit.gui.widgets import described, text

if TYPE_CHECKING:
    from inksplit.methods.comparison.finding import Comparison

HEADLINES = {
    "different": "A colour difference was found",
    "not-distinguished": "No colour difference was found",
    "inconclusive": "Inconclusive",
}
KEYS = {
    "grey": "In the picture, ink like A is light, ink like B is dark, and other ink is in relief.",
    "colours": "In the picture, ink like A is blue, ink like B is orange, and other ink is grey.",
    "false-colour": "The picture is the published false colour: A light, B dark, with no pooling.",
}


class ComparisonPlot(QWidget):
    comparison: "Comparison | None" = None

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.comparison:
            from inksplit.drawing.comparison import paint_comparison

            with QPainter(self) as painter:
                paint_comparison(painter, QRectF(self.rect()), self.comparison, self.palette().text().color())


def _rates() -> str:
    from inksplit.methods.comparison.rates import ERROR_RATES

    return "\n\n".join(
        f"{rate.data}: {rate.count} of {rate.total} {rate.pairs} "
        f"(95% interval {rate.interval[0]:.1%} to {rate.interval[1]:.1%})"
        for rate in ERROR_RATES
    )


class FindingPanel(QWidget):
    def __init__(self, live: Live) -> None:
        super().__init__()
        self.live = live
        self.headline, self.statement, self._basis = text(bold=True), text(), text()
        self._rates_title, self._rates = (
            text("Error rates, measured without a profile", bold=True),
            text(quiet=True),
        )
        tip = "The difference between the entries, beside the variation within each"
        self.plot = described(ComparisonPlot(), "Comparison plot", tip)
        self.plot.setMinimumHeight(270)
        column = QVBoxLayout(self)
        for widget in (self.headline, self.statement, self.plot, self._basis, self._rates_title, self._rates):
            column.addWidget(widget)
        column.addStretch()
        live.changed.connect(self._follow)

    def _follow(self) -> None:
        result = self.live.preview.result
        self.plot.comparison = comparison = result.comparison if result else None
        for widget in (self.plot, self._basis, self._rates_title, self._rates):
            widget.setVisible(comparison is not None)
        if not (result and comparison):
            self.headline.setText("No finding yet")
            self.statement.setText("Choose Compare, then paint some paper, entry A and entry B.")
            return
        self.headline.setText(HEADLINES[comparison.finding])
        self.statement.setText(comparison.statement)
        basis = (
            []
            if comparison.accuracy is None
            else [f"Accuracy on held-out strokes: {comparison.accuracy:.0%}."]
        )
        if comparison.control and comparison.contrast:
            basis += [
                f"As multiples of the one-pen limit, the entries differ by {comparison.contrast.ratio:.1f}, "
                f"and parts of the control by {comparison.control.ratio:.1f}."
            ]
        if comparison.finding == "different":
            basis += [f"Colour is pooled along strokes within {comparison.pooling_px:.0f} px."]
            basis += [KEYS[result.analysis.view]]
        self._basis.setText(" ".join(basis))
        self._rates.setText(_rates())
        self.plot.update()
