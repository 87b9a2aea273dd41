"""Many entries at a glance: the finding for every pair, and a plot in which like entries lie together."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from inksplit.basics import Array
from inksplit.drawing.comparison import CENTRED, LEFT, RIGHT, faded
from inksplit.drawing.images import to_image
from inksplit.engine.kinds.entries import Tabled
from inksplit.methods.comparison.verdict import (
    DIFFERENT,
    INCONCLUSIVE,
    NOT_DISTINGUISHED,
    OUTCOMES,
    finding_and_reason,
)

# They differ in lightness as well as hue, and each has a sign, for black-and-white copies.
SHADES = {DIFFERENT: "#F2A65A", NOT_DISTINGUISHED: "#F4F8FC", INCONCLUSIVE: "#CFCFCF"}
SIGNS = {DIFFERENT: "≠", NOT_DISTINGUISHED: "·", INCONCLUSIVE: "?"}
KEY = "≠ (orange) a difference was found; · (white) none was found; ? (grey) inconclusive."
DIAGONAL = "#707070"
MOST_JOINED = 60  # entries; among more, the lines would hide the marks


def paint_pairs(painter: QPainter, rect: QRectF, result: Tabled, ink: QColor) -> None:
    """A square for each pair, in the table's order. Rows are numbered, and named where there is room."""
    order, metrics = result.table.order, QFontMetricsF(painter.font(), painter.device())
    line, count = metrics.height(), len(order)
    labels = [f"{place}.  {result.passages[n].name}" for place, n in enumerate(order, 1)]
    named = (rect.height() - line) / count >= 0.9 * line
    beside = min(max(map(metrics.horizontalAdvance, labels)) + line / 2, rect.width() * 0.45) * named
    cell = min((rect.width() - beside) / count, (rect.height() - line) / count, 2.2 * line)
    frame = QRectF(rect.left() + beside, rect.top() + line * named, cell * count, cell * count)
    findings = [finding_and_reason(place)[0] for place in range(len(OUTCOMES))]
    outcome = result.table.outcome[np.ix_(order, order)]
    shades = np.array([QColor(SHADES[finding]).getRgb()[:3] for finding in findings], np.uint8)[outcome]  # type: ignore[index]
    shades[np.diag_indices(count)] = QColor(DIAGONAL).red()
    times = max(600 // count, 1)  # so that a viewer which smooths pictures keeps the squares sharp
    painter.save()
    painter.drawImage(frame, to_image(shades.repeat(times, 0).repeat(times, 1)))
    painter.setPen(ink)
    painter.drawRect(frame)
    for row, label in enumerate(labels if named else []):
        box = QRectF(rect.left(), frame.top() + row * cell, beside - line / 3, cell)
        painter.setPen(ink)
        painter.drawText(box, RIGHT, metrics.elidedText(label, Qt.TextElideMode.ElideMiddle, box.width()))
        painter.drawText(QRectF(frame.left() + row * cell, rect.top(), cell, line), CENTRED, str(row + 1))
        painter.setPen(QColor("black"))
        for column in set(range(count)) - {row}:
            box = QRectF(frame.left() + column * cell, frame.top() + row * cell, cell, cell)
            painter.drawText(box, CENTRED, SIGNS[findings[outcome[row, column]]])
    painter.restore()


def placed(result: Tabled, rect: QRectF, line: float) -> Array:
    """(N, 2) each entry's place in the plot, on one scale across and down."""
    places, room = result.table.places, np.array([rect.width() - 5 * line, rect.height() - 3 * line])
    scale = (room / np.maximum(np.ptp(places, axis=0), 1)).min()  # entries that are all alike stay together
    return (places - (places.min(0) + places.max(0)) / 2) * scale + (rect.center().x(), rect.center().y())


def paint_entries(
    painter: QPainter, rect: QRectF, result: Tabled, ink: QColor, chosen: tuple[int, ...] = ()
) -> None:
    """Each mark is an entry, numbered as in the table. A line joins two that were not distinguished."""
    line = QFontMetricsF(painter.font(), painter.device()).height()
    points = [QPointF(x, y) for x, y in placed(result, rect, line).tolist()]
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(faded(ink, 90), line / 16))
    painter.drawRect(rect.adjusted(1, 1, -1, -1))
    if len(points) <= MOST_JOINED:
        for a, b in np.argwhere(np.triu(result.table.outcome == OUTCOMES.index(NOT_DISTINGUISHED), 1)):
            painter.drawLine(points[a], points[b])
    taken: list[QRectF] = []
    numbers = np.argsort(result.table.order) + 1
    for entry in sorted(range(len(points)), key=lambda entry: entry not in chosen):
        point, radius = points[entry], line * (0.4 if entry in chosen else 0.25)
        painter.setPen(QPen(ink, line / (8 if entry in chosen else 20)))
        painter.setBrush(QColor(result.passages[entry].ink.colour))
        painter.drawEllipse(point, radius, radius)
        label = str(numbers[entry])
        width = 0.6 * line * len(label)
        sides = (
            QRectF(x, point.y() - line / 2, width, line)
            for x in (point.x() + radius + 2, point.x() - radius - width)
        )
        if box := next((side for side in sides if not any(map(side.intersects, taken))), None):
            taken.append(box)
            painter.drawText(box, LEFT | Qt.TextFlag.TextDontClip, label)
    painter.restore()
