"""Pictures that zoom and pan, for checking an alignment and for placing points."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QImage,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QRegion,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from inksplit.drawing.images import to_image
from inksplit.engine.capture_views import Draw
from inksplit.gui.tasks.worker import Latest
from inksplit.imaging.pyramid import Pyramid

SURROUND = QColor("#55575a")
MARK = QColor("#D55E00")
CLOSEST = 32.0
NEAR = 9  # logical pixels within which a point is picked up
SQUARE = 56  # logical pixels of the chequerboard
BLINK = 450  # milliseconds

Place = tuple[float, float]  # pixels of the picture, with (0, 0) at the centre of the first


class Pane(QWidget):
    """Some pictures of one size. The wheel zooms and a drag pans; a worker draws the part in view."""

    def __init__(self, frame: Pyramid, draws: Sequence[Draw]) -> None:
        super().__init__()
        self.frame, self.draws = frame, draws
        self.scale, self.corner = 1.0, QPointF()
        self.images: list[QImage] = []
        self.lane = Latest(self)
        self._covered = QRectF()  # by the images, in pixels of the picture
        self._grip: QPointF | None = None
        self.setMinimumSize(280, 240)

    def position_of(self, place: Place) -> QPointF:
        return self.corner + QPointF(place[0] + 0.5, place[1] + 0.5) * self.scale

    def place_at(self, position: QPointF) -> Place:
        point = (position - self.corner) / self.scale
        return round(point.x() - 0.5, 2), round(point.y() - 0.5, 2)

    def resizeEvent(self, event: QResizeEvent) -> None:
        width, height = self.frame.size
        self.scale = min(self.width() / width, self.height() / height)
        self.corner = QPointF(self.width() - width * self.scale, self.height() - height * self.scale) / 2
        self.redraw()

    def wheelEvent(self, event: QWheelEvent) -> None:
        least = min(self.width() / self.frame.size[0], self.height() / self.frame.size[1]) / 2
        scale = min(max(self.scale * 1.25 ** (event.angleDelta().y() / 120), least), CLOSEST)
        self.corner = event.position() - (event.position() - self.corner) * (scale / self.scale)
        self.scale = scale
        self.redraw()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip = event.position() - self.corner

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip is not None and event.buttons():
            self.corner = event.position() - self._grip
            self.redraw()

    def redraw(self) -> None:
        level = np.clip(-np.log2(self.scale * self.devicePixelRatioF()), 0, len(self.frame.levels) - 1)
        shrink, draws = 2 ** int(level), self.draws
        size = np.array(self.frame.size_at(shrink))
        first, last = (
            np.array(self.place_at(QPointF(x, y))) / shrink
            for x, y in ((0, 0), (self.width(), self.height()))
        )
        left, top = np.clip(first, 0, size - 1).astype(int).tolist()
        right, bottom = np.clip(last + 2, (left + 1, top + 1), size).astype(int).tolist()

        def show(images: list[QImage]) -> None:
            self.images = images
            self._covered = QRectF(*(shrink * v for v in (left, top, right - left, bottom - top)))
            self.update()

        self.lane.submit(
            lambda _: [to_image(draw((left, top, right, bottom), shrink)) for draw in draws], show
        )
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), SURROUND)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, self.scale < 3)
            if self.images:
                self.compose(painter)

    def compose(self, painter: QPainter) -> None:
        self.draw_image(painter, 0)

    def draw_image(self, painter: QPainter, index: int) -> None:
        target = QRectF(self.corner + self._covered.topLeft() * self.scale, self._covered.size() * self.scale)
        painter.drawImage(target, self.images[index])


class CheckPane(Pane):
    """The scan and the aligned capture in one place. A stroke that jumps or breaks shows an error."""

    def __init__(self, frame: Pyramid, draws: Sequence[Draw]) -> None:
        super().__init__(frame, draws)
        self.mode, self.lit, self.divider = "chequerboard", False, 0.5
        self.setMouseTracking(True)
        timer = QTimer(self)
        timer.timeout.connect(self._blink)
        timer.start(BLINK)

    def _blink(self) -> None:
        self.lit = not self.lit
        if self.mode == "blink":
            self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if self.mode == "wipe":
            self.divider = event.position().x() / self.width()
            self.update()

    def compose(self, painter: QPainter) -> None:
        self.draw_image(painter, 0)
        if len(self.images) < 2:
            return
        width, height = self.width(), self.height()
        region = QRegion(self.rect()) if self.mode == "blink" and self.lit else QRegion()
        if self.mode == "wipe":
            region = QRegion(edge := round(self.divider * width), 0, width, height)
            painter.fillRect(edge - 1, 0, 1, height, MARK)
        elif self.mode == "chequerboard":
            for row in range(height // SQUARE + 1):
                for left in range(row % 2 * SQUARE, width, 2 * SQUARE):
                    region += QRegion(left, row * SQUARE, SQUARE, SQUARE)
        painter.setClipRegion(region)
        self.draw_image(painter, 1)


class PointsPane(Pane):
    """A click places a point, a drag on one moves it, and a right click takes it away."""

    placed = Signal(object)  # a Place
    moved = Signal(int, object)
    removed = Signal(int)

    def __init__(self, frame: Pyramid, draw: Draw) -> None:
        super().__init__(frame, [draw])
        self.points: list[Place | None] = []
        self._held: int | None = None
        self._pressed = QPointF()
        self.setCursor(Qt.CursorShape.CrossCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed, self._held = event.position(), None
        for index, place in enumerate(self.points):
            if place and (self.position_of(place) - self._pressed).manhattanLength() <= NEAR:
                self._held = index
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held is None:
            super().mouseMoveEvent(event)
        elif event.buttons() == Qt.MouseButton.LeftButton:
            self.points[self._held] = self.place_at(event.position())
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        (x, y), left = self.place_at(event.position()), event.button() == Qt.MouseButton.LeftButton
        held, self._held = self._held, None
        if held is None:
            still = (event.position() - self._pressed).manhattanLength() < 4
            if left and still and -0.5 <= x < self.frame.size[0] and -0.5 <= y < self.frame.size[1]:
                self.placed.emit((x, y))
        elif not left:
            self.removed.emit(held)
        elif event.position() != self._pressed:
            self.moved.emit(held, (x, y))

    def compose(self, painter: QPainter) -> None:
        self.draw_image(painter, 0)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for number, place in enumerate(self.points, 1):
            if place:
                at = self.position_of(place)
                for pen in (QPen(Qt.GlobalColor.white, 4), QPen(MARK, 2)):
                    painter.setPen(pen)
                    painter.drawEllipse(at, NEAR - 2, NEAR - 2)
                    painter.drawPoint(at)
                badge = QRectF(at.x() + NEAR, at.y() - 2 * NEAR, 20, 16)
                painter.fillRect(badge, MARK)
                painter.setPen(Qt.GlobalColor.white)
                painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, str(number))
