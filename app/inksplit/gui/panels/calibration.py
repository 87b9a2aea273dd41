"""The ties between the calibration panel and the case."""

from PySide6.QtGui import QShowEvent

from inksplit.colour.table import to_floats
from inksplit.gui.calibration.panel import CalibrationPanel
from inksplit.gui.desk import Desk
from inksplit.gui.parts import Command, Panel
from inksplit.profiles.profile import Profile

CURSOR = "#8a8d93"


class CaseCalibration(CalibrationPanel):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk, self.session = desk, desk.session
        self.chosen.connect(self._calibrate)
        self.uncorrected_toggled.connect(lambda on: desk.display.restyle(uncorrected=on))
        self.outside_toggled.connect(lambda on: desk.display.restyle(outside=on))
        desk.display.hovered.connect(self._read_colours)
        desk.live.changed.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow()

    def _follow(self) -> None:
        self.show_profile(self.session.analysis.profile if self.session.is_open else None)
        self._read_colours(None)

    def _calibrate(self, profile: Profile | None) -> None:
        if self.session.is_open:
            self.session.change(profile=profile)
            self.desk.display.panel_wanted.emit("Calibration")
        else:
            self.show_profile(None)
            self.desk.say("It is in the library: open a scan, and pick it under Calibration.")

    def _read_colours(self, pixel: tuple[int, int] | None) -> None:
        glance = self.desk.live.glance
        if self.profile and glance and not self.visibleRegion().isEmpty():
            brushes = [brush for brush in self.session.kind.brushes if brush.role in glance.means]
            colours = {brush.name: (glance.means[brush.role], brush.colour) for brush in brushes}
            if pixel:
                colours["Cursor"] = to_floats(self.session.scan.pixels[pixel[1], pixel[0]]), CURSOR
            self.show_colours(colours)


def _panel(desk: Desk) -> CaseCalibration:
    panel = desk.window.findChild(CaseCalibration)
    assert panel
    return panel


PANELS = (Panel("Calibration", "right", 9, CaseCalibration),)
COMMANDS = (
    Command(
        "load-profile",
        "&Load profile…",
        "Load an InkSplit or ICC profile",
        "Analysis",
        80,
        lambda desk: _panel(desk).load(),
        needs_case=False,
    ),
    Command(
        "build-profile",
        "&Build profile from a chart…",
        "Calibrate a scanner or camera",
        "Analysis",
        81,
        lambda desk: _panel(desk).build(),
        needs_case=False,
    ),
)
