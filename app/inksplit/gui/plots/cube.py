"""The 3-D colour histogram, turned and zoomed with the mouse."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from inksplit.drawing.cube import Cloud, Viewpoint, make_cloud, paint_cube
from inksplit.drawing.images import Paint
from inksplit.gui.plots.features import ink_names
from inksplit.gui.state.live import Live
from inksplit.gui.tasks.worker import Latest
from inksplit.gui.widgets import described


class CubePlot(QWidget):
    def __init__(self, live: Live) -> None:
        super().__init__()
        self.live = live
        self.cloud: Cloud | None = None
        self.viewpoint = Viewpoint()
        self.painted_only = False
        self.lane = Latest(self)
        self._asked: object = None
        self._grip = QPointF()
        # It is not needed stroke by stroke, so it waits for a pause and leaves the cores to the result.
        self.pause = QTimer(self, singleShot=True, interval=200)
        self.pause.timeout.connect(self._rebuild)
        described(self, "Colour histogram", "Drag to turn, scroll to zoom, double-click to reset")
        self.setMinimumHeight(150)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        live.changed.connect(self._follow)

    def show_painted(self, only: bool) -> None:
        self.painted_only = only
        self._rebuild()

    def _follow(self) -> None:
        if not self.live.prepared:
            self.lane.drop()
            self._asked = None
            self._built(None)
        self.pause.start()

    def _recipe(self, sharpness: float) -> Callable[[], Cloud] | None:
        glance, only = self.live.glance, self.painted_only
        if not glance or (only and not glance.brushed):
            return None

        def build() -> Cloud:
            colours = np.vstack(glance.brushed) if only else glance.spread(most=250_000)
            return make_cloud(glance.source, colours, glance.samples, sharpness)

        return build

    def _rebuild(self) -> None:
        wanted = self.live.glance, self.painted_only, self.devicePixelRatioF()
        if wanted != self._asked:
            self._asked, build = wanted, self._recipe(self.devicePixelRatioF())
            self.lane.submit(lambda _: build() if build else None, self._built)

    def painter(self, sharpness: float) -> Paint | None:
        """Draws the plot as it is turned now, from any thread."""
        viewpoint, names, build = self.viewpoint, ink_names(self.live.session), self._recipe(sharpness)
        return (lambda on, rect, ink: paint_cube(on, rect, build(), viewpoint, ink, names)) if build else None

    def _built(self, cloud: Cloud | None) -> None:
        self.cloud = cloud
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            ink = self.palette().text().color()
            painter.fillRect(self.rect(), self.palette().mid())
            if self.cloud:
                paint_cube(
                    painter,
                    QRectF(self.rect()),
                    self.cloud,
                    self.viewpoint,
                    ink,
                    ink_names(self.live.session),
                )
            elif self.painted_only:
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "Nothing is painted yet.")

    def _look(self, viewpoint: Viewpoint) -> None:
        self.viewpoint = viewpoint
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        by, self._grip, old = (event.position() - self._grip) / 2, event.position(), self.viewpoint
        self._look(replace(old, turn=old.turn + by.x(), tilt=float(np.clip(old.tilt + by.y(), -90, 90))))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._look(Viewpoint())

    def wheelEvent(self, event: QWheelEvent) -> None:
        zoom = self.viewpoint.zoom * 1.15 ** (event.angleDelta().y() / 120)
        self._look(replace(self.viewpoint, zoom=float(np.clip(zoom, 0.6, 8))))
