"""A page the way up that the examiner turned it, with its annotations. The screen and paper share this."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPainterPath, QPen, QPolygonF

from inksplit.basics import Array, Box, Pixels
from inksplit.case.bench import Annotation, Orientation, Point
from inksplit.engine.measuring import MM_AN_INCH, Dpi, caption, outline, scale_bar

ToScreen = Callable[[Point], QPointF]  # from the page to wherever it is being painted
MARKUP, HALO = QColor("#D7191C"), QColor("white")  # the halo keeps a line visible on ink of any colour
WIDEST_TEXT = 16  # in heights of a line
TEXT = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignCenter


@dataclass(frozen=True, eq=False)
class Oriented:
    rgb: Pixels
    matrix: Array  # 2 x 3, from the page to this picture's pixels

    def place(self, point: Point) -> QPointF:
        return QPointF(*(self.matrix @ (*point, 1)))


def oriented(rgb: Pixels, orientation: Orientation, box: Box, shrink: float = 1) -> Oriented:
    """`rgb` is 8-bit, and shows `box` of the page with each pixel standing for `shrink` of the page's.

    At right angles every pixel is kept as it is. Otherwise they are interpolated, and the corners are white.
    """
    axes, (height, width) = orientation.axes, rgb.shape[:2]
    corners = np.array([(0, 0), (width, 0), (0, height), (width, height)]) @ axes.T
    shift, size = -corners.min(0), np.ceil(np.ptp(corners, axis=0) - 1e-9).astype(int).tolist()
    if orientation.inverted:
        rgb = cv2.bitwise_not(rgb)
    if orientation.turn or orientation.flipped:
        between_centres = np.column_stack([axes, shift + axes @ (0.5, 0.5) - 0.5])
        flags = cv2.INTER_NEAREST if orientation.is_square else cv2.INTER_LINEAR
        rgb = cv2.warpAffine(rgb, between_centres, size, flags=flags, borderValue=(255, 255, 255))
    return Oriented(rgb, np.column_stack([axes / shrink, shift - axes @ box[:2] / shrink]))


def _tip(start: QPointF, end: QPointF, angles: Sequence[float], length: float) -> list[QLineF]:
    """Short lines from `end`, at these angles to the way back."""
    back = QLineF(end, start).angle()
    return [QLineF.fromPolar(length, back + angle).translated(end) for angle in angles]


def path_of(annotation: Annotation, to_screen: ToScreen, line: float) -> QPainterPath:
    """Its lines where they are painted. Arrowheads and ticks are sized by the height of a `line` of text."""
    points = [to_screen((x, y)) for x, y in outline(annotation).tolist()]
    path, extras = QPainterPath(), []
    path.addPolygon(QPolygonF(points))
    if annotation.shape == "arrow":
        extras = _tip(points[0], points[1], (-25, 25), 0.9 * line)
    elif annotation.shape == "length":
        extras = [
            tick for ends in (points, points[::-1]) for tick in _tip(ends[0], ends[1], (-90, 90), line / 3)
        ]
    elif annotation.shape == "angle":
        first, second = (QLineF(points[1], end) for end in points[::2])
        radius = min(1.6 * line, first.length(), second.length())
        around = QRectF(points[1] - QPointF(radius, radius), points[1] + QPointF(radius, radius))
        path.arcMoveTo(around, first.angle())
        path.arcTo(around, first.angle(), (first.angleTo(second) + 180) % 360 - 180)
    for extra in extras:
        path.addPolygon(QPolygonF([extra.p1(), extra.p2()]))
    return path


def plate_of(annotation: Annotation, dpi: Dpi, to_screen: ToScreen, metrics: QFontMetricsF) -> QRectF:
    """Where its words go: clear of what it marks, and always upright. Empty if it has none."""
    words, line = caption(annotation, dpi), metrics.height()
    if not words:
        return QRectF()
    plate = metrics.boundingRect(QRectF(0, 0, WIDEST_TEXT * line, 0), TEXT, words)
    plate.adjust(-line / 4, -line / 10, line / 4, line / 10)
    points = [to_screen(point) for point in annotation.points]
    if annotation.shape in ("box", "ellipse"):
        bounds = path_of(annotation, to_screen, line).boundingRect()
        anchor, away = QPointF(bounds.center().x(), bounds.top()), QPointF(0, -1)
    elif annotation.shape == "length":
        along = points[1] - points[0]
        anchor, away = (
            (points[0] + points[1]) / 2,
            QPointF(along.y(), -along.x()) * (1 if along.x() >= 0 else -1),
        )
    else:
        anchor, away = points[0], sum((points[0] - other for other in points[1:]), QPointF())
    if not away.isNull():
        reach = max(abs(away.x()) / (plate.width() + line), abs(away.y()) / (plate.height() + line))
        anchor += away / (2 * reach)
    plate.moveCenter(anchor)
    return plate


def paint_annotations(
    painter: QPainter, annotations: Sequence[Annotation], dpi: Dpi, to_screen: ToScreen
) -> None:
    """Sizes follow the painter's font."""
    metrics = QFontMetricsF(painter.font(), painter.device())
    line = metrics.height()
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for annotation in annotations:
        path, plate = path_of(annotation, to_screen, line), plate_of(annotation, dpi, to_screen, metrics)
        for colour, width in ((HALO, line / 4), (MARKUP, line / 8)):
            painter.strokePath(
                path, QPen(colour, width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
            )
        if not plate.isEmpty():
            painter.setPen(QPen(MARKUP, line / 16))
            painter.setBrush(HALO)
            painter.drawRect(plate)
            painter.setPen(QColor("black"))
            painter.drawText(plate, TEXT, caption(annotation, dpi))
    painter.restore()


def paint_scale_bar(painter: QPainter, corner: QPointF, longest: float, ppi: float) -> None:
    """On a white plate whose bottom left is at `corner`. `ppi` is the painter's units to an inch."""
    metrics = QFontMetricsF(painter.font(), painter.device())
    millimetres, line = scale_bar(longest * MM_AN_INCH / ppi), metrics.height()
    words, length = f"{millimetres:g} mm", millimetres * ppi / MM_AN_INCH
    plate = QRectF(corner.x(), corner.y() - line, length + metrics.horizontalAdvance(words) + line, line)
    painter.fillRect(plate, HALO)
    painter.fillRect(
        QRectF(plate.left() + line / 4, plate.center().y() - line / 8, length, line / 4), QColor("black")
    )
    painter.setPen(QColor("black"))
    painter.drawText(QPointF(plate.left() + length + 0.7 * line, plate.top() + metrics.ascent()), words)
