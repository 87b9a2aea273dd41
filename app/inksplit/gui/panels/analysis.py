"""The settings of the current analysis."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QFormLayout, QMenu, QToolButton, QWidget

from inksplit.case import edits
from inksplit.case.case import MOST_POOLING
from inksplit.case.choices import METHODS, VIEWS
from inksplit.case.edits import Place
from inksplit.gui.session import Session
from inksplit.gui.widgets import Choice, Dial, button, described, row, text
from inksplit.methods.cleaning.steps import RADII, WINDOWS


class AnalysisPanel(QWidget):
    def __init__(self, session: Session, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self.session = session
        self.analyses = Choice(
            "Analysis", "A page can hold any number of named analyses", self._go_to_analysis
        )
        self.passes = Choice("Pass", "Each pass removes one ink, and has masks of its own", self._go_to_pass)
        self.method = Choice("Method", "How this pass separates its two inks", self.use_method)
        self.view = Choice("View", "What the result shows", lambda view: session.change(view=view))
        self.pooling = Dial(
            "Pooling",
            "Scales how far colour is averaged along strokes in the picture",
            0,
            MOST_POOLING,
            0.1,
            True,
        )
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
        self.limits = described(QCheckBox("Mark where it cannot see"), "Limits", actions["limits"].toolTip())
        self._lay_out(actions)
        self._connect(actions)

    def _lay_out(self, actions: Mapping[str, QAction]) -> None:
        more = described(QToolButton(), "Manage analyses", "Add, copy, rename or delete an analysis")
        more.setText("Edit ")
        more.setMenu(QMenu(more))
        more.menu().addActions([actions[f"{verb}-analysis"] for verb in ("new", "copy", "rename", "delete")])
        more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self._form = form = QFormLayout(self)
        form.setVerticalSpacing(6)
        form.addRow(row(self.analyses, more))
        form.addRow(row(*(button(actions[mode]) for mode in VIEWS)))
        form.addRow("View", self.view)
        first = form.rowCount()
        form.addRow("Method", self.method)
        form.addRow("", button(actions["methods"]))
        form.addRow(
            "Pass",
            row(self.passes, button(actions["add-pass"], False), button(actions["delete-pass"], False)),
        )
        form.addRow(self.limits)
        self._separating = range(first, form.rowCount())
        form.addRow("Pooling", self.pooling)
        self._published = button(actions["published"])
        form.addRow(self._published)
        form.addRow(self._heading("Levels of the result"))
        for name, dial in self.levels.items():
            form.addRow(name.capitalize(), dial)
        first = form.rowCount()
        form.addRow(self._heading("Cleaning"))
        form.addRow(text("These look at neighbouring pixels, and the report says so.", quiet=True))
        form.addRow("Even paper", self.even)
        form.addRow("Denoise", self.denoise)
        form.addRow(self.fringes)
        self._cleaning = range(first, form.rowCount())

    @staticmethod
    def _heading(words: str) -> QWidget:
        label = text(words, bold=True)
        label.setContentsMargins(0, 10, 0, 0)
        return label

    def _connect(self, actions: Mapping[str, QAction]) -> None:
        self.pooling.edited.connect(lambda value, gesture: self.session.change(gesture, pooling=value))
        for name, dial in self.levels.items():
            dial.edited.connect(lambda value, gesture, name=name: self._level(name, value, gesture))
        self.even.edited.connect(
            lambda px, gesture: self._clean(gesture, even_paper=int(px and max(px, WINDOWS[0])))
        )
        self.denoise.edited.connect(
            lambda px, gesture: self._clean(gesture, denoise=px and max(px, RADII[0]))
        )
        self.fringes.clicked.connect(lambda on: self._clean(None, fringes=on))
        self.limits.clicked.connect(actions["limits"].trigger)
        actions["limits"].toggled.connect(self.limits.setChecked)
        self.session.changed.connect(self._follow)

    def _go_to_analysis(self, index: int) -> None:
        self.session.go(Place(self.session.place.page, index))

    def _go_to_pass(self, index: int) -> None:
        self.session.go(replace(self.session.place, pass_=index))

    def use_method(self, method: str) -> None:
        self.session.edit(edits.with_pass(self.session.analysis, self.session.pass_index, method=method))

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
        session = self.session
        if not session.is_open:
            return
        analysis, count = session.analysis, len(session.analysis.passes)
        self.analyses.offer(
            {n: each.name for n, each in enumerate(session.page.analyses)}, session.place.analysis
        )
        self.passes.offer({n: f"{n + 1} of {count}" for n in range(count)}, session.pass_index)
        self.method.offer(METHODS, analysis.passes[session.pass_index].method)
        self.view.offer(VIEWS[analysis.mode], analysis.view)
        for index in self._separating:
            self._form.setRowVisible(index, analysis.mode == "separate")
        for index in self._cleaning:
            self._form.setRowVisible(index, analysis.mode != "compare")
        for widget in (self.pooling, self._published):
            self._form.setRowVisible(widget, analysis.mode == "compare")
        self.pooling.show_value(analysis.pooling)
        for name, dial in self.levels.items():
            dial.show_value(getattr(analysis.levels, name))
        self.even.show_value(analysis.cleaning.even_paper)
        self.denoise.show_value(analysis.cleaning.denoise)
        self.fringes.setChecked(analysis.cleaning.fringes)
