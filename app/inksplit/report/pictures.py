"""Parts of a page as 8-bit sRGB pictures of bounded size. Each is worked out at full size, then reduced."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from inksplit.basics import Array, Box, Progress
from inksplit.drawing.images import to_image
from inksplit.engine.result import Result
from inksplit.engine.screen import viewer
from inksplit.imaging.formats.page import Dpi
from inksplit.imaging.scan import Scan
from inksplit.imaging.strips import cut, in_strips

Render = Callable[[Box], Array]
LONGEST = 6000  # pixels along a picture's side
BAND = 200_000  # pixels; the window stands still while Qt compresses one for the PDF
UNSET_DPI = (72, 96)  # what programs write when they do not know


@dataclass(frozen=True)
class Picture:
    size: tuple[int, int]
    bands: dict[int, QImage]  # by first row; each overlaps the next by a row, so that no seam shows
    millimetres: float | None  # of the document, across the whole picture

    def draw(self, painter: QPainter, rect: QRectF) -> None:
        row = rect.height() / self.size[1]
        for top, band in self.bands.items():
            painter.drawImage(QRectF(rect.x(), rect.y() + top * row, rect.width(), band.height() * row), band)
            time.sleep(0.001)  # gives the window its turn


@dataclass(frozen=True)
class Frame:
    """A box of a scan, with each `shrink` by `shrink` pixels averaged into one."""

    scan: Scan
    dpi: Dpi  # None unless it is known
    box: Box
    shrink: int
    progress: Progress

    def _blocks(self, render: Render, reach: int) -> Iterator[Array]:
        """Whole blocks of rows; the last row is repeated to fill the last block."""
        rest = None
        for strip in in_strips(render, self.box, self.progress, reach):
            rows = strip if rest is None else np.concatenate([rest, strip])
            whole = len(rows) - len(rows) % self.shrink
            rest = rows[whole:]
            yield rows[:whole]
        assert rest is not None
        yield rest[np.minimum(np.arange(self.shrink), len(rest) - 1)] if len(rest) else rest

    def reduced(self, render: Render, reach: int = 0) -> Array:
        spare, parts = -(self.box[2] - self.box[0]) % self.shrink, []
        for band in self._blocks(render, reach):
            if len(band):
                band = cv2.copyMakeBorder(band, 0, 0, 0, spare, cv2.BORDER_REPLICATE)
                size = band.shape[1] // self.shrink, len(band) // self.shrink
                parts.append(cv2.resize(band, size, interpolation=cv2.INTER_AREA))
        return np.concatenate(parts)

    def picture(self, rgb: Array) -> Picture:
        dpi = self.dpi
        height, width = rgb.shape[:2]
        rows = BAND // width
        bands = {top: to_image(rgb[top : top + rows + 1]) for top in range(0, max(height - 1, 1), rows)}
        return Picture((width, height), bands, dpi and width * self.shrink * 25.4 / dpi[0])

    def original(self) -> Picture:
        return self.picture(self.reduced(as_scanned(self.scan)))

    def enhanced(self, result: Result) -> Picture:
        return self.picture(self.reduced(as_enhanced(result), result.picture.margin))

    @property
    def words(self) -> str:
        """Where the picture is from, and what was done to fit it in."""
        left, top, right, bottom = self.box
        whole = self.box == (0, 0, *self.scan.size)
        said = (
            "The whole page"
            if whole
            else f"Pixels {left} to {right - 1} across and {top} to {bottom - 1} down (from 0)"
        )
        if self.shrink == 1:
            return f"{said}, with every pixel shown."
        return (
            f"{said}, reduced after processing by averaging blocks of {self.shrink} × {self.shrink} pixels."
        )

    @property
    def scale_words(self) -> str:
        if not self.dpi:
            return "The resolution is not known, so there is no scale bar."
        whose = "the file states" if self.dpi == self.scan.dpi else "the examiner stated"
        square = math.isclose(*self.dpi, rel_tol=0.005)
        return f"The scale bar rests on the resolution that {whose}" + (
            "." if square else "; it holds across the page only, as the pixels are not square."
        )


def frame(scan: Scan, dpi: Dpi, box: Box, most: float, progress: Progress) -> Frame:
    """Reduced by the least whole number that leaves at `most` so many pixels."""
    sides, shrink = np.subtract(box[2:], box[:2]), 1
    while np.ceil(sides / shrink).prod() > most or sides.max() > LONGEST * shrink:
        shrink += 1
    return Frame(
        scan, None if dpi and dpi == scan.dpi and round(dpi[0]) in UNSET_DPI else dpi, box, shrink, progress
    )


def as_scanned(scan: Scan) -> Render:
    show = viewer(scan.icc)
    return lambda box: show(cut(scan.pixels, box))


def as_enhanced(result: Result) -> Render:
    show = viewer(result.icc)
    return lambda box: show(result.picture.render(box))


def paint_scale(painter: QPainter, under: QRectF, picture: Picture) -> None:
    """A bar of a round length below the picture, so that it hides nothing. It takes two lines' height."""
    if not picture.millimetres:
        return
    most = picture.millimetres / 3
    power = 10.0 ** math.floor(math.log10(most))
    length = next(power * factor for factor in (5, 2, 1) if power * factor <= most * 1.000001)
    size, width = painter.font().pixelSize(), under.width() * length / picture.millimetres
    bar = QRectF(under.left(), under.bottom() + 0.7 * size, width, 0.3 * size)
    painter.fillRect(bar, QColor("black"))
    painter.drawText(QPointF(bar.right() + size / 2, bar.bottom() + 0.2 * size), f"{length:g} mm")
