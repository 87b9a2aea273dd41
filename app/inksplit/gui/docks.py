"""The side panels in their docks, and the ties between the calibration panel and the case."""

from collections.abc import Mapping
from itertools import pairwise

from PySide6.QtCore import QByteArray, QObject, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QDockWidget, QFrame, QMainWindow, QScrollArea, QTabWidget, QWidget

from inksplit.colour.table import to_floats
from inksplit.drawing.style import BRUSHES
from inksplit.gui.calibration.panel import CalibrationPanel
from inksplit.gui.canvas.canvas import Canvas
from inksplit.gui.dialogs import settings
from inksplit.gui.panels.analysis import AnalysisPanel
from inksplit.gui.panels.details import DetailsPanel
from inksplit.gui.panels.evidence import EvidencePanel
from inksplit.gui.panels.finding import FindingPanel
from inksplit.gui.panels.histograms import HistogramPanel
from inksplit.profiles.profile import Profile

LEFT, RIGHT = Qt.DockWidgetArea.LeftDockWidgetArea, Qt.DockWidgetArea.RightDockWidgetArea
CURSOR = "#8a8d93"


class Docks(QObject):
    def __init__(self, window: QMainWindow, canvas: Canvas, actions: Mapping[str, QAction]) -> None:
        super().__init__(window)
        self.window, self.live, self.session = window, canvas.live, canvas.session
        self.analysis = AnalysisPanel(self.session, actions)
        self.evidence, self.details = EvidencePanel(self.session), DetailsPanel(self.session)
        self.histograms, self.finding = HistogramPanel(self.live), FindingPanel(self.live)
        self.calibration = CalibrationPanel()
        self.all: dict[str, QDockWidget] = {}
        window.setTabPosition(LEFT | RIGHT, QTabWidget.TabPosition.North)
        self._stack(LEFT, 280, {"Analysis": self.analysis, "Evidence": self.evidence, "Case": self.details})
        self._stack(
            RIGHT,
            330,
            {"Histograms": self.histograms, "Finding": self.finding, "Calibration": self.calibration},
        )
        self._original = window.saveState()
        self._arranged = settings().value("layout", self._original)
        self._shown, self._comparing = True, False
        self._profile: Profile | None = None
        self._show(False)

        self.calibration.chosen.connect(self._calibrate)
        self.calibration.uncorrected_toggled.connect(lambda on: canvas.restyle(uncorrected=on))
        self.calibration.outside_toggled.connect(lambda on: canvas.restyle(outside=on))
        canvas.hovered.connect(self._show_colours)
        self.live.changed.connect(self._follow)
        self.all["Calibration"].visibilityChanged.connect(lambda: self._show_colours(None))

    def _stack(self, area: Qt.DockWidgetArea, width: int, panels: dict[str, QWidget]) -> None:
        docks = []
        for title, panel in panels.items():
            scroll = QScrollArea(widgetResizable=True)
            scroll.setFrameShape(QFrame.Shape.NoFrame)
            scroll.setWidget(panel)
            scroll.setMinimumWidth(width)
            self.all[title] = dock = QDockWidget(title, self.window)
            dock.setObjectName(title)
            dock.setWidget(scroll)
            dock.setTitleBarWidget(QWidget())  # its tab names it already
            self.window.addDockWidget(area, dock)
            docks.append(dock)
        for earlier, later in pairwise(docks):
            self.window.tabifyDockWidget(earlier, later)
        docks[0].raise_()
        self.window.resizeDocks(docks[:1], [width], Qt.Orientation.Horizontal)

    def _show(self, shown: bool) -> None:
        """The start page has no panels."""
        if shown == self._shown:
            return
        self._shown = shown
        if shown:
            self.window.restoreState(QByteArray(self._arranged))  # type: ignore[call-overload]
        for dock in self.all.values():
            dock.toggleViewAction().setEnabled(shown)
            if not shown:
                dock.hide()

    def remember(self) -> None:
        if self._shown:
            self._arranged = self.window.saveState()
            settings().setValue("layout", self._arranged)

    def reset(self) -> None:
        self.window.restoreState(self._original)

    def bring_up(self, title: str) -> None:
        if self._shown:
            self.all[title].show()
            self.all[title].raise_()

    def _follow(self) -> None:
        session = self.session
        if not session.is_open:
            self.remember()
        self._show(session.is_open)
        comparing = session.is_open and session.analysis.mode == "compare"
        if comparing != self._comparing:
            self._comparing = comparing
            self.bring_up("Finding" if comparing else "Histograms")
        if (profile := session.analysis.profile if session.is_open else None) is not self._profile:
            self._profile = profile
            self.calibration.show_profile(profile)
        self._show_colours(None)

    def _calibrate(self, profile: Profile | None) -> None:
        if self.session.is_open:
            self.session.change(profile=profile)
            self.bring_up("Calibration")
        else:
            self.calibration.show_profile(None)
            self.window.statusBar().showMessage(
                "It is in the library: open a scan, and pick it under Calibration."
            )

    def _show_colours(self, pixel: tuple[int, int] | None) -> None:
        if self._profile and not self.calibration.visibleRegion().isEmpty():
            names = self.session.names
            colours = {
                names[label]: (rgb, BRUSHES[label]) for label, rgb in sorted(self.live.glance.inks.items())
            }
            if pixel:
                colours["Cursor"] = to_floats(self.session.scan.pixels[pixel[1], pixel[0]]), CURSOR
            self.calibration.show_colours(colours)
