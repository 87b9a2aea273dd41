"""The window's part of a survey, which is picked from a gallery of its views."""

from inksplit.case import edits
from inksplit.engine.kind import Kind, as_kind
from inksplit.engine.result import Result
from inksplit.gui import gallery
from inksplit.gui.desk import Desk
from inksplit.gui.kind_view import KindView


class SurveyView(KindView):
    panel = "Histograms"
    keys = "Ctrl+Shift+U"

    def choose(self, desk: Desk, kind: Kind) -> None:
        case = as_kind(desk.session.case, desk.session.analysis, kind)
        analysis = case.analysis(desk.session.place.analysis) or desk.session.analysis
        views = kind.views.items()
        gallery.offer(
            desk, "Survey", [gallery.Option(t, edits.with_changes(case, analysis, view=v)) for v, t in views]
        )

    def next_step(self, desk: Desk, result: Result) -> tuple[str, bool]:
        return (
            "A survey needs no painting. Pick another view, or choose Separate to paint and remove an ink.",
            False,
        )


VIEW = SurveyView()
