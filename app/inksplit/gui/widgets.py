"""Small controls, each made with its tooltip and accessible name."""

from collections.abc import Callable, Mapping
from html import escape
from typing import TypeVar

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QAction, QPalette
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QHBoxLayout,
    QInputDialog,
    QLabel,
    QSizePolicy,
    QSlider,
    QToolButton,
    QWidget,
)

W = TypeVar("W", bound=QWidget)
PROBLEM = "padding: 3px 8px; background: #ffe2a8; color: #3d2b00;"
TICKED = "QToolButton { background: #2a6fc4; color: white; border: none; border-radius: 3px; padding: 4px; }"


def described(widget: W, name: str, tip: str) -> W:
    widget.setAccessibleName(name)
    widget.setToolTip(tip)
    return widget


def text(words: str = "", quiet: bool = False, bold: bool = False) -> QLabel:
    """Wrapped, and never read as markup."""
    label = QLabel(words)
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setWordWrap(True)
    if quiet:
        label.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    if bold:
        font = label.font()
        font.setBold(True)
        label.setFont(font)
    return label


def row(*widgets: QWidget) -> QHBoxLayout:
    layout = QHBoxLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(4)
    for widget in widgets:
        layout.addWidget(widget)
    return layout


def form(parent: QWidget) -> QFormLayout:
    """Labelled rows, for a part of a panel."""
    layout = QFormLayout(parent)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(4)
    return layout


def check_box(action: QAction) -> QCheckBox:
    words = action.text().replace("&", "")
    box = described(QCheckBox(words), words, action.toolTip())
    box.clicked.connect(action.trigger)
    action.toggled.connect(box.setChecked)
    return box


def button(action: QAction, wide: bool = True) -> QToolButton:
    widget = QToolButton()
    widget.setDefaultAction(action)
    widget.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
    widget.setAccessibleName(action.text().replace("&", ""))
    action.toggled.connect(lambda on: widget.setStyleSheet(TICKED * on))
    if wide:
        widget.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    return widget


class Choice(QComboBox):
    """Calls back with the key that the examiner picks."""

    def __init__(self, name: str, tip: str, picked: Callable[..., None]) -> None:
        super().__init__()
        described(self, name, tip)
        self._options: list[tuple[object, str]] = []
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.activated.connect(lambda index: picked(self._options[index][0]))

    def offer(self, options: Mapping[str, str] | Mapping[int, str], current: object) -> None:
        if (listed := list(options.items())) != self._options:
            self._options = list(listed)
            self.clear()
            self.addItems(list(options.values()))
        self.setCurrentIndex([key for key, _ in self._options].index(current))


class Dial(QWidget):
    """A number, as a slider beside a box. Each `edited` names its gesture, so that one drag is one undo."""

    edited = Signal(float, object)

    def __init__(
        self, name: str, tip: str, least: float, most: float, step: float, off: bool = False
    ) -> None:
        super().__init__()
        self._step, self._gesture = step, object()
        self.slider = described(QSlider(Qt.Orientation.Horizontal), name, tip)
        self.slider.setRange(round(least / step), round(most / step))
        self.box = described(QDoubleSpinBox(), name, tip)
        self.box.setDecimals(0 if step >= 1 else 1 if step >= 0.1 else 2)
        self.box.setRange(least, most)
        self.box.setSingleStep(step)
        self.box.setKeyboardTracking(False)
        self.box.setFixedWidth(self.fontMetrics().horizontalAdvance("0000") + 30)
        self.box.setSpecialValueText("Off" * off)
        self.setLayout(row(self.slider, self.box))
        self.slider.sliderPressed.connect(lambda: setattr(self, "_gesture", object()))
        self.slider.valueChanged.connect(self._slid)
        self.box.editingFinished.connect(self.box.clearFocus)  # or the brush keys would be typed into it
        self.box.valueChanged.connect(lambda value: self.edited.emit(value, None))

    def _slid(self, steps: int) -> None:
        self.edited.emit(round(steps * self._step, 4), self._gesture if self.slider.isSliderDown() else None)

    def show_value(self, value: float) -> None:
        if value != self.box.value() or round(value / self._step) != self.slider.value():
            with QSignalBlocker(self.slider), QSignalBlocker(self.box):
                self.slider.setValue(round(value / self._step))
                self.box.setValue(value)


def ask_number(
    parent: QWidget, title: str, question: str, now: float, least: float, most: float
) -> float | None:
    value, accepted = QInputDialog.getDouble(parent, title, question, now, least, most, decimals=2)
    return value if accepted else None


def plain_tip(words: str) -> str:
    """A tooltip that shows a user's text as it is; Qt would read markup in it."""
    return f"<p>{escape(words)}</p>"


class Folding(QWidget):
    """Rows under a heading that opens and closes them."""

    def __init__(self, title: str, tip: str) -> None:
        super().__init__()
        self._title, body = title, QWidget()
        self.rows = form(body)
        self.heading = described(QToolButton(), title, tip)
        self.heading.setCheckable(True)
        self.heading.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.heading.setStyleSheet("QToolButton { border: none; font-weight: bold; }")
        self.heading.setArrowType(Qt.ArrowType.RightArrow)
        self.heading.setIconSize(QSize(9, 9))
        self.heading.toggled.connect(body.setVisible)
        self.heading.toggled.connect(
            lambda on: self.heading.setArrowType(Qt.ArrowType.DownArrow if on else Qt.ArrowType.RightArrow)
        )
        whole = form(self)
        whole.addRow(self.heading)
        whole.addRow(body)
        body.hide()
        self.mark(False)

    def mark(self, in_use: bool) -> None:
        """A setting that alters the result must show even while it is folded away."""
        self.heading.setText(self._title + " (in use)" * in_use)
