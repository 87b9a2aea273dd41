"""The 2-D histogram of colour angles with the SVM's line, as in Berger and Veenman's figures 2 and 3."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from inksplit.basics import DESIRED, UNDESIRED, Array
from inksplit.drawing.images import to_image
from inksplit.drawing.style import ON_GREY
from inksplit.methods.removal.histograms import FeatureHistogram

CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
GREY, BLACK, WHITE = QColor(128, 128, 128), QColor("black"), QColor("white")
# Each sample's two strokes. The paper draws the desired ink as + and the undesired as x.
CROSSES = {
    DESIRED: np.array([(-1, 0, 1, 0), (0, -1, 0, 1)]),
    UNDESIRED: 0.75 * np.array([(-1, -1, 1, 1), (-1, 1, 1, -1)]),
}


def _samples(painter: QPainter, places: Array, label: int, size: float) -> None:
    painter.setPen(QPen(QColor(ON_GREY[label]), size / 3))
    ends = np.tile(places, 2)[:, None] + size * CROSSES[label]
    painter.drawLines([QLineF(*each) for each in ends.reshape(-1, 4).tolist()])


def _mean(painter: QPainter, place: Array, line: float) -> None:
    painter.setPen(QPen(BLACK, line / 12))
    painter.setBrush(WHITE)
    painter.drawEllipse(QPointF(*place), line / 4.5, line / 4.5)


def _parameter(painter: QPainter, place: Array, line: float) -> None:
    painter.setPen(QPen(WHITE, line / 14))
    painter.setBrush(BLACK)
    painter.drawPolygon([QPointF(*(place + 0.32 * line * way)) for way in np.vstack([np.eye(2), -np.eye(2)])])


def _rule(painter: QPainter, ends: Array, line: float, dashed: bool) -> None:
    pen = QPen(BLACK, line / (14 if dashed else 9), c=Qt.PenCapStyle.FlatCap)
    if dashed:
        pen.setDashPattern([4, 3])
    painter.setPen(pen)
    painter.drawLine(QLineF(*ends.ravel()))


def _legend(
    painter: QPainter, rect: QRectF, metrics: QFontMetricsF, ink: QColor, names: dict[int, str]
) -> float:
    """Returns the height it took."""
    line, x, y = metrics.height(), rect.left(), rect.top()
    span = np.array([(-0.55 * line, 0), (0.55 * line, 0)])
    keys = [
        (names[DESIRED], lambda at: _samples(painter, at[None], DESIRED, line / 4)),
        (names[UNDESIRED], lambda at: _samples(painter, at[None], UNDESIRED, line / 4)),
        ("SVM line", lambda at: _rule(painter, at + span, line, False)),
        ("Margins", lambda at: _rule(painter, at + span, line, True)),
        ("Means", lambda at: _mean(painter, at, line)),
        ("Parameter points", lambda at: _parameter(painter, at, line)),
    ]
    for name, key in keys:
        width = 1.6 * line + metrics.horizontalAdvance(name)
        if x + width > rect.right() and x > rect.left():
            x, y = rect.left(), y + 1.15 * line
        swatch = QRectF(x, y + 0.05 * line, 1.3 * line, 0.9 * line)
        painter.fillRect(swatch, GREY)
        key(np.array([swatch.center().x(), swatch.center().y()]))
        painter.setPen(ink)
        painter.drawText(QPointF(x + 1.6 * line, y + metrics.ascent()), name)
        x += width + 0.7 * line
    return y + line - rect.top()


def _ticks(low: float, high: float, room: float) -> list[float]:
    least = (high - low) / np.clip(room, 2.5, 8)
    power = 10.0 ** math.floor(math.log10(least))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
    return [step * number for number in range(math.ceil(low / step), math.floor(high / step) + 1)]


def paint_features(
    painter: QPainter, rect: QRectF, histogram: FeatureHistogram, ink: QColor, names: dict[int, str]
) -> None:
    """`ink` is the colour of text, and `names` says what to call each ink. Sizes follow the font."""
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    metrics = QFontMetricsF(painter.font(), painter.device())
    line, boundary, low, high = metrics.height(), histogram.boundary, histogram.low, histogram.high
    top = _legend(painter, rect, metrics, ink, names)
    digits = metrics.horizontalAdvance("−0.000")
    frame = rect.adjusted(1.4 * line + digits, top + line / 2, -digits / 2, -2.4 * line)

    def placed(points: Array) -> Array:
        share = (points - low) / (high - low)
        return share * (frame.width(), -frame.height()) + (frame.left(), frame.bottom())

    painter.save()
    painter.setClipRect(frame, Qt.ClipOperation.IntersectClip)
    shade = np.rint(255 * histogram.shade[::-1].clip(0, 1)).astype(np.uint8)
    painter.drawImage(frame, to_image(np.dstack([shade] * 3)))
    for label, drawn in ((DESIRED, boundary.desired), (UNDESIRED, boundary.undesired)):
        _samples(painter, placed(drawn), label, line / 6)
    along = np.outer([-1, 1], boundary.normal[::-1] * (-1, 1)) * np.linalg.norm(high - low)
    for side in (-1, 1, 0):
        ends = boundary.crossing + side * boundary.margin * boundary.normal + along
        _rule(painter, placed(ends), line, side != 0)
    for mean, point in zip(placed(boundary.means), placed(boundary.points)):
        _mean(painter, mean, line)
        _parameter(painter, point, line)
    painter.restore()

    painter.setPen(QPen(ink, line / 16))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(frame)
    for axis, room in enumerate((frame.width() / (1.2 * digits), frame.height() / (2 * line))):
        for value in _ticks(low[axis], high[axis], room):
            x, y = placed(np.full(2, value))
            text = f"{value:g}".replace("-", "−")
            if axis == 0:
                painter.drawLine(QLineF(x, frame.bottom(), x, frame.bottom() + line / 5))
                painter.drawText(
                    QRectF(x - digits, frame.bottom() + line / 5, 2 * digits, line), CENTRED, text
                )
            else:
                painter.drawLine(QLineF(frame.left() - line / 5, y, frame.left(), y))
                painter.drawText(QRectF(frame.left() - 5.3 * line, y - line / 2, 5 * line, line), RIGHT, text)
    painter.drawText(QRectF(frame.left(), rect.bottom() - line, frame.width(), line), CENTRED, "x (radians)")
    painter.translate(rect.left(), frame.bottom())
    painter.rotate(-90)
    painter.drawText(QRectF(0, 0, frame.height(), line), CENTRED, "y (radians)")
    painter.restore()
