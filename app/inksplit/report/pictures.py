"""Parts of a page as 8-bit sRGB pictures of bounded size. Each is worked out at full size, then reduced."""

import math
import time
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from weakref import WeakValueDictionary

import cv2
import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter, QTransform

from inksplit.basics import Array, Box, Pixels, Progress
from inksplit.case.bench import LONGEST_TEXT, Annotation, Orientation, Point
from inksplit.case.page import Page
from inksplit.drawing.bench import oriented, paint_annotations, plate_of
from inksplit.drawing.images import to_image
from inksplit.engine.bands import Layer
from inksplit.engine.capture_views import draw_capture
from inksplit.engine.measuring import MM_AN_INCH, caption, known_resolution, outline, scale_bar
from inksplit.engine.result import Result
from inksplit.engine.screen import viewer
from inksplit.imaging.formats.page import Dpi
from inksplit.imaging.scan import Scan
from inksplit.imaging.strips import cut, in_strips
from inksplit.report.lettering import legible
from inksplit.report.outlines import Outline, moved_inside, paint_outlines

Render = Callable[[Box], Array]
LONGEST = 6000  # pixels along a picture's side
TILE = 512  # pixels along the side of a piece that is rendered at once
BAND = 100_000  # pixels; the window stands still while Qt compresses one for the PDF


@dataclass(frozen=True, eq=False)
class Picture:
    size: tuple[int, int]
    bands: dict[int, QImage]  # by first row; each overlaps the next by a row, so that no seam shows
    millimetres: float | None  # of the document, across the whole picture
    placing: QTransform = field(default_factory=QTransform)  # from the page to its pixels
    annotations: Sequence[Annotation] = ()
    dpi: Dpi = None  # of the page, by which its annotations are measured
    outlines: Sequence[Outline] = ()

    def onto(self, rect: QRectF) -> QTransform:
        """From the page to where the picture is drawn."""
        across, down = rect.width() / self.size[0], rect.height() / self.size[1]
        return self.placing * QTransform(across, 0, 0, down, rect.x(), rect.y())

    def draw(self, painter: QPainter, rect: QRectF) -> None:
        row = rect.height() / self.size[1]
        for top, band in self.bands.items():
            painter.drawImage(QRectF(rect.x(), rect.y() + top * row, rect.width(), band.height() * row), band)
            time.sleep(0.001)  # gives the window its turn
        if self.outlines:
            paint_outlines(painter, self.outlines, self.onto(rect), rect)
        if self.annotations:
            self._annotate(painter, rect)

    def _annotate(self, painter: QPainter, rect: QRectF) -> None:
        """Words that the edge would cut, and so perhaps falsify, are drawn again inside it."""
        onto, metrics = self.onto(rect), QFontMetricsF(painter.font(), painter.device())

        def place(point: Point) -> QPointF:
            return onto.map(QPointF(*point))

        painter.save()
        painter.setClipRect(rect)
        paint_annotations(painter, self.annotations, self.dpi, place)
        for each in self.annotations:
            if not ((plate := plate_of(each, self.dpi, place, metrics)).isEmpty() or rect.contains(plate)):
                centre, words = moved_inside(plate, rect).center(), caption(each, self.dpi)[:LONGEST_TEXT]
                label = Annotation("label", ((centre.x(), centre.y()),), words)
                paint_annotations(painter, [label], None, lambda point: QPointF(*point))
        painter.restore()


def _in_tiles(render: Render, box: Box, reach: int, progress: Progress) -> Iterator[Array]:
    """Strips of the box, made of tiles on the page's own grid, since methods work in whole blocks of it."""
    side = max(TILE, 1 << (8 * reach).bit_length())
    left, top, right, bottom = box

    def strip(rows: Box) -> Array:
        edges = pairwise([left, *range(left - left % side + side, right, side), right])
        return np.hstack([render((start, max(rows[1], top), end, rows[3])) for start, end in edges])

    return in_strips(strip, (left, top - top % side, right, bottom), progress, side)


