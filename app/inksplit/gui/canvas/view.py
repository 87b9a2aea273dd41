"""The page on screen: its panes, and what is drawn in them."""

import time
from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent, QPen, QPolygonF, QRegion, QResizeEvent
from PySide6.QtWidgets import QWidget

from inksplit.basics import Box, Size
from inksplit.case.bench import Point
from inksplit.drawing.bench import paint_annotations, paint_scale_bar
from inksplit.gui.canvas.layers import Layers, captions
from inksplit.gui.canvas.tiles import Tiles
from inksplit.gui.desk import Desk
from inksplit.gui.state.viewport import corners
from inksplit.gui.tasks.worker import Latest

BUDGET = 0.004  # seconds of a frame that may go on new tiles
FRAME = 16  # ms
GAP = 4
SCALE_BAR = 120  # its greatest length
SURROUND = QColor("#55575a")  # neutral in both themes, so that it tints nothing


@dataclass(frozen=True)
class Pane:
    """In device pixels. A wipe's two panes share a frame, and each shows a part of it."""

    frame: QRect
    shown: QRect
    layer: Tiles


class View(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk, self.live, self.session, self.display = desk, desk.live, desk.session, desk.display
        self._lane, self._again = Latest(self), QTimer(self, singleShot=True)
        self._again.timeout.connect(self.update)
        self.layers = Layers(Tiles(self._lane, self.update))  # a result can be slow, but paint must keep up
        self.unfinished = False
        self._stacked = False
        self._layout: object = None
        self._decorations: object = None
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(240, 200)
        self.live.changed.connect(self._follow)
        self.display.moved.connect(self.update)

    def _follow(self) -> None:
        changed, display = self.layers.follow(self.live, self.display.look), self.display
        if not self.session.is_open:
            return
        if (layout := (display.arrangement, display.page_size, display.viewport.orientation)) != self._layout:
            self._layout = layout
            self._relayout()
        decorations = self.session.page, self.session.analysis.crop, display.blinking, display.wipe
        # A result that comes or goes changes the panes themselves.
        if decorations != self._decorations or (
            self.layers.result in changed and display.arrangement != "side"
        ):
            self._decorations = decorations
            self.update()
        for pane in self.panes():
            if (box := changed.get(pane.layer, ())) is None:
                self.update()
            elif box:
                area = self.polygon(box, pane).boundingRect()
                self.update((area.adjusted(-3, -3, 3, 3) & QRectF(self.rect())).toAlignedRect())

    def panes(self) -> list[Pane]:
        ratio, layers = self.devicePixelRatioF(), self.layers
        whole = QRect(0, 0, round(self.width() * ratio), round(self.height() * ratio))
        result = layers.plain if self.display.blinking else layers.result
        if self.display.arrangement == "side":
            first = QRect(0, 0, *self._half(self._stacked))
            second = first.translated(
                *((0, first.height() + GAP) if self._stacked else (first.width() + GAP, 0))
            )
            return [Pane(first, first, layers.marked), Pane(second, second, result)]
        if self.display.arrangement == "original" or not layers.result:
            return [
                Pane(
                    whole, whole, layers.result if self.display.blinking and layers.result else layers.marked
                )
            ]
        if self.display.arrangement == "result":
            return [Pane(whole, whole, result)]
        split = round(self.display.wipe * whole.width())
        left, right = whole.adjusted(0, 0, split - whole.width(), 0), whole.adjusted(split, 0, 0, 0)
        return [Pane(whole, left, layers.marked), Pane(whole, right, result)]

    def _half(self, stacked: bool) -> Size:
        width, height = (round(side * self.devicePixelRatioF()) for side in (self.width(), self.height()))
        return (width, (height - GAP) // 2) if stacked else ((width - GAP) // 2, height)

    def _relayout(self) -> None:
        self._stacked = (
            self.display.fitted(self._half(True)).scale > self.display.fitted(self._half(False)).scale
        )
        frame = self.panes()[0].frame
        self.display.frame((frame.width(), frame.height()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._relayout()

    def pane_at(self, position: QPointF) -> Pane:
        panes = self.panes()
        return next(
            (p for p in panes if QRectF(p.shown).contains(position * self.devicePixelRatioF())), panes[0]
        )

    def within(self, pane: Pane, position: QPointF) -> Point:
        """A mouse position, in the pane's device pixels."""
        point = position * self.devicePixelRatioF() - QPointF(pane.frame.topLeft())
        return point.x(), point.y()

    def position_of(self, point: Point, pane: Pane | None = None) -> QPointF:
        """Where a point of the page lies in the widget."""
        corner = (pane or self.panes()[0]).frame.topLeft()
        return (QPointF(*self.display.viewport.to_pane(point)) + QPointF(corner)) / self.devicePixelRatioF()

    def logical(self, rect: QRect) -> QRectF:
        ratio = self.devicePixelRatioF()
        return QRectF(rect.x() / ratio, rect.y() / ratio, rect.width() / ratio, rect.height() / ratio)

    def paintEvent(self, event: QPaintEvent) -> None:
        ratio, final = self.devicePixelRatioF(), True
        deadline = time.perf_counter() + BUDGET
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), self.palette().window())
            for pane in self.panes() if self.session.is_open else ():
                painter.setClipRect(self.logical(pane.shown))
                painter.fillRect(event.rect(), SURROUND)
                dirty = QRectF((event.region() & self.logical(pane.shown).toAlignedRect()).boundingRect())
                wanted = QRectF(dirty.topLeft() * ratio, dirty.size() * ratio).toAlignedRect()
                final &= self._paint_page(painter, pane, wanted.adjusted(-1, -1, 1, 1), deadline)
                self.decorate(painter, pane)
                self._paint_caption(painter, pane)
        if not final:
            self._again.start(FRAME if self._lane.busy else 0)
        if not final or event.region() == QRegion(self.rect()):
            self.unfinished = not final

    def _paint_page(self, painter: QPainter, pane: Pane, wanted: QRect, deadline: float) -> bool:
        view, corner, whole = self.display.viewport, pane.frame.topLeft(), (0, 0, *self.display.page_size)
        left, top, right, bottom = np.rint(view.on_pane(whole)).astype(int).tolist()
        page = QRect(left, top, max(right - left, 1), max(bottom - top, 1))
        area = (pane.shown & wanted).translated(-corner) & page
        if not pane.layer or area.isEmpty():
            return True
        image, final = pane.layer.draw(
            view, (area.left(), area.top(), area.right() + 1, area.bottom() + 1), deadline
        )
        painter.save()
        if not view.orientation.is_square:
            sheet = QPainterPath()
            sheet.addPolygon(self.polygon(whole, pane))
            painter.setClipPath(sheet, Qt.ClipOperation.IntersectClip)
        painter.scale(1 / self.devicePixelRatioF(), 1 / self.devicePixelRatioF())
        painter.drawImage(area.topLeft() + corner, image)
        painter.restore()
        return final

    def polygon(self, box: Box, pane: Pane) -> QPolygonF:
        """A box of the page, in the widget."""
        return QPolygonF([self.position_of(corner, pane) for corner in corners(box)])

    def decorate(self, painter: QPainter, pane: Pane) -> None:
        session, shown = self.session, self.logical(pane.shown)
        if crop := session.analysis.crop:
            outline(painter, self.polygon(crop, pane))
        if pane.layer:
            paint_annotations(
                painter, session.page.annotations, self.desk.dpi, partial(self.position_of, pane=pane)
            )
        if pane.layer and self.desk.dpi and pane == self.panes()[0]:
            ppi = self.desk.dpi[0] * self.display.viewport.scale / self.devicePixelRatioF()
            paint_scale_bar(painter, shown.bottomLeft() + QPointF(8, -8), SCALE_BAR, ppi)
        if pane.shown.left() > pane.frame.left():
            edge = self.logical(pane.shown)
            painter.fillRect(QRectF(edge.left(), 0, 2, edge.height()), Qt.GlobalColor.white)
            painter.fillRect(QRectF(edge.left(), edge.center().y() - 22, 9, 44), Qt.GlobalColor.white)
            painter.fillRect(QRectF(edge.left() + 4, edge.center().y() - 12, 1, 24), SURROUND)

    def _paint_caption(self, painter: QPainter, pane: Pane) -> None:
        shown = self.logical(pane.shown)
        painter.setPen(Qt.GlobalColor.white)
        if not pane.layer:
            waiting = "The result appears here as you paint." if self.live.prepared else "Preparing the page…"
            painter.drawText(shown, Qt.AlignmentFlag.AlignCenter, waiting)
            return
        text, metrics = (
            captions(self.live, self.display.look)[pane.layer is self.layers.result],
            painter.fontMetrics(),
        )
        badge = QRectF(shown.left(), shown.top(), metrics.horizontalAdvance(text) + 14, metrics.height() + 6)
        painter.fillRect(badge, QColor(0, 0, 0, 165))
        painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, text)


def outline(painter: QPainter, shape: QPolygonF) -> None:
    """Black and white dashes, which show on any page."""
    for pen in (QPen(Qt.GlobalColor.white, 1), QPen(Qt.GlobalColor.black, 1, Qt.PenStyle.DashLine)):
        painter.setPen(pen)
        painter.drawPolygon(shape)
