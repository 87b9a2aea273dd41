"""The middle of the window while a case is open: the hint, the page and its toolbars."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QSlider, QSpinBox, QSplitter, QToolBar, QWidget

from inksplit.gui.canvas.canvas import Canvas
from inksplit.gui.desk import Desk
from inksplit.gui.kind_view import view_of
from inksplit.gui.parts import Tool, declared
from inksplit.gui.shell.actions import Actions
from inksplit.gui.shell.beside import Beside
from inksplit.gui.widgets import PROBLEM, described, plain_tip, text
from inksplit.imaging.marks import WIDEST

HINT = "padding: 3px 8px; background: palette(alternate-base); color: palette(text);"
GREY = "This page has no colour. To tell its inks apart, add a capture: drop one on it."
STACK = f"{GREY} If this file is a stack of bands, choose File, Use other pages as bands."


class Workspace(QWidget):
    def __init__(self, desk: Desk, actions: Actions) -> None:
        super().__init__()
        self.desk, display = desk, desk.display
        self.canvas, self.hint = Canvas(desk), text()
        self._tools: dict[str, Tool] = {tool.name: tool for tool in declared("TOOLS")}
        self.readout, self.zoom = QLabel(), QLabel()
        self.width_box = described(
            QSpinBox(), "Brush size", "The brush's width in pixels of the scan ([ and ])"
        )
        self.width_box.setRange(1, WIDEST)
        self.width_box.setSuffix(" px")
        self.width_box.editingFinished.connect(self.width_box.clearFocus)
        self.width_box.valueChanged.connect(desk.hand.resize)
        self.opacity = described(
            QSlider(Qt.Orientation.Horizontal), "Opacity", "How strongly the paint shows"
        )
        self.opacity.setRange(10, 100)
        self.opacity.setFixedWidth(70)
        self.opacity.setValue(round(100 * display.look.opacity))
        self.opacity.valueChanged.connect(lambda value: display.restyle(opacity=value / 100))

        self.bar = QToolBar("Toolbar", movable=False)
        self.bar.setObjectName("toolbar")
        widgets = QLabel(" Size "), self.width_box, QLabel("  Opacity "), self.opacity
        actions.fill(self.bar, "top", {40 + index: widget for index, widget in enumerate(widgets)})
        self.tools = QToolBar(orientation=Qt.Orientation.Vertical)
        actions.fill(self.tools, "side")
        self.views = QToolBar()
        actions.fill(self.views, "view")
        self.beside, panes = Beside(desk), QSplitter(childrenCollapsible=False)
        panes.addWidget(self.canvas)
        panes.addWidget(self.beside)
        panes.setSizes([1000, 1000])  # halves, whatever the width

        self.hint.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 8)  # so that the page never jumps
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(0)
        grid.addWidget(self.hint, 0, 0, 1, 2)
        grid.addWidget(self.tools, 1, 0)
        grid.addWidget(panes, 1, 1)
        grid.setRowStretch(1, 1)
        desk.live.changed.connect(self._follow)
        desk.hand.changed.connect(self._show_width)
        desk.hand.changed.connect(self._follow)
        display.hovered.connect(self._read_out)
        display.moved.connect(
            lambda: self.zoom.setText(f" {display.viewport.scale:.0%} " * desk.session.is_open)
        )

    def _show_width(self) -> None:
        if self.width_box.value() != self.desk.hand.width:
            with QSignalBlocker(self.width_box):
                self.width_box.setValue(self.desk.hand.width)

    def _follow(self) -> None:
        if self.desk.session.is_open:
            words, problem = view_of(self.desk.session.analysis.kind).hint(self.desk)
            if (tool := self._tools[self.desk.hand.tool]).menu == "Bench":
                words = f"{tool.words.replace('&', '')}: {tool.tip[0].lower()}{tool.tip[1:]}."
            elif (page := self.desk.live.ready) and len(page.source.bands) == 1:
                words, problem = STACK if page.source.scan.pages > 1 else GREY, True
            elif self.desk.session.locked and not problem:
                words = self.desk.session.locked
            self.hint.setText(words)
            self.hint.setToolTip(plain_tip(words))
            if self.hint.styleSheet() != (style := PROBLEM if problem else HINT):
                self.hint.setStyleSheet(style)

    def _read_out(self, pixel: tuple[int, int] | None) -> None:
        if pixel is None:
            self.readout.clear()
            return
        values = self.desk.session.scan.pixels[pixel[1], pixel[0]]
        colour = "  ".join(
            f"{name} {value}" for name, value in zip("RGB" if len(values) > 1 else ["Grey"], values)
        )
        self.readout.setText(f"x {pixel[0]}, y {pixel[1]}    {colour}  ")
