"""What a module declares in order to add a command, a panel or a canvas tool to the window."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from inksplit.basics import Refusal
from inksplit.case.bench import Point
from inksplit.drawing.bench import ToScreen
from inksplit.gui import dialogs
from inksplit.gui.desk import Desk
from inksplit.plugins import modules_in

PACKAGES = ("commands", "kinds", "panels", "canvas.tools")


def declared(name: str) -> list[Any]:
    """Everything that the window's modules list as COMMANDS, PANELS or TOOLS."""
    modules = (module for package in PACKAGES for module in modules_in(f"inksplit.gui.{package}"))
    return [each for module in modules for each in getattr(module, name, ())]


@contextmanager
def refusing(desk: Desk) -> Iterator[None]:
    """A refusal within is told to the examiner."""
    try:
        yield
    except Refusal as refusal:
        dialogs.tell(desk.window, str(refusal))


@dataclass(frozen=True)
class Command:
    """Its places are numbers: a menu or toolbar is sorted by them, with a separator at each new ten."""

    name: str
    words: str
    tip: str
    menu: str  # such as "File", or "File/Export other"
    place: float
    run: Callable[[Desk], object]
    keys: str = ""  # alternatives are parted by "; "
    enabled: Callable[[Desk], object] = lambda _: True  # asked only while a case is open
    needs_case: bool = True
    checked: Callable[[Desk], bool] | None = None
    # For a command that changes with the analysis: its words and icon now, or None to hide it.
    shown_as: Callable[[Desk], tuple[str, str] | None] | None = None
    icon: str = ""  # an SVG path on a 24-unit square, or "#rrggbb" for a dab of paint
    bar: tuple[Literal["top", "side", "view"], float] | None = None
    label: str | None = None  # shown beside its icon there; "" for its own words


@dataclass(frozen=True)
class Panel:
    title: str
    area: Literal["navigator", "left", "right"]
    place: float
    make: Callable[[Desk], QWidget]


@dataclass(frozen=True)
class Pointer:
    position: QPointF  # in the canvas
    point: Point  # on the page
    pixel: tuple[int, int]  # the one that is drawn under the cursor
    to_screen: ToScreen  # for the pane that was pressed
    ratio: float  # device pixels to a logical one


class Drag:
    """One press, movement and release of the mouse. A tool makes one at each press."""

    def __init__(self, desk: Desk, start: Pointer) -> None:
        self.desk, self.start = desk, start

    def move(self, pointer: Pointer) -> bool:
        """Called at the press and the release too. Gives whether `draw` has something new to show."""
        return False

    def release(self) -> None:
        """The button has come up."""

    def abandon(self) -> None:
        """Escape or a command came first."""

    def draw(self, painter: QPainter, to_screen: ToScreen) -> None:
        """Over each pane, while the drag lasts."""


@dataclass(frozen=True)
class Tool:
    """It gets a command, and a button in the side toolbar, by being declared."""

    name: str
    words: str
    tip: str
    menu: str
    place: float
    drag: Callable[[Desk, Pointer], Drag]
    keys: str
    icon: str
    cursor: Qt.CursorShape = Qt.CursorShape.CrossCursor
    paints: bool = False
    round_tip: bool = False  # whether the brush's outline follows the cursor
