"""Named outlines round an analysis's painted inks, which show what was examined and hide none of it."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPainterPath, QPen, QPolygonF, QTransform

from inksplit.basics import Size
from inksplit.case.page import Page
from inksplit.case.work import Ink, Work
from inksplit.engine.kind import Brush, kind_of
from inksplit.engine.sources import mask_of
from inksplit.imaging.marks import TILE, Mask
from inksplit.report.lettering import legible, shortened

TRACED = 1500  # pixels along the longer side of the copy of a page that is traced, at most
CLEARANCE, JOINED = 2, 12  # in those pixels: round the paint, and the widest gap that one outline spans


@dataclass(frozen=True)
class Outline:
    name: str
    colour: str
    loops: list[QPolygonF]  # on the page


def ink_name(ink: Ink, brush: Brush) -> str:
    """It begins with the brush's name, by which findings and captions refer to it."""
    return ink.name if ink.name.startswith(brush.name) else f"{brush.name}: {ink.name}"


def inks_on(work: Work, page: Page) -> dict[str, Ink]:
    """The inks that are painted on a page, bar the paper, by name."""
    kind, inks = kind_of(work.analysis.kind), {ink.id: ink for ink in work.inks}
    uses = ((inks[use.ink], kind.brush(use.role)) for use in work.analysis.uses if use.role != "paper")
    return {ink_name(ink, brush): ink for ink, brush in uses if brush and ink.on(page.id)}


def _loops(mask: Mask) -> list[QPolygonF]:
    shrink = min(1 << ((max(mask.size) - 1) // TRACED).bit_length(), TILE)
    paint = np.zeros([-(-side // shrink) for side in mask.size[::-1]], np.uint8)
    paint[tuple((mask.points(TRACED**2) // shrink).T[::-1])] = 1  # so that no thin stroke is missed

    def disc(radius: int) -> np.ndarray:
        return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1,) * 2)

    around = cv2.morphologyEx(cv2.dilate(paint, disc(CLEARANCE)), cv2.MORPH_CLOSE, disc(JOINED // 2))
    contours, _ = cv2.findContours(around, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    return [
        QPolygonF([QPointF(x, y) for x, y in ((each[:, 0] + 0.5) * shrink).tolist()]) for each in contours
    ]


def outlines(work: Work, page: Page, size: Size) -> list[Outline]:
    masks = ((name, ink, mask_of([ink], page, size)) for name, ink in inks_on(work, page).items())
    return [Outline(name, ink.colour, _loops(mask)) for name, ink, mask in masks if mask]


def moved_inside(rect: QRectF, room: QRectF) -> QRectF:
    left = max(min(rect.left(), room.right() - rect.width()), room.left())
    top = max(min(rect.top(), room.bottom() - rect.height()), room.top())
    return QRectF(left, top, rect.width(), rect.height())


def _tag(part: QRectF, width: float, line: float, taken: Sequence[QRectF], room: QRectF) -> QRectF:
    """Above a part, below it or to either side: whichever first covers least of what is `taken`."""
    corners = [(part.left(), part.top() - line), (part.left(), part.bottom())]
    corners += [(part.left() - width, part.top()), (part.right(), part.top())]
    places = (moved_inside(QRectF(x, y, width, line), room) for x, y in corners)
    return min(places, key=lambda place: round(sum(_area(place & other) for other in taken)))


def _area(rect: QRectF) -> float:
    return rect.width() * rect.height()


def paint_outlines(painter: QPainter, drawn: Sequence[Outline], onto: QTransform, rect: QRectF) -> None:
    """Each is named beside its largest part. Sizes follow the painter's font."""
    metrics = QFontMetricsF(painter.font())
    line, parts = metrics.height(), []
    painter.save()
    painter.setClipRect(rect)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for outline in drawn:
        path, loops = QPainterPath(), [onto.map(loop) for loop in outline.loops]
        for loop in loops:
            path.addPolygon(loop)
            path.closeSubpath()
        for colour, width in ("white", line / 5), (outline.colour, line / 9):
            painter.strokePath(path, QPen(QColor(colour), width, j=Qt.PenJoinStyle.RoundJoin))
        parts.append(max((loop.boundingRect() & rect for loop in loops), key=_area))
    taken = list(parts)
    for outline, part in zip(drawn, parts):
        if not part.isEmpty():
            name, fill = legible(shortened(outline.name, 40)), QColor(outline.colour)
            taken.append(tag := _tag(part, metrics.horizontalAdvance(name) + line / 2, line, taken, rect))
            painter.fillRect(tag, fill)
            painter.setPen(QColor("black" if fill.greenF() > 0.5 else "white"))
            painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, name)
    painter.restore()
