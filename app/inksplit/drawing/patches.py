"""Each patch of a profile's chart against its reference colour."""

import math

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPolygonF

from inksplit.basics import Array
from inksplit.colour.colorimetry import lab_to_srgb
from inksplit.profiles.profile import HeldOutErrors, Profile

_CAPTION = "Upper left: reference. Lower right: held-out estimate."
_MOST = 600


def _cells(rect: QRectF, review: HeldOutErrors) -> dict[int, QRectF]:
    """A square for each patch by its index, largest error first."""
    order = np.argsort(-review.delta_e, kind="stable")[:_MOST].tolist()

    def side(columns: int) -> float:
        return min(rect.width() / columns, rect.height() / math.ceil(len(order) / columns))

    columns = max(range(1, len(order) + 1), key=side)
    step = side(columns)
    left, size = rect.center().x() - columns * step / 2, step * 0.92
    return {
        index: QRectF(left + place % columns * step, rect.top() + place // columns * step, size, size)
        for place, index in enumerate(order)
    }


def _colours(lab: Array) -> list[QColor]:
    return [QColor.fromRgbF(*rgb) for rgb in np.clip(lab_to_srgb(lab), 0, 1).tolist()]


def paint_patches(painter: QPainter, rect: QRectF, profile: Profile, ink: QColor) -> dict[int, QRectF]:
    """Split squares, worst first, with Delta E where it fits, over a caption. Returns each patch's square."""
    review, centred = profile.review, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
    painter.save()
    painter.setPen(ink)
    if review is None:
        painter.drawText(rect, centred, "This profile records no patches.")
        painter.restore()
        return {}
    shown = "Largest ΔE first." if len(review.ids) <= _MOST else f"The {_MOST} largest ΔE."
    height = painter.boundingRect(rect, centred, f"{_CAPTION} {shown}").height()
    caption = QRectF(rect.left(), rect.bottom() - height, rect.width(), height)
    painter.drawText(caption, centred, f"{_CAPTION} {shown}")
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    references, estimates, errors = _colours(review.reference), _colours(review.estimated), review.delta_e
    cells = _cells(rect.adjusted(0, 0, 0, -height), review)
    for index, cell in cells.items():
        painter.fillRect(cell, references[index])
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(estimates[index])
        painter.drawPolygon(QPolygonF([cell.topRight(), cell.bottomRight(), cell.bottomLeft()]))
        if cell.width() > painter.fontMetrics().horizontalAdvance("00.0"):
            painter.setPen(QColor("black" if review.reference[index, 0] > 52 else "white"))
            painter.drawText(cell, centred, f"{errors[index]:.1f}")
    painter.restore()
    return cells
