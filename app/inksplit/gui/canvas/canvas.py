"""The mouse and keys on the page: painting, panning, zooming, wiping and cropping."""

from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QEnterEvent,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPen,
    QPolygonF,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QLineEdit, QPlainTextEdit

from inksplit.basics import BACKGROUND
from inksplit.drawing.style import BRUSHES
from inksplit.gui.canvas.view import Pane, View, outline
from inksplit.gui.canvas.viewport import Viewport
from inksplit.gui.live import Live
from inksplit.imaging.marks import Stroke

BLINK_KEY = Qt.Key.Key_Q
GRIP = 9  # how near the wipe's edge the mouse takes hold of it


@dataclass(eq=False)
class Drag:
    tool: str
    button: Qt.MouseButton
    pane: Pane
    start: QPointF
    viewport: Viewport
    label: int
    width: int
    points: list[tuple[int, int]] = field(default_factory=list)


class Canvas(View):
    hovered = Signal(object)  # the pixel under the cursor, or None

    def __init__(self, live: Live) -> None:
        super().__init__(live)
        self.tool = "brush"  # or "rectangle", "lasso", "pan" or "crop"
        self.label = BACKGROUND  # 0 erases
        self.brush_width = 15
        self._drag: Drag | None = None
        self._cursor: QPointF | None = None
        self._space = False
        self.setAccessibleName("Page")
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def resize_brush(self, width: int) -> None:
        self.brush_width = width
        self.update()

    def _tool_at(self, position: QPointF) -> str:
        if self._space:
            return "pan"
        wiping = self.arrangement == "wipe" and self.layers.result
        return "wipe" if wiping and abs(position.x() - self.wipe * self.width()) <= GRIP else self.tool

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._drag or not self.live.sheet:
            return
        position, left = event.position(), event.button() == Qt.MouseButton.LeftButton
        tool = self._tool_at(position) if left else "pan"
        pane = self.pane_at(position)
        self._drag = Drag(tool, event.button(), pane, position, self.viewport, self.label, self.brush_width)
        self._continue(self._drag, position)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag:
            self._continue(self._drag, event.position())
        self._hover(event.position())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag = self._drag
        if not drag or event.button() != drag.button:
            return
        self._continue(drag, event.position())
        self._drag, points = None, drag.points
        if drag.tool == "rectangle":
            self.session.paint(Stroke(drag.label, (points[0], points[-1]), shape="rectangle"))
        elif drag.tool == "lasso" and len(points) > 2:
            self.session.paint(Stroke(drag.label, tuple(points), shape="lasso"))
        elif drag.tool == "crop":
            corners = np.sort([points[0], points[-1]], axis=0) + np.array([[0], [1]])
            (left, top), (right, bottom) = corners.clip(0, self.session.scan.size).tolist()
            self.session.change(
                crop=(left, top, right, bottom) if min(right - left, bottom - top) > 4 else None
            )
        self.update()

    def _continue(self, drag: Drag, position: QPointF) -> None:
        if drag.tool == "pan":
            by = (position - drag.start) * self.devicePixelRatioF()
            self.move_to(drag.viewport.panned((by.x(), by.y())))
        elif drag.tool == "wipe":
            self.wipe = float(np.clip(position.x() / self.width(), 0.02, 0.98))
            self.update()
        elif [pixel := self.viewport.pixel_at(self.within(drag.pane, position))] != drag.points[-1:]:
            drag.points.append(pixel)
            if drag.tool == "brush":
                self.session.paint(Stroke(drag.label, tuple(drag.points), drag.width), drag)
            if self._traced(drag) or drag.tool != "brush":
                self.update()

    def _traced(self, drag: Drag) -> bool:
        """Whether its path is drawn as a line, because the paint itself cannot be seen yet."""
        return drag.tool == "lasso" or (drag.tool == "brush" and self.arrangement in ("result", "wipe"))

    def _hover(self, position: QPointF | None) -> None:
        for place in (self._cursor, position):
            for centre in self._twins(place):
                reach = self._radius() + 4
                self.update(
                    QRectF(centre.x() - reach, centre.y() - reach, 2 * reach, 2 * reach).toAlignedRect()
                )
        self._cursor, pixel = position, None
        if position is not None and self.session.is_open:
            shapes = {"pan": Qt.CursorShape.OpenHandCursor, "wipe": Qt.CursorShape.SplitHCursor}
            self.setCursor(shapes.get(self._tool_at(position), Qt.CursorShape.CrossCursor))
            pixel = self.viewport.pixel_at(self.within(self.pane_at(position), position))
            if not all(0 <= at < side for at, side in zip(pixel, self.session.scan.size)):
                pixel = None
        self.hovered.emit(pixel)

    def _radius(self) -> float:
        # A round brush of this width, centred on a pixel, covers the next odd number of them.
        covered = 1 if self.brush_width == 1 else self.brush_width + 1 + self.brush_width % 2
        return covered * self.viewport.scale / self.devicePixelRatioF() / 2

    def _twins(self, position: QPointF | None) -> list[QPointF]:
        """The middle of the pixel under the cursor, in every pane."""
        if position is None:
            return []
        x, y = self.viewport.pixel_at(self.within(self.pane_at(position), position))
        return [self.position_of((x + 0.5, y + 0.5), pane) for pane in self.panes()]

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not self._drag:
            about = self.within(self.pane_at(event.position()), event.position())
            self.zoom(self.viewport.scale * 1.25 ** (event.angleDelta().y() / 120), about)

    def enterEvent(self, event: QEnterEvent) -> None:
        # Held keys come only to the widget with the focus, but a pointer passing over must not stop typing.
        if not isinstance(QApplication.focusWidget(), QLineEdit | QPlainTextEdit):
            self.setFocus()

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._space = False
        self.blink(False)

    def _hold(self, event: QKeyEvent, held: bool) -> None:
        if event.isAutoRepeat():
            return
        if event.key() == Qt.Key.Key_Space:
            self._space = held
            self._hover(self._cursor)
        elif event.key() == BLINK_KEY:
            self.blink(held)
        else:
            event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        arrows = {
            Qt.Key.Key_Left: (80, 0),
            Qt.Key.Key_Right: (-80, 0),
            Qt.Key.Key_Up: (0, 80),
            Qt.Key.Key_Down: (0, -80),
        }
        if by := arrows.get(Qt.Key(event.key())):
            self.move_to(self.viewport.panned(by))
        elif event.key() == Qt.Key.Key_Escape:
            self.let_go()
        else:
            self._hold(event, True)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        self._hold(event, False)

    def let_go(self) -> None:
        """End a drag early. A brush stroke stays as far as it got."""
        self._drag = None
        self.update()

    def decorate(self, painter: QPainter, pane: Pane) -> None:
        super().decorate(painter, pane)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        drag = self._drag
        if drag and drag.tool in ("rectangle", "crop"):
            outline(painter, QRectF(*(self._middle(drag.points[end], pane) for end in (0, -1))))
        elif drag and self._traced(drag):
            painter.setPen(QPen(QColor(BRUSHES.get(drag.label, "white")), 2))
            painter.drawPolyline(QPolygonF([self._middle(point, pane) for point in drag.points]))
        if self._cursor is not None and self._tool_at(self._cursor) == "brush":
            centre = self._twins(self._cursor)[self.panes().index(pane)]
            for pen in (QPen(Qt.GlobalColor.white, 3), QPen(QColor(BRUSHES.get(self.label, "black")), 1.5)):
                painter.setPen(pen)
                painter.drawEllipse(centre, self._radius(), self._radius())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)

    def _middle(self, pixel: tuple[int, int], pane: Pane) -> QPointF:
        return self.position_of((pixel[0] + 0.5, pixel[1] + 0.5), pane)
