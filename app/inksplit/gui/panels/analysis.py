"""The open analysis: its kind, inks and view, its kind's own controls, and its levels and cleaning."""

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QCheckBox, QGridLayout, QVBoxLayout, QWidget

from inksplit.engine.agreement import earlier_method
from inksplit.engine.kind import all_kinds
from inksplit.gui.desk import Desk
from inksplit.gui.panels.finding import ByKind
from inksplit.gui.panels.inks import InkList
from inksplit.gui.parts import Panel
from inksplit.gui.widgets import PROBLEM, Choice, Dial, Folding, button, described, form, row, text
from inksplit.methods.cleaning.steps import RADII, WINDOWS

KINDS_IN_A_ROW = 3


class AnalysisPanel(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.session = session = desk.session
        self.earlier = text()
        self.earlier.setStyleSheet(PROBLEM)
        self.inks = InkList(desk)
        self.view = Choice("View", "What the result shows", lambda view: session.change(view=view))
        self.controls = ByKind(desk, lambda view: view.settings(desk))
        self.levels = {
            "black": Dial("Black point", "Values below this become black in the result", 0, 0.99, 0.01),
            "white": Dial("White point", "Values above this become white in the result", 0.01, 1, 0.01),
            "gamma": Dial("Gamma", "Above 1 lightens the result's middle tones", 0.2, 3, 0.01),
        }
        self.even = Dial(
            "Even paper", "Evens out paper and lighting over a window of this many pixels", 0, 1000, 10, True
        )
        self.denoise = Dial(
            "Colour noise", "Smooths colour over a radius of this many pixels", 0, 6, 0.5, True
        )
        self.fringes = described(
            QCheckBox("Correct colour fringes"), "Fringes", "Realigns red and blue with green"
        )
        self._lay_out(desk)
        for name, dial in self.levels.items():
            dial.edited.connect(lambda value, gesture, name=name: self._level(name, value, gesture))
        self.even.edited.connect(
            lambda px, gesture: self._clean(gesture, even_paper=int(px and max(px, WINDOWS[0])))
        )
        self.denoise.edited.connect(
            lambda px, gesture: self._clean(gesture, denoise=px and max(px, RADII[0]))
        )
        self.fringes.clicked.connect(lambda on: self._clean(None, fringes=on))
        session.changed.connect(self._follow)

    def _lay_out(self, desk: Desk) -> None:
        kinds, self._painting, viewing = QGridLayout(), QWidget(), QWidget()
        kinds.setSpacing(3)
        for index, kind in enumerate(all_kinds()):
            kinds.addWidget(button(desk.actions[kind.key]), *divmod(index, KINDS_IN_A_ROW))
        painting = form(self._painting)
        painting.addRow(self.inks)
        painting.addRow(row(*(button(desk.actions[name]) for name in ("new-ink", "rename-ink"))))
        form(viewing).addRow("View", self.view)
        levels = Folding("Levels of the result", "Darken or lighten the result")
        for name, dial in self.levels.items():
            levels.rows.addRow(name.capitalize(), dial)
        self._cleaning = Folding("Cleaning", "These look at neighbouring pixels, and the report says so")
        self._cleaning.rows.addRow("Paper", self.even)
        self._cleaning.rows.addRow("Denoise", self.denoise)
        self._cleaning.rows.addRow(self.fringes)
        self._levels = levels
        column = QVBoxLayout(self)
        column.setContentsMargins(6, 6, 6, 6)
        column.setSpacing(5)
        column.addWidget(self.earlier)
        column.addLayout(kinds)
        for widget in (self._painting, viewing, self.controls, levels, self._cleaning):
            column.addWidget(widget)
        column.addStretch(1)

    def _level(self, name: str, value: float, gesture: object) -> None:
        levels = self.session.analysis.levels
        if name == "black":
            value = min(value, max(round(levels.white - 0.01, 4), 0))
        elif name == "white":
            value = max(value, min(round(levels.black + 0.01, 4), 1))
        self.session.change(gesture, levels=replace(levels, **{name: value}))
        self._follow()

    def _clean(self, gesture: object, **changes: Any) -> None:
        self.session.change(gesture, cleaning=replace(self.session.analysis.cleaning, **changes))
        self._follow()

    def _follow(self) -> None:
        if not self.session.is_open:
            return
        analysis, kind, earlier = self.session.analysis, self.session.kind, earlier_method(self.session.work)
        self.earlier.setVisible(bool(earlier))
        self.earlier.setText(
            f"The recorded result {earlier}. The picture is today's; File, Recompute case records it."
        )
        self.view.offer(kind.views, analysis.view)
        self._painting.setVisible(bool(kind.brushes))
        self._cleaning.setVisible(kind.cleanable)
        for name, dial in self.levels.items():
            dial.show_value(getattr(analysis.levels, name))
        self.even.show_value(analysis.cleaning.even_paper)
        self.denoise.show_value(analysis.cleaning.denoise)
        self.fringes.setChecked(analysis.cleaning.fringes)
        self._levels.mark(analysis.levels != type(analysis.levels)())
        self._cleaning.mark(analysis.cleaning != type(analysis.cleaning)())


PANELS = (Panel("Analysis", "left", 0, AnalysisPanel),)
