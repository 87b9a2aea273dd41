"""The 3-D colour histogram of Berger and Veenman's figure 1, drawn without OpenGL."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from inksplit.basics import DESIRED, UNDESIRED, Array
from inksplit.drawing.style import BRUSHES
from inksplit.engine.sources import Source
from inksplit.methods.removal.histograms import colour_histogram
from inksplit.methods.samples import Samples

MOST_HALOS = 4000  # the fullest bins; a page of ink on paper fills fewer
LARGEST = 15  # radius of the fullest bin's halo, in logical pixels
CORNERS = np.array(list(product((0.0, 1.0), repeat=3)))
EDGES = [(a, b) for a in range(8) for b in range(a) if np.abs(CORNERS[a] - CORNERS[b]).sum() == 1]


@dataclass(frozen=True)
class Viewpoint:
    turn: float = -25.0  # degrees about the blue axis
    tilt: float = 20.0
    zoom: float = 1.0


@dataclass(frozen=True, eq=False)
class Cloud:
    places: Array  # (N, 3) in the unit cube
    halos: Sequence[QImage]
    radii: Array
    paper: Array | None
    inks: dict[int, Array]  # by label, the far end of each ink's vector


@lru_cache(maxsize=64)
def _glow(radius: float) -> Array:
    """Opacity of a halo, from a solid core to nothing at its rim."""
    across = np.arange(-np.ceil(radius), np.ceil(radius) + 1)
    return np.clip(1.5 * (1 - np.hypot(across, across[:, None]) / (radius + 0.6)), 0, 0.9).astype(np.float32)


def _halo(colour: Array, radius: float, sharpness: float) -> QImage:
    glow = _glow(radius * sharpness)
    image = QImage(len(glow), len(glow), QImage.Format.Format_ARGB32_Premultiplied)
    pixels = np.frombuffer(image.bits(), np.uint8).reshape(*glow.shape, 4)
    np.multiply(glow[..., None], colour, out=pixels, casting="unsafe")
    image.setDevicePixelRatio(sharpness)
    return image


def make_cloud(source: Source, colours: Array, samples: Samples | None, sharpness: float = 1.0) -> Cloud:
    """`colours` are the analysis's own; `sharpness` is device pixels to a logical one. Safe in any thread."""
    histogram = colour_histogram(colours)
    fullest = np.argsort(-histogram.counts, kind="stable")[:MOST_HALOS]
    places, counts = histogram.colours[fullest].astype(np.float32), histogram.counts[fullest]
    radii = np.round(2 * np.maximum(LARGEST * (counts / counts[0]) ** 0.25, 1)) / 2
    tints = 255 * np.column_stack([source.to_screen(places)[:, ::-1], np.ones(len(places))]).astype(
        np.float32
    )
    halos = [_halo(tint, radius, sharpness) for tint, radius in zip(tints, radii.tolist())]
    inks = {DESIRED: samples.desired.mean(0), UNDESIRED: samples.undesired.mean(0)} if samples else {}
    return Cloud(
        places, halos, np.ceil(radii * sharpness) / sharpness, samples.paper if samples else None, inks
    )


def _project(colours: Array, rect: QRectF, viewpoint: Viewpoint, focus: Array) -> Array:
    """x and y on the page, and depth towards the viewer."""
    turn, tilt = np.radians([viewpoint.turn, viewpoint.tilt])
    right = np.array([np.cos(turn), -np.sin(turn), 0])
    away = np.array([np.sin(turn), np.cos(turn), 0])
    up = np.cos(tilt) * np.array([0, 0, 1]) + np.sin(tilt) * away
    scale = viewpoint.zoom * min(rect.width(), rect.height()) / 1.7
    axes = np.column_stack([right * scale, -up * scale, np.cross(right, up)])
    return (colours - focus) @ axes + [rect.center().x(), rect.center().y(), 0]


def _label(painter: QPainter, place: Array, text: str, ink: QColor) -> None:
    """On a plate, since an axis may end behind the cloud."""
    plate = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(text) + 6, painter.fontMetrics().height())
    plate.moveCenter(QPointF(*place[:2]))
    painter.fillRect(plate, QColor(0, 0, 0, 130) if ink.lightness() > 128 else QColor(255, 255, 255, 170))
    painter.drawText(plate, Qt.AlignmentFlag.AlignCenter, text)


def paint_cube(
    painter: QPainter, rect: QRectF, cloud: Cloud, viewpoint: Viewpoint, ink: QColor, names: dict[int, str]
) -> None:
    """`ink` is the colour of text, and `names` says what to call each ink."""
    # Zooming in closes on the colours, which seldom lie in the middle of the cube.
    focus = 0.5 + (cloud.places.mean(0) - 0.5) * max(1 - 1 / viewpoint.zoom, 0)
    painter.save()
    painter.setClipRect(rect)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    corners, faint = _project(CORNERS, rect, viewpoint, focus), QColor(ink)
    faint.setAlpha(70)
    for a, b in EDGES:
        painter.setPen(QPen(ink if b == 0 else faint, 1))
        painter.drawLine(QLineF(*corners[a, :2], *corners[b, :2]))
    places = _project(cloud.places, rect, viewpoint, focus)
    order = np.argsort(places[:, 2])
    for (x, y), index in zip(
        (places[:, :2] - cloud.radii[:, None])[order].round().astype(int).tolist(), order.tolist()
    ):
        painter.drawImage(x, y, cloud.halos[index])
    painter.setPen(ink)
    marks = np.vstack([np.eye(3) * 1.14 - 0.05, np.full(3, -0.05)])
    for place, text in zip(_project(marks, rect, viewpoint, focus), ("R 255", "G 255", "B 255", "0")):
        _label(painter, place, text, ink)
    line = painter.fontMetrics().height()
    for row, (label, tip) in enumerate(cloud.inks.items()):
        start, end = _project(np.array([cloud.paper, tip]), rect, viewpoint, focus)[:, :2]
        shaft = QLineF(*end, *start)
        barbs = [QLineF.fromPolar(9, shaft.angle() + side).translated(shaft.p1()) for side in (-25, 25)]
        key = rect.topLeft() + QPointF(6, (row + 0.8) * line)
        painter.setPen(QPen(QColor(BRUSHES[label]), 2, c=Qt.PenCapStyle.RoundCap))
        painter.drawLines([shaft, *barbs, QLineF(key, key + QPointF(14, 0))])
        painter.setPen(ink)
        painter.drawText(key + QPointF(20, 0.3 * line), names[label])
    painter.restore()
