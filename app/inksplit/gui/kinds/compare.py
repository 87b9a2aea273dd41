"""The window's part of a comparison: its finding, and what that rests on."""

from collections.abc import Iterable

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QVBoxLayout, QWidget

from inksplit.case import edits
from inksplit.drawing.comparison import paint_comparison
from inksplit.engine.kind import Kind, settings_of
from inksplit.engine.kinds.compare import KIND, MOST_POOLING, Compared, Settings
from inksplit.engine.rates import Rate
from inksplit.engine.result import Result
from inksplit.gui.desk import Desk
from inksplit.gui.kind_view import KindView, starting
from inksplit.gui.parts import Command
from inksplit.gui.state.live import Live
from inksplit.gui.tasks.exports import export_plot
from inksplit.gui.widgets import Dial, Folding, button, described, form, text
from inksplit.methods.comparison.finding import Comparison
from inksplit.methods.comparison.verdict import DIFFERENT
from inksplit.methods.comparison.wording import HEADLINES

LARGE = 1.6  # times the usual size, for the verdict


class ComparisonPlot(QWidget):
    comparison: Comparison | None = None

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.comparison:
            with QPainter(self) as painter:
                paint_comparison(painter, QRectF(self.rect()), self.comparison, self.palette().text().color())


class ErrorRates(Folding):
    def __init__(self) -> None:
        super().__init__("Measured error rates", "How often the method erred on other documents")
        self.words = text(quiet=True)
        self.rows.addRow(self.words)

    def show_rates(self, rates: Iterable[Rate]) -> None:
        self.words.setText("\n\n".join(rate.words for rate in rates))


def verdict_label() -> QLabel:
    label = text(bold=True)
    font = label.font()
    font.setPointSizeF(LARGE * font.pointSizeF())
    label.setFont(font)
    return label


def _figures(comparison: Comparison) -> list[str]:
    """Only a difference gets figures: beneath any other finding they would read as evidence of one."""
    if comparison.finding != DIFFERENT or not comparison.contrast:
        return []
    control = (
        [f"Parts of the control differ by {comparison.control:.1f} times."] if comparison.control else []
    )
    return [f"The entries differ by {comparison.contrast.ratio:.1f} times the one-pen limit.", *control]


class FindingPanel(QWidget):
    def __init__(self, live: Live) -> None:
        super().__init__()
        self.live = live
        self.headline, self.statement, self.basis, self.rates = verdict_label(), text(), text(), ErrorRates()
        tip = "The difference in colour between the entries, beside the variation within each"
        self.plot = described(ComparisonPlot(), "Comparison plot", tip)
        self.plot.setMinimumHeight(270)
        column = QVBoxLayout(self)
        for widget in (self.headline, self.statement, self.plot, self.basis, self.rates):
            column.addWidget(widget)
        column.addStretch()
        live.changed.connect(self._follow)

    def _follow(self) -> None:
        result = self.live.preview.result
        for widget in (self.plot, self.basis, self.rates):
            widget.setVisible(isinstance(result, Compared))
        if not isinstance(result, Compared):
            self.headline.setText("No finding yet")
            self.statement.setText(
                "Paint entry A and entry B. If you do not know where to look, choose Ink map."
            )
            return
        self.plot.comparison = result.comparison
        self.headline.setText(HEADLINES[result.finding])
        self.statement.setText(result.statement)
        self.basis.setText(" ".join([*_figures(result.comparison), result.reading]))
        self.rates.show_rates(result.rates)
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

    def choose(self, desk: Desk, kind: Kind) -> None:
        if desk.session.kind is not kind:
            case, analysis = starting(desk, kind)
            desk.session.edit(
                edits.with_changes(case, analysis, view="colours"), analysis=analysis.id, step=0
            )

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
        lambda desk: desk.session.change(view="colours" if _is_published(desk) else "false-colour"),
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