def averaged(strips: Iterable[Array], shrink: int) -> Array:
    """Means of `shrink` by `shrink` pixels. The last row and column are repeated to fill their blocks."""

    def blocks(rows: Array) -> Array:
        rows = cv2.copyMakeBorder(
            rows, 0, -len(rows) % shrink, 0, -rows.shape[1] % shrink, cv2.BORDER_REPLICATE
        )
        return cv2.resize(rows, (rows.shape[1] // shrink, len(rows) // shrink), interpolation=cv2.INTER_AREA)

    parts, rest = [], None
    for strip in strips:
        rows = strip if rest is None else np.concatenate([rest, strip])
        whole = len(rows) - len(rows) % shrink
        parts += [blocks(rows[:whole])] if whole else []
        rest = rows[whole:] if whole < len(rows) else None
    return np.concatenate(parts if rest is None else [*parts, blocks(rest)])


# While one is in use it is given again, and a PDF then stores it once for all the analyses that show it.
_originals = WeakValueDictionary[Hashable, Picture]()


@dataclass(frozen=True)
class Frame:
    """A box of a scan, with each `shrink` by `shrink` pixels averaged into one, and turned as the page is."""

    scan: Scan
    dpi: Dpi  # None unless it is known
    box: Box
    shrink: int
    progress: Progress
    orientation: Orientation
    # The finest copy so far of each result's box, and its shrink. Frames that share it draw a result once.
    kept: dict[tuple[Result, Box], tuple[int, Array]] = field(default_factory=dict)

    def reduced(self, render: Render, reach: int = 0) -> Array:
        """`reach` is how far from a pixel `render` looks."""
        return averaged(_in_tiles(render, self.box, reach, self.progress), self.shrink)

    def keep(self, result: Result, strips: Iterable[Pixels]) -> None:
        """Take this frame's picture from the whole result, as it goes by for another purpose."""
        (left, top, right, bottom), show = self.box, viewer(result.icc)

        def parts() -> Iterator[Array]:
            y = 0
            for strip in strips:
                if len(part := strip[max(top - y, 0) : max(bottom - y, 0), left:right]):
                    yield show(np.ascontiguousarray(part))
                y += len(strip)

        self.kept[result, self.box] = self.shrink, averaged(parts(), self.shrink)

    def pixels_of(self, result: Result) -> Array:
        """The result, as `reduced` gives it."""
        shrink, rgb = self.kept.get((result, self.box), (0, None))
        if rgb is not None and self.shrink % shrink == 0:
            return averaged([rgb], self.shrink // shrink)
        rgb = self.reduced(as_enhanced(result), result.picture.margin)
        self.kept.setdefault((result, self.box), (self.shrink, rgb))
        return rgb

    def picture(self, rgb: Array) -> Picture:
        """`rgb` is as `reduced` gives it."""
        turned = oriented(rgb, self.orientation, self.box, self.shrink)
        height, width = turned.rgb.shape[:2]
        rows = max(BAND // width, 1)
        bands = {
            top: to_image(turned.rgb[top : top + rows + 1]) for top in range(0, max(height - 1, 1), rows)
        }
        inches = self.dpi and width * self.shrink * math.hypot(*self.orientation.axes[0] / self.dpi)
        placing = QTransform(*turned.matrix.T.ravel().tolist())
        return Picture((width, height), bands, inches and inches * MM_AN_INCH, placing, dpi=self.dpi)

    def annotated(self, picture: Picture, page: Page) -> Picture:
        """With those of the page's annotations that reach into the box."""

        def reaches(annotation: Annotation) -> bool:
            points = outline(annotation)
            return bool((points.max(0) >= self.box[:2]).all() and (points.min(0) <= self.box[2:]).all())

        shown = [replace(a, text=legible(a.text)[:LONGEST_TEXT]) for a in page.annotations if reaches(a)]
        return replace(picture, annotations=shown)

    def capture(self, layer: Layer) -> Picture:
        draw = draw_capture(layer, stretched=True)
        return self.picture(self.reduced(lambda box: draw(box, 1)))

    def original(self) -> Picture:
        key = self.scan.sha256, self.scan.page, self.dpi, self.box, self.shrink, self.orientation
        return _originals.get(key) or _originals.setdefault(
            key, self.picture(self.reduced(as_scanned(self.scan)))
        )

    def enhanced(self, result: Result) -> Picture:
        return self.picture(self.pixels_of(result))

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
        reduced = f"reduced after processing by averaging blocks of {self.shrink} × {self.shrink} pixels"
        said += f", {reduced if self.shrink > 1 else 'with every pixel shown'}."
        if turned := self.orientation.words:
            said += f" Shown {turned}{', which interpolates pixels' * (not self.orientation.is_square)}."
        return said

    @property
    def scale_words(self) -> str:
        if not self.dpi:
            return "The resolution is not known, so there is no scale bar."
        whose = "the file states" if self.dpi == self.scan.dpi else "the examiner stated"
        square = math.isclose(*self.dpi, rel_tol=0.005)
        return f"The scale bar rests on the resolution that {whose}" + (
            "." if square else "; it holds along the bar only, as the pixels are not square."
        )


def frame(page: Page, scan: Scan, box: Box, most: float, progress: Progress) -> Frame:
    """Reduced by the least whole number that leaves at `most` so many pixels."""
    sides, shrink = np.subtract(box[2:], box[:2]), 1
    while np.ceil(sides / shrink).prod() > most or sides.max() > LONGEST * shrink:
        shrink += 1
    return Frame(scan, known_resolution(page, scan), box, shrink, progress, page.orientation)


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
    length = scale_bar(picture.millimetres / 2.999)  # a third, whichever way that rounds
    size, width = painter.font().pixelSize(), under.width() * length / picture.millimetres
    bar = QRectF(under.left(), under.bottom() + 0.7 * size, width, 0.3 * size)
    painter.fillRect(bar, QColor("black"))
    painter.drawText(QPointF(bar.right() + size / 2, bar.bottom() + 0.2 * size), f"{length:g} mm")
