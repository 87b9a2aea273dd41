"""The brush, the rectangle and the lasso, and the crop, which is dragged out as a rectangle is."""

import math

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from inksplit.case import edits
from inksplit.case.bench import Annotation, Point
from inksplit.drawing.bench import ToScreen
from inksplit.engine import measuring
from inksplit.engine.painting import Target, with_brush_ink, with_overpainting, with_stroke
from inksplit.gui.canvas.view import outline
from inksplit.gui.desk import Desk
from inksplit.gui.parts import Drag, Pointer, Tool
from inksplit.imaging.marks import Stroke

SMALLEST_CROP = 4  # pixels; anything less is a click, which clears the crop


def paint_colour(desk: Desk) -> str:
    held = desk.hand.ink or desk.hand.brush
    return held.colour if held else "black"


class Tracing(Drag):
    """Keeps the pixels that the cursor passes."""

    def __init__(self, desk: Desk, start: Pointer) -> None:
        super().__init__(desk, start)
        self.points: list[tuple[int, int]] = []

    def move(self, pointer: Pointer) -> bool:
        if moved := [pointer.pixel] != self.points[-1:]:
            self.points.append(pointer.pixel)
        return moved

    def path(self, to_screen: ToScreen) -> list[QPointF]:
        return [to_screen((x + 0.5, y + 0.5)) for x, y in self.points]

    def draw(self, painter: QPainter, to_screen: ToScreen) -> None:
        painter.setPen(QPen(QColor(paint_colour(self.desk)), 2))
        painter.drawPolyline(QPolygonF(self.path(to_screen)))


class Painting(Tracing):
    """Whatever it paints is one step to undo, together with the ink that its first stroke may make."""

    _target: Target | None = None
    _stroke: Stroke | None = None

    def paint(self, stroke: Stroke) -> None:
        session, hand, case = self.desk.session, self.desk.hand, self.desk.session.case
        if not self._target:
            if not (session.painted if hand.erasing else hand.brush):
                return
            ink, place, case = hand.ink, session.place, edits.with_analysis(case, session.analysis)
            if hand.brush and not ink:
                case = with_brush_ink(case, session.analysis, hand.brush, place.step)
                ink = case.inks[-1]
            target = Target(place.analysis, place.step, place.page, ink.id if ink else None)
        else:
            target = self._target
        session.edit(with_stroke(case, target, stroke, continuing=bool(self._target)), self)
        if not session.locked:
            self._target, self._stroke = target, stroke

    def finish(self) -> None:
        session = self.desk.session
        if self._target and self._stroke:
            session.edit(with_overpainting(session.case, self._target, self._stroke, session.scan.size), self)


class Brushing(Painting):
    def __init__(self, desk: Desk, start: Pointer) -> None:
        super().__init__(desk, start)
        self._width = desk.hand.width
        self._traced = desk.display.arrangement in ("result", "wipe")  # the paint itself may be out of sight

    def move(self, pointer: Pointer) -> bool:
        if moved := super().move(pointer):
            self.paint(Stroke(tuple(self.points), self._width))
        return moved and self._traced

    def draw(self, painter: QPainter, to_screen: ToScreen) -> None:
        if self._traced:
            super().draw(painter, to_screen)

    release = abandon = Painting.finish  # a stroke stays as far as it got


class Lassoing(Painting):
    def release(self) -> None:
        if len(self.points) > 2:
            self.paint(Stroke(tuple(self.points), shape="lasso"))
            self.finish()


class Boxing(Painting):
    """The rectangle is upright in the view, however the page is turned."""

    def corners(self) -> list[Point]:
        ends = tuple((x + 0.5, y + 0.5) for x, y in (self.points[0], self.points[-1]))
        box = Annotation("box", ends, slant=measuring.upright_slant(self.desk.display.orientation))
        return [(x, y) for x, y in measuring.outline(box)[:4].tolist()]

    def draw(self, painter: QPainter, to_screen: ToScreen) -> None:
        outline(painter, QPolygonF(list(map(to_screen, self.corners()))))

    def release(self) -> None:
        if self.desk.display.orientation.is_square:
            self.paint(Stroke((self.points[0], self.points[-1]), shape="rectangle"))
        else:
            self.paint(
                Stroke(tuple((math.floor(x), math.floor(y)) for x, y in self.corners()), shape="lasso")
            )
        self.finish()


class Cropping(Boxing):
    def release(self) -> None:
        pixels = np.floor(self.corners()).astype(int)
        ends = np.array([pixels.min(0), pixels.max(0) + 1])
        (left, top), (right, bottom) = ends.clip(0, self.desk.session.scan.size).tolist()
        large = min(right - left, bottom - top) > SMALLEST_CROP
        self.desk.session.change(crop=(left, top, right, bottom) if large else None)


BRUSH_ICON = "M20 3l-9 9 2 2 8-10zM10 14c-4-1-3 5-7 6 4 2 9 0 9-4z"
LASSO_ICON = "M8 15C0 12 4 4 13 4s11 10 0 11c-3 0-5-2-6 0s3 3 0 6"
CROP_TIP = "Drag out the region for exhibits and the report; click to clear it"
TOOLS = (
    Tool(
        "brush",
        "&Brush",
        "Paint freehand",
        "Marks",
        20,
        Brushing,
        "B",
        BRUSH_ICON,
        paints=True,
        round_tip=True,
    ),
    Tool(
        "rectangle", "&Rectangle", "Fill a rectangle", "Marks", 21, Boxing, "R", "M4 6h16v12H4z", paints=True
    ),
    Tool("lasso", "&Lasso", "Fill an outline", "Marks", 22, Lassoing, "L", LASSO_ICON, paints=True),
    Tool("crop", "&Crop", CROP_TIP, "View", 25, Cropping, "C", "M7 2v15h15M2 7h15v15"),
)
