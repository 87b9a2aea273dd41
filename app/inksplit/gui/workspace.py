"""The middle of the window while a case is open: the hint, the page, its tools and the page strip."""

from collections.abc import Mapping

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QGridLayout, QLabel, QSlider, QSpinBox, QToolBar, QToolButton, QWidget

from inksplit.gui.actions import ARRANGEMENTS, LABELS, TOOLS
from inksplit.gui.canvas.canvas import Canvas
from inksplit.gui.hints import hint
from inksplit.gui.live import Live
from inksplit.gui.panels.pages import PageStrip
from inksplit.gui.widgets import described, text
from inksplit.imaging.marks import WIDEST

HINT = "padding: 3px 8px; background: palette(alternate-base); color: palette(text);"
PROBLEM = "padding: 3px 8px; background: #ffe2a8; color: #3d2b00;"


def fill(bar: QToolBar, actions: Mapping[str, QAction], names: str) -> None:
    """ "-" is a separator, and a name ending in "+" shows its words beside its icon."""
    bar.setIconSize(QSize(20, 20))
    for name in names.split():
        if name == "-":
            bar.addSeparator()
            continue
        bar.addAction(action := actions[name.rstrip("+")])
        button = bar.widgetForAction(action)
        assert isinstance(button, QToolButton)
        button.setAccessibleName(action.iconText())
        if name.endswith("+"):
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)


class Workspace(QWidget):
    def __init__(self, live: Live, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self.live, self.commands = live, actions
        self.canvas, self.pages, self.hint = Canvas(live), PageStrip(live), text()
        self.readout, self.zoom = QLabel(), QLabel()
        self.width_box = described(
            QSpinBox(), "Brush size", "The brush's width in pixels of the scan ([ and ])"
        )
        self.width_box.setRange(1, WIDEST)
        self.width_box.setSuffix(" px")
        self.width_box.editingFinished.connect(self.width_box.clearFocus)
        self.width_box.valueChanged.connect(self.canvas.resize_brush)
        self.opacity = described(
            QSlider(Qt.Orientation.Horizontal), "Opacity", "How strongly the paint shows"
        )
        self.opacity.setRange(10, 100)
        self.opacity.setFixedWidth(80)
        self.opacity.setValue(round(100 * self.canvas.look.opacity))
        self.opacity.valueChanged.connect(lambda value: self.canvas.restyle(opacity=value / 100))
        self._page_size: tuple[int, int] | None = None

        self.bar = QToolBar("Toolbar", movable=False)
        self.bar.setObjectName("toolbar")
        fill(self.bar, actions, "open save - undo redo - " + " ".join(f"{name}+" for name in LABELS) + " -")
        for widget in (QLabel(" Size "), self.width_box, QLabel("  Opacity "), self.opacity):
            self.bar.addWidget(widget)
        fill(self.bar, actions, "- suggest+ - export+ report+")
        tools = QToolBar(orientation=Qt.Orientation.Vertical)
        fill(tools, actions, " ".join([*TOOLS, "-", *ARRANGEMENTS, "- fit actual"]))

        self.hint.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 8)  # so that the page never jumps
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(0)
        grid.addWidget(self.hint, 0, 0, 1, 2)
        grid.addWidget(tools, 1, 0)
        grid.addWidget(self.canvas, 1, 1)
        grid.addWidget(self.pages, 2, 0, 1, 2)
        grid.setRowStretch(1, 1)
        live.changed.connect(self._follow)
        for name in ("background", "brush"):
            live.session.opened.connect(actions[name].trigger)
        self.canvas.hovered.connect(self._read_out)
        self.canvas.moved.connect(lambda: self.zoom.setText(f" {self.canvas.viewport.scale:.0%} "))

    def use_label(self, name: str) -> None:
        self.canvas.label = LABELS[name]
        if self.canvas.tool in ("pan", "crop"):
            self.commands["brush"].trigger()
        if not self.canvas.look.marks:
            self.commands["marks"].trigger()
        self.canvas.update()

    def use_tool(self, name: str) -> None:
        self.canvas.tool = name
        self.canvas.update()

    def scale_brush(self, factor: float) -> None:
        width = self.width_box.value()
        self.width_box.setValue(
            max(round(width * factor), width + 1) if factor > 1 else min(round(width * factor), width - 1)
        )

    def _follow(self) -> None:
        session = self.live.session
        if not session.is_open:
            self.zoom.clear()
            return
        if session.scan.size != self._page_size:
            self._page_size = session.scan.size
            self.width_box.setValue(max(round(max(session.scan.size) / 50), 3))
        words, problem = hint(self.live)
        self.hint.setText(words)
        if self.hint.styleSheet() != (style := PROBLEM if problem else HINT):
            self.hint.setStyleSheet(style)

    def _read_out(self, pixel: tuple[int, int] | None) -> None:
        if pixel is None:
            self.readout.clear()
        else:
            red, green, blue = self.live.session.scan.pixels[pixel[1], pixel[0]]
            self.readout.setText(f"x {pixel[0]}, y {pixel[1]}    R {red}  G {green}  B {blue}  ")
