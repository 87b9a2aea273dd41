"""Drawing, selecting and moving annotations and measurements."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPainterPathStroker

from inksplit.case.bench import LONGEST_TEXT, Annotation, Point, Shape
from inksplit.drawing.bench import ToScreen, paint_annotations, path_of, plate_of
from inksplit.engine.measuring import from_ruler, measurement, straightened, upright_slant
from inksplit.gui import dialogs
from inksplit.gui.desk import Desk
from inksplit.gui.parts import Drag, Pointer, Tool, refusing
from inksplit.gui.widgets import ask_number

GRIP = 7  # logical pixels within which the mouse takes hold of a line or a handle
CLICK = 4  # and within which a drag is only a click


def with_annotation(desk: Desk, index: int, annotation: Annotation | None, gesture: object = None) -> None:
    """In place of the one at `index`, or after the last. None deletes it."""
    old = desk.session.page.annotations
    desk.session.change_page(
        gesture, annotations=(*old[:index], *filter(None, [annotation]), *old[index + 1 :])
    )


def ask_words(desk: Desk, old: str = "") -> str | None:
    words = dialogs.ask_text(desk.window, "Annotation", "Its words:", old)
    return words and words[:LONGEST_TEXT]


def _rounded(point: Point) -> Point:
    return round(point[0], 2), round(point[1], 2)


class Lining(Drag):
    """Draws out a shape from the press to the cursor."""

    def __init__(self, desk: Desk, start: Pointer, shape: Shape = "length") -> None:
        super().__init__(desk, start)
        self.shape, self.end = shape, start

    @property
    def ends(self) -> tuple[Point, Point]:
        return _rounded(self.start.point), _rounded(self.end.point)

    @property
    def is_click(self) -> bool:
        return QLineF(self.start.position, self.end.position).length() < CLICK

    def annotation(self) -> Annotation:
        orientation, points = self.desk.display.orientation, list(self.ends)
        if self.shape == "angle":  # its second arm starts level, as a line of writing is
            level = np.array([math.dist(*points), 0]) @ orientation.axes
            points.append(_rounded(tuple((points[0] + level).tolist())))
        return Annotation(self.shape, tuple(points), slant=upright_slant(orientation))

    def move(self, pointer: Pointer) -> bool:
        self.end = pointer
        return True

    def draw(self, painter: QPainter, to_screen: ToScreen) -> None:
        paint_annotations(painter, [self.annotation()], self.desk.dpi, to_screen)

    def release(self) -> None:
        if not self.is_click:
            _add(self.desk, self.annotation())


def _add(desk: Desk, annotation: Annotation) -> None:
    """It is left selected, ready to be adjusted."""
    if desk.session.locked:
        desk.say(f"{measurement(annotation, desk.dpi)}  It is not kept, since the case is read-only.".strip())
        return
    index = len(desk.session.page.annotations)
    with_annotation(desk, index, annotation)
    desk.hand.take_tool("select")
    desk.hand.select(index)
    advice = "Drag it or its handles to adjust it, double-click to give it words, or press Delete."
    desk.say(f"{measurement(annotation, desk.dpi)}  {advice}".strip())


class Labelling(Drag):
    def release(self) -> None:
        if words := ask_words(self.desk):
            _add(self.desk, Annotation("label", (_rounded(self.start.point),), words))


class Scaling(Lining):
    def release(self) -> None:
        question = "Its length on the document, in millimetres:"
        if not self.is_click and (
            length := ask_number(self.desk.window, "Set the scale", question, 10, 0.01, 10_000)
        ):
            with refusing(self.desk):
                self.desk.session.change_page(scale=(scale := from_ruler(self.ends, length)))
                self.desk.say(f"The page is taken to have {scale.ppi:g} pixels an inch.")
                self.desk.hand.take_tool("length")


class Straightening(Lining):
    def release(self) -> None:
        if not self.is_click:
            self.desk.orient(straightened(self.desk.display.orientation, self.ends))
            self.desk.hand.take_tool("brush")


class Selecting(Drag):
    """Takes hold of a handle of the selected annotation, or else of the topmost one under the cursor."""

    def __init__(self, desk: Desk, start: Pointer) -> None:
        super().__init__(desk, start)
        annotations, selected = desk.session.page.annotations, desk.hand.selected
        handles = () if selected is None else map(start.to_screen, annotations[selected].points)
        near = (n for n, handle in enumerate(handles) if QLineF(handle, start.position).length() <= GRIP)
        self._handle = next(near, None)
        if self._handle is None:
            selected = next(
                (n for n in reversed(range(len(annotations))) if self._touches(annotations[n])), None
            )
            desk.hand.select(selected)
        self._held = None if selected is None else (selected, annotations[selected])
        self._moving = False

    def _touches(self, annotation: Annotation) -> bool:
        metrics, to_screen, position = (
            QFontMetricsF(self.desk.window.font()),
            self.start.to_screen,
            self.start.position,
        )
        stroker = QPainterPathStroker()
        stroker.setWidth(2 * GRIP)
        on_line = stroker.createStroke(path_of(annotation, to_screen, metrics.height())).contains(position)
        return on_line or plate_of(annotation, self.desk.dpi, to_screen, metrics).contains(position)

    def move(self, pointer: Pointer) -> bool:
        self._moving |= QLineF(self.start.position, pointer.position).length() >= CLICK
        if self._held and self._moving:
            (index, annotation), by = self._held, QPointF(*pointer.point) - QPointF(*self.start.point)
            with_annotation(self.desk, index, annotation.moved((by.x(), by.y()), self._handle), self)
        return False


def _shape(shape: Shape, words: str, tip: str, place: int, keys: str, icon: str) -> Tool:
    return Tool(shape, words, tip, "Bench", place, partial(Lining, shape=shape), keys, icon)


TOOLS = (
    Tool(
        "select",
        "&Select",
        "Click an annotation, then drag it or its handles",
        "Bench",
        40,
        Selecting,
        "S",
        "M6 3v16l4-4 3 6 3-1-3-6h6z",
        Qt.CursorShape.ArrowCursor,
    ),
    _shape("arrow", "&Arrow", "Drag towards what it is to point at", 41, "A", "M4 20L20 4M11 4h9v9"),
    _shape(
        "box", "&Box", "Draw a box around something", 42, "Shift+R", "M5 7h14v10H5zM3 5h4v4H3zM17 15h4v4h-4z"
    ),
    _shape(
        "ellipse", "&Ellipse", "Draw a ring around something", 43, "O", "M3 12a9 6 0 1018 0a9 6 0 10-18 0"
    ),
    Tool(
        "label",
        "&Label",
        "Click where some words are to go",
        "Bench",
        44,
        Labelling,
        "T",
        "M5 7V4h14v3M12 4v16M9 20h6",
        Qt.CursorShape.IBeamCursor,
    ),
    _shape(
        "length",
        "Measure a len&gth",
        "Drag along a length",
        50,
        "D",
        "M3 7v10M21 7v10M3 12h18M7 9l-3 3 3 3M17 9l3 3-3 3",
    ),
    _shape(
        "angle",
        "Measure an a&ngle",
        "Drag from its vertex along one arm, then move the other",
        51,
        "Shift+A",
        "M21 19H4L16 4M12 19a8 8 0 00-3-6",
    ),
    Tool(
        "ruler",
        "Set the scale from a &ruler",
        "Drag along a known length in the picture, to set the scale",
        "Bench",
        52,
        Scaling,
        "",
        "M2 8h20v8H2zM6 8v4M10 8v3M14 8v4M18 8v3",
    ),
    Tool(
        "straighten",
        "Strai&ghten",
        "Drag along a line that should be level or upright",
        "Bench",
        53,
        Straightening,
        "",
        "M3 19h18M3 13l17-7M19 11v4M17 13l2 2 2-2",
    ),
)
