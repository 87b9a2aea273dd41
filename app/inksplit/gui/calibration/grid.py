"""A chart's picture under a grid whose four corners can be dragged."""

import cv2
import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from inksplit.basics import Array
from inksplit.calibration.chart import LAYOUTS, is_convex, squares
from inksplit.gui.widgets import described

_GRAB = 18  # pixels on the screen
_ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


def preview(pixels: Array) -> QImage:
    """Reduced, and brightened where the picture is dark, only so that the grid can be placed."""
    scale = min(1, 3000 / max(pixels.shape))
    size = [max(round(length * scale), 1) for length in pixels.shape[1::-1]]
    small = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
    small = cv2.convertScaleAbs(small, alpha=255 / max(float(np.percentile(small[::4, ::4], 99.9)), 1))
    return QImage(small.data, size[0], size[1], small.strides[0], QImage.Format.Format_RGB888).copy()


class GridView(QWidget):
    moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.picture: QImage | None = None
        self.message = "Open a picture of a chart, or a table of patches."
        self.kind, self.corners = "colorchecker", np.zeros((4, 2))
        self._size, self._view = np.ones(2), np.array([(0.0, 0.0), (1, 1)])
        self._corner, self._dragging = 0, False
        tip = "Drag a corner. Keys: 1 to 4 pick a corner, arrows move it. Double-click to zoom in or out."
        described(self, "Chart and grid", tip)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(420, 320)

    def show_picture(self, picture: QImage, size: tuple[int, int], corners: Array | None) -> None:
        self.picture, self._size = picture, np.array(size, float)
        start = np.array([(0.15, 0.15), (0.85, 0.15), (0.85, 0.7), (0.15, 0.7)]) * size
        self.corners = start if corners is None else np.array(corners, float)
        self._zoom(corners is not None)

    def show_message(self, message: str) -> None:
        self.picture, self.message = None, message
        self.update()

    def _zoom(self, close: bool) -> None:
        margin = 0.3 * np.ptp(self.corners, axis=0).max()
        around = np.array([self.corners.min(0) - margin, self.corners.max(0) + margin])
        self._view = around if close else np.array([(0, 0), self._size])
        self.update()

    def _scale(self) -> float:
        return float((np.array([self.width(), self.height()]) / np.ptp(self._view, axis=0)).min())

    def to_screen(self, points: Array) -> Array:
        return (points - self._view.mean(0)) * self._scale() + (self.width() / 2, self.height() / 2)

    def _move(self, by: Array) -> None:
        """Move the current corner by screen pixels, unless that would fold the grid."""
        corners = self.corners.copy()
        corners[self._corner] = np.clip(corners[self._corner] + by / self._scale(), 0, self._size)
        if is_convex(corners):
            self.corners = corners
            self.moved.emit()
            self.update()

    def _offsets(self, event: QMouseEvent) -> Array:
        return np.array([event.position().x(), event.position().y()]) - self.to_screen(self.corners)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        distances = np.linalg.norm(self._offsets(event), axis=1)
        self._dragging = self.picture is not None and distances.min() < _GRAB
        if self._dragging:
            self._corner = int(distances.argmin())
            self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragging:
            self._move(self._offsets(event)[self._corner])

    def mouseReleaseEvent(self, _event: QMouseEvent) -> None:
        self._dragging = False

    def mouseDoubleClickEvent(self, _event: QMouseEvent) -> None:
        if self.picture is not None:
            self._zoom(np.array_equal(self._view, np.array([(0, 0), self._size])))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.picture is not None and event.key() in _ARROWS:
            far = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            self._move(np.array(_ARROWS[Qt.Key(event.key())]) * (10 if far else 1))
        elif event.text() in ("1", "2", "3", "4"):
            self._corner = int(event.text()) - 1
            self.update()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, _event: QPaintEvent) -> None:
        centred = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self.palette().base())
            if self.picture is None:
                painter.drawText(self.rect(), centred, self.message)
                return
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            first, last = self.to_screen(np.array([(0, 0), self._size])).tolist()
            painter.drawImage(QRectF(QPointF(*first), QPointF(*last)), self.picture)
            shapes = self.to_screen(np.vstack([squares(LAYOUTS[self.kind], self.corners), [self.corners]]))
            outlines = [QPolygonF([QPointF(*point) for point in shape]) for shape in shapes.tolist()]
            for colour, width in (("black", 2.5), ("white", 1.0)):  # visible on any patch
                painter.setPen(QPen(QColor(colour), width))
                for outline in outlines:
                    painter.drawPolygon(outline)
            painter.setPen(QColor("black"))
            for number, (x, y) in enumerate(shapes[-1].tolist()):
                painter.setBrush(QColor("gold" if number == self._corner else "white"))
                painter.drawEllipse(QPointF(x, y), 9, 9)
                painter.drawText(QRectF(x - 9, y - 9, 18, 18), centred, str(number + 1))
