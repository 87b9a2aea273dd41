"""The exhibit as it will be exported, on which panels are picked, cropped and given insets."""

from collections.abc import Sequence

import cv2
from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QPen, QTransform

from inksplit.basics import Box, Progress
from inksplit.case.exhibit import Exhibit
from inksplit.drawing.images import to_image
from inksplit.gui.preview import Pages
from inksplit.report.exhibit import Exhibits, to_pixels
from inksplit.report.sheet import Place, edges_of

LEAST_DRAG = 6  # logical pixels; anything shorter is a click
PICKED = QColor("#2A6FC4")


class Proof(QImage):
    """A sheet reduced for the screen, with where its panels are."""

    def __init__(self, exhibits: Exhibits, exhibit: Exhibit, room: QSize, progress: Progress) -> None:
        sheet, shown = exhibits.laid_out(exhibit, progress)
        size = QSize(*sheet.size).scaled(room, Qt.AspectRatioMode.KeepAspectRatio).expandedTo(QSize(1, 1))
        small = cv2.resize(to_pixels(sheet), (size.width(), size.height()), interpolation=cv2.INTER_AREA)
        super().__init__(to_image(cv2.cvtColor(small, cv2.COLOR_RGBA2RGB)))
        self.full_size, self.places, self.regions = sheet.size, sheet.places, [each.region for each in shown]


class ProofView(Pages):
    picked = Signal(int)  # a panel's index
    dragged = Signal(object)  # a box of the picked panel's page

    def __init__(self) -> None:
        super().__init__(whole=True)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.current = 0
        self.stale = True  # the exhibit has changed since this was drawn, so a drag would land amiss
        self._drag: tuple[QPointF, QPointF] | None = None

    def show_images(self, images: Sequence[QImage]) -> None:
        self.stale = self.stale and images is self.images
        super().show_images(images)

    @property
    def panels(self) -> list[tuple[Place, Box]]:
        """Each panel's place in this widget, and its region of its page."""
        if not (self.images and isinstance(proof := self.images[0], Proof)):
            return []
        rect = self.places()[0]
        across, down = rect.width() / proof.full_size[0], rect.height() / proof.full_size[1]
        here = QTransform(across, 0, 0, down, rect.x(), rect.y())
        places = (Place(here.mapRect(each.rect), each.onto * here, each.zoom) for each in proof.places)
        return list(zip(places, proof.regions))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        under = [n for n, (place, _) in enumerate(self.panels) if place.rect.contains(event.position())]
        if under and not self.stale and event.button() == Qt.MouseButton.LeftButton:
            self.picked.emit(under[0])
            self._drag = event.position(), event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag:
            self._drag = self._drag[0], event.position()
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag, self._drag = self._drag, None
        self.update()
        if not drag or self.stale:
            return
        (place, region), rect = self.panels[self.current], QRectF(drag[0], event.position()).normalized()
        edges = edges_of(place.onto.inverted()[0].mapRect(rect))
        box = tuple(min(max(e, region[n % 2]), region[n % 2 + 2]) for n, e in enumerate(edges))
        if min(rect.width(), rect.height()) >= LEAST_DRAG and box[0] < box[2] and box[1] < box[3]:
            self.dragged.emit(box)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.stale or not 0 <= self.current < len(panels := self.panels):
            return
        with QPainter(self) as painter:
            rect = panels[self.current][0].rect
            painter.setPen(QPen(PICKED, 2))
            painter.drawRect(rect.adjusted(-2, -2, 2, 2))
            for pen in (QPen(QColor("white"), 3), QPen(PICKED, 1.5)) if self._drag else ():
                assert self._drag
                painter.setPen(pen)
                painter.drawRect(QRectF(*self._drag).normalized() & rect)
