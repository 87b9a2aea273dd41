"""Keeps the pictures and plots following the session, without ever making it wait."""

from dataclasses import replace
from importlib import import_module

from PySide6.QtCore import QObject, Signal

from inksplit.case.case import Analysis
from inksplit.gui.preview import Glance, Preview, Sheet, make_preview, make_sheet, take_glance
from inksplit.gui.session import Session
from inksplit.gui.worker import Latest


def _plottable(glance: Glance) -> Glance:
    if glance.histogram:
        import_module("pyqtgraph")  # here, so that the window's thread never waits for it
    return glance


class Live(QObject):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session = session
        self.sheet: Sheet | None = None
        self.glance, self.preview = Glance(), Preview()
        self._limits = False
        self._asked: tuple[Analysis, int] | None = None
        self._basis: tuple[object, ...] = ()
        self._painted: frozenset[int] = frozenset()
        self._lanes = self._sheets, self._glances, self._previews = Latest(self), Latest(self), Latest(self)
        self._preparing: object = None
        session.changed.connect(self._follow)

    @property
    def busy(self) -> bool:
        return any(lane.busy for lane in self._lanes)

    def show_limits(self, shown: bool) -> None:
        self._limits, self._asked = shown, None
        self._follow()

    def _withdraw(self) -> None:
        self._glances.drop()
        self._previews.drop()
        self.glance, self.preview, self._asked = Glance(), Preview(), None

    def _follow(self) -> None:
        session = self.session
        if self.sheet and not (session.is_open and self.sheet.source.scan is session.scan):
            self.sheet = None
        if not session.is_open:
            self._sheets.drop()
            self._basis, self._preparing = (), None
            self._withdraw()
        else:
            analysis, painted = session.analysis, session.marks.painted
            # An answer to an older question may stay up for a moment, but never to a different one.
            basis = (session.scan, session.place, analysis.mode, analysis.cleaning, analysis.profile)
            if basis != self._basis or not self._painted <= painted:
                self._withdraw()
            self._basis, self._painted = basis, painted
            self._ask(replace(analysis, name="", crop=None))
        self.changed.emit()

    def _ask(self, analysis: Analysis) -> None:
        scan, sheet, index = self.session.scan, self.sheet, self.session.pass_index
        if not sheet or not sheet.suits(analysis):
            if self._preparing != (wanted := (scan, analysis.cleaning, analysis.profile)):
                self._preparing = wanted
                self._sheets.drop()
                self._sheets.submit(
                    lambda progress: make_sheet(scan, analysis, progress, sheet), self._prepared
                )
            return
        self._sheets.drop()
        self._preparing = None
        if self._asked and self._asked == (analysis, index):
            return
        source, limits = sheet.source, self._limits
        if not self._asked or self._asked[0].passes != analysis.passes:
            self._glances.submit(lambda _: _plottable(take_glance(source, analysis, index)), self._glanced)
        self._previews.submit(lambda _: make_preview(source, analysis, limits), self._previewed)
        self._asked = analysis, index

    def _prepared(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self._follow()

    def _glanced(self, glance: Glance) -> None:
        self.glance = glance
        self.changed.emit()

    def _previewed(self, preview: Preview) -> None:
        self.preview = preview
        self.changed.emit()
