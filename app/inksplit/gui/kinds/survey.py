"""The window's part of a survey, which is picked from a gallery of its views."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QCheckBox, QWidget

from inksplit.case import edits
from inksplit.engine.kind import Kind, with_settings
from inksplit.engine.kinds.survey import KIND
from inksplit.engine.result import Result
from inksplit.gui import gallery
from inksplit.gui.desk import Desk
from inksplit.gui.kind_view import KindView, starting
from inksplit.gui.widgets import described

SETTLING = 250  # ms for which the view must rest


class Following(QCheckBox):
    """While it is ticked, the survey is scaled to the region in view. One Undo takes back all the moves."""

    def __init__(self, desk: Desk) -> None:
        super().__init__("Scale to the view as it moves")
        described(
            self,
            "Scale to the view",
            "Sets the components and the contrast from the part of the page in view",
        )
        self.desk, self._timer = desk, QTimer(self, singleShot=True, interval=SETTLING)
        self._place: object = None
        self._timer.timeout.connect(self._scale)
        self.toggled.connect(lambda _: self._timer.start())
        desk.display.moved.connect(self._timer.start)
        desk.session.changed.connect(self._follow)

    def _follow(self) -> None:
        """A survey that has been recorded stays as it is, however it is looked at."""
        session = self.desk.session
        place = session.is_open and session.kind is KIND and not session.analysis.record and session.place
        if place != self._place:
            self._place = place
            self.setChecked(bool(place) and not session.locked)

    def _scale(self) -> None:
        session, region = self.desk.session, self.desk.display.visible()
        if (
            self.isChecked()
            and session.is_open
            and session.kind is KIND
            and min(region[2] - region[0], region[3] - region[1]) > 1
        ):
            session.adjust(self, region=region)


class SurveyView(KindView):
    panel = "Histograms"
    keys = "Ctrl+Shift+U"

    def settings(self, desk: Desk) -> QWidget:
        return Following(desk)

    def choose(self, desk: Desk, kind: Kind) -> None:
        case, analysis = starting(desk, kind)
        if analysis.id != desk.session.place.analysis:  # the gallery changes the open analysis
            desk.session.edit(case := edits.with_analysis(case, analysis), analysis=analysis.id, step=0)
        analysis, views = with_settings(analysis, region=desk.display.visible()), kind.views.items()
        gallery.offer(
            desk, "Survey", [gallery.Option(t, edits.with_changes(case, analysis, view=v)) for v, t in views]
        )

    def next_step(self, desk: Desk, result: Result) -> tuple[str, bool]:
        return (
            "A survey needs no painting. Pick another view, or choose Separate to paint and remove an ink.",
            False,
        )


VIEW = SurveyView()
