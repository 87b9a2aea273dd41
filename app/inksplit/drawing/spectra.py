"""Spectra as lines across the bands, each within a ribbon that shows its spread."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from inksplit.basics import Vector
from inksplit.engine.bands import Band
from inksplit.engine.spectra import Spectrum, band_order

RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def _faint(colour: QColor, alpha: int) -> QColor:
    return QColor(colour.red(), colour.green(), colour.blue(), alpha)


def paint_spectra(
    painter: QPainter, rect: QRectF, ink: QColor, bands: tuple[Band, ...], spectra: Sequence[Spectrum]
) -> None:
    """Bands are evenly spaced. A spectrum with no colour of its own is dashed, in the colour of text."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    metrics, order = painter.fontMetrics(), band_order(bands)
    line = metrics.height()
    plot = rect.adjusted(metrics.horizontalAdvance("200% "), line / 2, -2, -line - 2)
    top = max([1.2, *(1.05 * float(each.high.max()) for each in spectra)])
    slot = plot.width() / len(order)
    across = {place: plot.left() + (index + 0.5) * slot for index, place in enumerate(order)}

    def height(share: float) -> float:
        return plot.bottom() - plot.height() * share / top

    def points(values: Vector, places: list[int]) -> list[QPointF]:
        return [QPointF(across[place], height(float(values[place]))) for place in places]

    for share in np.arange(0, top, 0.5 if top < 2.5 else np.ceil(top / 5)).tolist():
        painter.setPen(_faint(ink, 140 if share == 1 else 45))
        painter.drawLine(QPointF(plot.left(), height(share)), QPointF(plot.right(), height(share)))
        painter.setPen(ink)
        label = QRectF(rect.left(), height(share) - line / 2, plot.left() - rect.left() - 3, line)
        painter.drawText(label, RIGHT, f"{share:.0%}")

    every = int(np.ceil(metrics.horizontalAdvance("Green ") / slot))
    for place in order[every // 2 :: every]:
        band, room = bands[place], every * slot
        words = f"{band.wavelength:.0f}" if band.wavelength and not band.luminescent else band.name
        label = QRectF(across[place] - room / 2, plot.bottom() + 2, room, line)
        painter.drawText(
            label,
            Qt.AlignmentFlag.AlignCenter,
            metrics.elidedText(words, Qt.TextElideMode.ElideRight, int(room)),
        )

    # Reflectance and luminescence are different quantities, so no line joins them.
    runs = [list(run) for _, run in groupby(order, lambda place: bands[place].luminescent)]
    for spectrum, run in ((spectrum, run) for spectrum in spectra for run in runs):
        colour = QColor(spectrum.colour) if spectrum.colour else ink
        painter.setPen(QPen(_faint(colour, 60), 5) if len(run) == 1 else QPen(Qt.PenStyle.NoPen))
        painter.setBrush(_faint(colour, 60))
        painter.drawPolygon(points(spectrum.low, run) + points(spectrum.high, run[::-1]))
        painter.setPen(QPen(colour, 1.6, Qt.PenStyle.SolidLine if spectrum.colour else Qt.PenStyle.DashLine))
        painter.drawPolyline(points(spectrum.middle, run))
        painter.setPen(QPen(colour, 4, c=Qt.PenCapStyle.RoundCap))
        painter.drawPoints(points(spectrum.middle, run))
