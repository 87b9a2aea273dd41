"""The plot behind a comparison: the difference between two entries beside the variation within each."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen, QPolygonF

from inksplit.basics import Array
from inksplit.methods.comparison.finding import Comparison
from inksplit.methods.comparison.picture import COLOUR_A, COLOUR_B

CENTRED = Qt.AlignmentFlag.AlignCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
# Outlines of unit size. Shapes differ as well as colours, for black-and-white copies.
CIRCLE = np.array(
    [(math.cos(turn), math.sin(turn)) for turn in np.linspace(0, 2 * math.pi, 48, endpoint=False)]
)
TRIANGLE = np.array([(0, -1.3), (1.2, 0.8), (-1.2, 0.8)])


def paint_comparison(painter: QPainter, rect: QRectF, comparison: Comparison, ink: QColor) -> None:
    """Each small mark is a piece of stroke. One pen would leave B's mean inside the dashed outline."""
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(ink)
    contrast = comparison.contrast
    if contrast is None:
        painter.drawText(rect, CENTRED | Qt.TextFlag.TextWordWrap, f"Nothing to plot: {comparison.reason}.")
        painter.restore()
        return
    metrics = QFontMetricsF(painter.font(), painter.device())
    line = metrics.height()
    clouds = [
        ("A", 100 * contrast.a, QColor(COLOUR_A), CIRCLE),
        ("B", 100 * contrast.b, QColor(COLOUR_B), TRIANGLE),
    ]
    means = 50 * np.array([contrast.difference[:2], -contrast.difference[:2]])
    outline = means[0] + 100 * CIRCLE @ np.linalg.cholesky(contrast.limit).T
    everything = np.vstack([outline, means, *(points for _, points, _, _ in clouds)])
    spare = 0.07 * np.ptp(everything, axis=0)
    low, high = everything.min(0) - spare, everything.max(0) + spare
    top = legend(painter, rect, metrics, ink, [(name, colour, shape) for name, _, colour, shape in clouds])
    frame = rect.adjusted(
        1.4 * line + metrics.horizontalAdvance("−0.5"), top + line / 4, -line / 2, -2.2 * line
    )

    def placed(points: Array) -> Array:
        share = (points - low) / (high - low)
        return share * (frame.width(), -frame.height()) + (frame.left(), frame.bottom())

    axes(painter, rect, frame, line, ink, low, high)
    painter.setPen(Qt.PenStyle.NoPen)
    for _, points, colour, shape in reversed(clouds):
        painter.setBrush(faded(colour, colour.alpha() * 3 // 4))
        for point in placed(points):
            painter.drawPolygon(polygon(point + 0.16 * line * shape))
    limit(painter, ink, line, placed(outline))
    painter.setPen(QPen(ink, line / 11))
    painter.drawPolyline(polygon(placed(means)))
    for point, (_, _, colour, shape) in zip(placed(means), clouds):
        painter.setBrush(colour)
        painter.drawPolygon(polygon(point + 0.32 * line * shape))
    painter.restore()


def faded(colour: QColor, alpha: int) -> QColor:
    return QColor(colour.red(), colour.green(), colour.blue(), alpha)


def polygon(points: Array) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in points.tolist()])


def limit(painter: QPainter, ink: QColor, line: float, outline: Array) -> None:
    painter.setPen(QPen(ink, line / 14, Qt.PenStyle.DashLine))
    painter.setBrush(faded(ink, 20))
    painter.drawPolygon(polygon(outline))


def legend(
    painter: QPainter,
    rect: QRectF,
    metrics: QFontMetricsF,
    ink: QColor,
    marks: list[tuple[str, QColor, Array]],
) -> float:
    """Returns the height it took."""
    line, x, y = metrics.height(), rect.left(), rect.top()
    for name, colour, shape in [*marks, ("Mean", ink, CIRCLE), ("One-pen limit", ink, None)]:
        width = 1.1 * line + metrics.horizontalAdvance(name)
        if x + width > rect.right() and x > rect.left():
            x, y = rect.left(), y + line
        centre = np.array([x + line / 2, y + line / 2])
        if shape is None:
            limit(painter, ink, line, centre + line * CIRCLE * (0.45, 0.3))
        elif name == "Mean":
            painter.setPen(QPen(ink, line / 11))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawPolygon(polygon(centre + 0.32 * line * shape))
        else:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour)
            painter.drawPolygon(polygon(centre + 0.22 * line * shape))
        painter.setPen(ink)
        painter.drawText(QRectF(x + 1.1 * line, y, width, line), LEFT, name)
        x += width + 0.4 * line
    return y + line - rect.top()


def ticks(low: float, high: float, most: float) -> list[float]:
    least = (high - low) / max(most, 2)
    power = 10.0 ** math.floor(math.log10(least))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
    return [step * number for number in range(math.ceil(low / step), math.floor(high / step) + 1)]


def axes(
    painter: QPainter, rect: QRectF, frame: QRectF, line: float, ink: QColor, low: Array, high: Array
) -> None:
    grid = QPen(faded(ink, 35), line / 16)
    for axis, room in enumerate((frame.width() / (2.5 * line), frame.height() / (1.5 * line))):
        for value in ticks(low[axis], high[axis], min(room, 8)):
            share, label = (value - low[axis]) / (high[axis] - low[axis]), f"{value:g}".replace("-", "−")
            x, y = frame.left() + share * frame.width(), frame.bottom() - share * frame.height()
            painter.setPen(grid)
            if axis == 0:
                painter.drawLine(QPointF(x, frame.top()), QPointF(x, frame.bottom()))
                box, alignment = QRectF(x - 2 * line, frame.bottom(), 4 * line, 1.1 * line), CENTRED
            else:
                painter.drawLine(QPointF(frame.left(), y), QPointF(frame.right(), y))
                box, alignment = QRectF(frame.left() - 4.2 * line, y - line / 2, 4 * line, line), RIGHT
            painter.setPen(ink)
            painter.drawText(box, alignment, label)
    painter.setPen(QPen(faded(ink, 140), line / 16))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(frame)
    painter.setPen(ink)
    unclipped = CENTRED | Qt.TextFlag.TextDontClip
    painter.drawText(
        QRectF(frame.left(), rect.bottom() - line, frame.width(), line), unclipped, "Redness (%)"
    )
    painter.save()
    painter.translate(rect.left(), frame.bottom())
    painter.rotate(-90)
    painter.drawText(QRectF(0, 0, frame.height(), line), unclipped, "Blueness (%)")
    painter.restore()
