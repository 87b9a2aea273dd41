"""The page on screen: its panes, zoom and position."""

import time
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QRegion, QResizeEvent
from PySide6.QtWidgets import QWidget

from inksplit.basics import Box
from inksplit.case.choices import VIEWS
from inksplit.gui.canvas.layers import Layers, Look
from inksplit.gui.canvas.tiles import Tiles
from inksplit.gui.canvas.viewport import CLOSEST, Point, Size, Viewport, fitted, next_zoom
from inksplit.gui.live import Live

BUDGET = 0.004  # seconds of a frame that may go on new tiles
GAP = 4
SURROUND = QColor("#55575a")  # neutral in both themes, so that it tints nothing


@dataclass(frozen=True)
class Pane:
    """In device pixels. A wipe's two panes share a frame, and each shows a part of it."""

    frame: QRect
    shown: QRect
    layer: Tiles


class View(QWidget):
    moved = Signal()
    blinked = Signal(bool)

    def __init__(self, live: Live) -> None:
        super().__init__()
        self.live, self.session = live, live.session
        self.layers, self.look = Layers(), Look()
        self.arrangement = "side"  # or "original", "result" or "wipe"
        self.blinking = False
        self.wipe = 0.5
        self.viewport = Viewport()
        self.unfinished = False
        self._fitting = True
        self._stacked = False
        self._page: Size = (1, 1)
        self._pane: Size = (1, 1)
        self._framing: tuple[object, ...] = ()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(320, 240)
        live.changed.connect(self._follow)

    def _follow(self) -> None:
        changed, session = self.layers.follow(self.live, self.look), self.session
        if not session.is_open:
            self._framing = ()
            return
        framing = session.page.evidence.sha256, session.page.number, session.analysis.crop
        if framing[:2] != self._framing[:2]:
            self._page = session.scan.size
            self.fit()
        if self.layers.result in changed and self.arrangement != "side":
            self.update()  # a result that comes or goes changes the panes themselves
        for pane in self.panes():
            if framing != self._framing or (box := changed.get(pane.layer, ())) is None:
                self.update()
            elif box:
                area = QRectF(self.position_of(box[:2], pane), self.position_of(box[2:], pane))
                self.update((area.adjusted(-3, -3, 3, 3) & QRectF(self.rect())).toAlignedRect())
        self._framing = framing

    def restyle(self, **changes: Any) -> None:
        self.look = replace(self.look, **changes)
        self._follow()

    def arrange(self, arrangement: str) -> None:
        self.arrangement = arrangement
        self._relayout()

    def blink(self, held: bool) -> None:
        self.blinking = held
        self.blinked.emit(held)
        self.update()

    def panes(self) -> list[Pane]:
        ratio, layers = self.devicePixelRatioF(), self.layers
        whole = QRect(0, 0, round(self.width() * ratio), round(self.height() * ratio))
        result = layers.plain if self.blinking else layers.result
        if self.arrangement == "side":
            first = QRect(0, 0, *self._half(self._stacked))
            second = first.translated(
                *((0, first.height() + GAP) if self._stacked else (first.width() + GAP, 0))
            )
            return [Pane(first, first, layers.marked), Pane(second, second, result)]
        if self.arrangement == "original" or not layers.result:
            return [Pane(whole, whole, layers.result if self.blinking and layers.result else layers.marked)]
        if self.arrangement == "result":
            return [Pane(whole, whole, result)]
        split = round(self.wipe * whole.width())
        left, right = whole.adjusted(0, 0, split - whole.width(), 0), whole.adjusted(split, 0, 0, 0)
        return [Pane(whole, left, layers.marked), Pane(whole, right, result)]

    def _half(self, stacked: bool) -> Size:
        width, height = (round(side * self.devicePixelRatioF()) for side in (self.width(), self.height()))
        return (width, (height - GAP) // 2) if stacked else ((width - GAP) // 2, height)

    def _relayout(self) -> None:
        self._stacked = (
            fitted(self._half(True), self._page).scale > fitted(self._half(False), self._page).scale
        )
        frame = self.panes()[0].frame
        (width, height), self._pane = self._pane, (frame.width(), frame.height())
        centred = self.viewport.panned(((frame.width() - width) / 2, (frame.height() - height) / 2))
        self.move_to(fitted(self._pane, self._page) if self._fitting else centred, self._fitting)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._relayout()

    def move_to(self, viewport: Viewport, fitting: bool = False) -> None:
        self.viewport, self._fitting = viewport.kept_in(self._pane, self._page), fitting
        self.update()
        self.moved.emit()

    def fit(self) -> None:
        self._fitting = True
        self._relayout()

    def zoom(self, scale: float, about: Point | None = None) -> None:
        least = min(fitted(self._pane, self._page).scale / 2, 1)
        middle = self._pane[0] / 2, self._pane[1] / 2
        self.move_to(self.viewport.zoomed(float(np.clip(scale, least, CLOSEST)), about or middle))

    def zoom_step(self, direction: int) -> None:
        self.zoom(next_zoom(self.viewport.scale, direction))

    def visible(self) -> Box:
        return self.viewport.visible(self._pane, self._page)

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
        return (QPointF(*self.viewport.to_pane(point)) + QPointF(corner)) / self.devicePixelRatioF()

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
            QTimer.singleShot(0, self, self.update)
        if not final or event.region() == QRegion(self.rect()):
            self.unfinished = not final

    def _paint_page(self, painter: QPainter, pane: Pane, wanted: QRect, deadline: float) -> bool:
        view, corner = self.viewport, pane.frame.topLeft()
        page = QRect(view.left, view.top, *(max(round(side * view.scale), 1) for side in self._page))
        area = (pane.shown & wanted).translated(-corner) & page
        if not pane.layer or area.isEmpty():
            return True
        image, final = pane.layer.draw(
            view, (area.left(), area.top(), area.right() + 1, area.bottom() + 1), deadline
        )
        painter.save()
        painter.scale(1 / self.devicePixelRatioF(), 1 / self.devicePixelRatioF())
        painter.drawImage(area.topLeft() + corner, image)
        painter.restore()
        return final

    def decorate(self, painter: QPainter, pane: Pane) -> None:
        if crop := self.session.analysis.crop:
            outline(painter, QRectF(self.position_of(crop[:2], pane), self.position_of(crop[2:], pane)))
        if pane.shown.left() > pane.frame.left():
            edge = self.logical(pane.shown)
            painter.fillRect(QRectF(edge.left(), 0, 2, edge.height()), Qt.GlobalColor.white)
            painter.fillRect(QRectF(edge.left(), edge.center().y() - 22, 9, 44), Qt.GlobalColor.white)
            painter.fillRect(QRectF(edge.left() + 4, edge.center().y() - 12, 1, 24), SURROUND)

    def _caption(self, pane: Pane) -> str:
        if pane.layer is not self.layers.result:
            profile = self.live.sheet and self.live.sheet.source.profile
            return "Original" + (
                (", uncorrected" if self.look.uncorrected else ", calibrated") if profile else ""
            )
        result = self.live.preview.result
        assert result
        if result.fits and result.fits[0].method == "faded" and result.analysis.view == "undesired-removed":
            return "Enhanced: one faded ink"
        return f"Enhanced: {VIEWS[result.analysis.mode][result.analysis.view]}"

    def _paint_caption(self, painter: QPainter, pane: Pane) -> None:
        shown = self.logical(pane.shown)
        painter.setPen(Qt.GlobalColor.white)
        if not pane.layer:
            waiting = "The result appears here as you paint." if self.live.sheet else "Preparing the page…"
            painter.drawText(shown, Qt.AlignmentFlag.AlignCenter, waiting)
            return
        text, metrics = self._caption(pane), painter.fontMetrics()
        badge = QRectF(shown.left(), shown.top(), metrics.horizontalAdvance(text) + 14, metrics.height() + 6)
        painter.fillRect(badge, QColor(0, 0, 0, 165))
        painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, text)


def outline(painter: QPainter, rect: QRectF) -> None:
    """Black and white dashes, which show on any page."""
    for pen in (QPen(Qt.GlobalColor.white, 1), QPen(Qt.GlobalColor.black, 1, Qt.PenStyle.DashLine)):
        painter.setPen(pen)
        painter.drawRect(rect)
