"""The window's part of a comparison: its finding, and what that rests on."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from inksplit.drawing.comparison import paint_comparison
from inksplit.engine.kind import settings_of
from inksplit.engine.kinds.compare import KIND, MOST_POOLING, Compared, Settings
from inksplit.engine.result import Result
from inksplit.gui.desk import Desk
from inksplit.gui.kind_view import KindView
from inksplit.gui.parts import Command
from inksplit.gui.state.live import Live
from inksplit.gui.tasks.exports import export_plot
from inksplit.gui.widgets import Dial, button, described, form, text
from inksplit.methods.comparison.rates import ERROR_RATES
from inksplit.methods.comparison.result import DIFFERENT, Comparison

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
    comparison: Comparison | None = None

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.comparison:
            with QPainter(self) as painter:
                paint_comparison(painter, QRectF(self.rect()), self.comparison, self.palette().text().color())


def _rates() -> str:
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
        self.plot.comparison = comparison = result.comparison if isinstance(result, Compared) else None
        for widget in (self.plot, self._basis, self._rates_title, self._rates):
            widget.setVisible(comparison is not None)
        if not (result and comparison):
            self.headline.setText("No finding yet")
            self.statement.setText("Paint some paper, entry A and entry B.")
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


class Controls(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.session = desk.session
        tip = "Scales how far colour is averaged along strokes in the picture"
        self.pooling = Dial("Pooling", tip, 0, MOST_POOLING, 0.1, True)
        self.pooling.edited.connect(lambda value, gesture: self.session.adjust(gesture, pooling=value))
        rows = form(self)
        rows.addRow("Pooling", self.pooling)
        rows.addRow(button(desk.actions["published"]))
        self.session.changed.connect(self._follow)

    def _follow(self) -> None:
        if self.session.is_open and self.session.kind is KIND:
            self.pooling.show_value(settings_of(self.session.analysis, Settings).pooling)


class ComparisonView(KindView):
    keys = "Ctrl+Shift+C"

    def settings(self, desk: Desk) -> QWidget:
        return Controls(desk)

    def findings(self, desk: Desk) -> QWidget:
        return FindingPanel(desk.live)

    def next_step(self, desk: Desk, result: Result) -> tuple[str, bool]:
        if result.analysis.view == "false-colour" and result.finding != DIFFERENT:
            return (
                "No difference was found. This false colour splits even one ink in two, so it shows none.",
                True,
            )
        return "Paint all of each entry, read the Finding panel, and then write the report.", False


def _is_published(desk: Desk) -> bool:
    return desk.session.kind is KIND and desk.session.analysis.view == "false-colour"


def _export_plot(desk: Desk) -> None:
    result = desk.live.preview.result
    assert isinstance(result, Compared)
    export_plot(
        desk, "comparison plot", lambda on, rect, ink: paint_comparison(on, rect, result.comparison, ink)
    )


VIEW = ComparisonView()
COMMANDS = (
    Command(
        "published",
        "Published false colour",
        "Berger and Veenman's picture, with no pooling",
        "Analysis",
        13,
        lambda desk: desk.session.change(
            view=next(iter(KIND.views)) if _is_published(desk) else "false-colour"
        ),
        "F",
        lambda desk: desk.session.kind is KIND,
        checked=_is_published,
    ),
    Command(
        "export-comparison",
        "Com&parison plot…",
        "Write the comparison's plot as a picture",
        "File/Export other",
        2,
        _export_plot,
        enabled=lambda desk: isinstance(desk.live.preview.result, Compared),
    ),
)
