"""The mouse and keys on the page, which it passes to the tool in hand."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QEnterEvent,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPen,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QLineEdit, QPlainTextEdit

from inksplit.gui.canvas.tools.moving import PAN, wipe_tool
from inksplit.gui.canvas.tools.painting import paint_colour
from inksplit.gui.canvas.view import Pane, View
from inksplit.gui.desk import Desk
from inksplit.gui.parts import Drag, Pointer, Tool, declared

BLINK_KEY = Qt.Key.Key_Q
GRIP = 9  # how near the wipe's edge the mouse takes hold of it
HANDLE = QRectF(-3.5, -3.5, 7, 7)
ARROWS = {
    Qt.Key.Key_Left: (80, 0),
    Qt.Key.Key_Right: (-80, 0),
    Qt.Key.Key_Up: (0, 80),
    Qt.Key.Key_Down: (0, -80),
}


@dataclass(frozen=True)
class Held:
    drag: Drag
    button: Qt.MouseButton
    pane: Pane


class Canvas(View):
    dropped = Signal()  # a drag has ended

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._tools: dict[str, Tool] = {tool.name: tool for tool in declared("TOOLS")}
        self._held: Held | None = None
        self.dragged = False  # whether a drag is past its press
        self._cursor: QPointF | None = None
        self._space = False
        self.setAccessibleName("Page")
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        desk.hand.changed.connect(self.update)

    def _tool_at(self, position: QPointF) -> Tool:
        if self._space:
            return PAN
        wiping = self.display.arrangement == "wipe" and self.layers.result
        if wiping and abs(position.x() - self.display.wipe * self.width()) <= GRIP:
            return wipe_tool(self.width())
        return self._tools[self.desk.hand.tool]

    def _pointer(self, position: QPointF, pane: Pane | None = None) -> Pointer:
        viewport, pane = self.display.viewport, pane or self.pane_at(position)
        within, to_screen = self.within(pane, position), partial(self.position_of, pane=pane)
        return Pointer(
            position, viewport.to_page(within), viewport.pixel_at(within), to_screen, self.devicePixelRatioF()
        )

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.session.is_open and self.desk.hand.selected is not None:
            self.desk.actions["edit-annotation"].trigger()
        else:
            self.mousePressEvent(event)

    def event(self, event: QEvent) -> bool:
        """Delete means the selected annotation while there is one, and otherwise keeps its own command."""
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.ShortcutOverride
            and self._deletes(event)
        ):
            event.accept()
            return True
        return super().event(event)

    def _deletes(self, event: QKeyEvent) -> bool:
        return (
            event.key() == Qt.Key.Key_Delete and self.session.is_open and self.desk.hand.selected is not None
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._held or not self.live.prepared:
            return
        position, pane = event.position(), self.pane_at(event.position())
        tool = self._tool_at(position) if event.button() == Qt.MouseButton.LeftButton else PAN
        self._held = Held(tool.drag(self.desk, self._pointer(position, pane)), event.button(), pane)
        self._continue(position)

    def _continue(self, position: QPointF) -> None:
        if self._held and self._held.drag.move(self._pointer(position, self._held.pane)):
            self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.dragged = self._held is not None
        self._continue(event.position())
        self._hover(event.position())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if (held := self._held) and event.button() == held.button:
            self._continue(event.position())
            self._end(held.drag.release)

    def let_go(self) -> None:
        """End a drag early."""
        if self._held:
            self._end(self._held.drag.abandon)

    def _end(self, ending: Callable[[], None]) -> None:
        self._held, self.dragged = None, False
        ending()
        self.update()
        self.dropped.emit()

    def _hover(self, position: QPointF | None) -> None:
        reach = self._radius() + 4
        for centre in (*self._twins(self._cursor), *self._twins(position)):
            self.update(QRectF(centre.x() - reach, centre.y() - reach, 2 * reach, 2 * reach).toAlignedRect())
        self._cursor, pixel = position, None
        if position is not None and self.session.is_open:
            self.setCursor(self._tool_at(position).cursor)
            pixel = self._pointer(position).pixel
            if not all(0 <= at < side for at, side in zip(pixel, self.session.scan.size)):
                pixel = None
        self.display.hovered.emit(pixel)

    def _radius(self) -> float:
        # A round brush of this width, centred on a pixel, covers the next odd number of them.
        width = self.desk.hand.width
        covered = 1 if width == 1 else width + 1 + width % 2
        return covered * self.display.viewport.scale / self.devicePixelRatioF() / 2

    def _twins(self, position: QPointF | None) -> list[QPointF]:
        """The middle of the pixel under the cursor, in every pane."""
        if position is None:
            return []
        x, y = self._pointer(position).pixel
        return [self.position_of((x + 0.5, y + 0.5), pane) for pane in self.panes()]

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not self._held:
            about = self.within(self.pane_at(event.position()), event.position())
            self.display.zoom(self.display.viewport.scale * 1.25 ** (event.angleDelta().y() / 120), about)

    def enterEvent(self, event: QEnterEvent) -> None:
        # Held keys come only to the widget with the focus, but a pointer passing over must not stop typing.
        if not isinstance(QApplication.focusWidget(), QLineEdit | QPlainTextEdit):
            self.setFocus()

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._space = False
        self.display.set(blinking=False)

    def _hold(self, event: QKeyEvent, held: bool) -> None:
        if event.isAutoRepeat():
            return
        if event.key() == Qt.Key.Key_Space:
            self._space = held
            self._hover(self._cursor)
        elif event.key() == BLINK_KEY:
            self.display.set(blinking=held)
        else:
            event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if by := ARROWS.get(Qt.Key(event.key())):
            self.display.move_to(self.display.viewport.panned(by))
        elif self._deletes(event):
            self.desk.actions["delete-annotation"].trigger()
        elif event.key() == Qt.Key.Key_Escape:
            self.let_go()
        else:
            self._hold(event, True)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        self._hold(event, False)

    def decorate(self, painter: QPainter, pane: Pane) -> None:
        super().decorate(painter, pane)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if (selected := self.desk.hand.selected) is not None:
            painter.setPen(QPen(Qt.GlobalColor.black, 1))
            painter.setBrush(Qt.GlobalColor.white)
            for point in self.session.page.annotations[selected].points:
                painter.drawRect(HANDLE.translated(self.position_of(point, pane)))
            painter.setBrush(Qt.BrushStyle.NoBrush)
        if self._held:
            self._held.drag.draw(painter, partial(self.position_of, pane=pane))
        if self._cursor is not None and self._tool_at(self._cursor).round_tip and self.session.kind.brushes:
            centre = self._twins(self._cursor)[self.panes().index(pane)]
            for pen in (QPen(Qt.GlobalColor.white, 3), QPen(QColor(paint_colour(self.desk)), 1.5)):
                painter.setPen(pen)
                painter.drawEllipse(centre, self._radius(), self._radius())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
