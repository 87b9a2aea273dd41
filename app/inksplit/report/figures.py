"""The figures of one analysis."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from inksplit.basics import BACKGROUND, CONTROL, DESIRED, UNDESIRED, Array, Box, Progress, Refusal
from inksplit.case.case import Levels
from inksplit.case.fitting import Fit, painted_colours
from inksplit.case.result import Result, output_table
from inksplit.case.source import MOST_SAMPLES
from inksplit.drawing import overlays
from inksplit.drawing.cube import Viewpoint, make_cloud, paint_cube
from inksplit.drawing.features import paint_features
from inksplit.drawing.style import BLIND, UNEXPLAINED
from inksplit.imaging.marks import Marks, rasterise
from inksplit.imaging.scan import on_page
from inksplit.imaging.strips import cut, grown
from inksplit.methods.removal.features import fit_boundary
from inksplit.methods.removal.histograms import feature_histogram
from inksplit.methods.samples import ink_test
from inksplit.report.blocks import Figure, Plot
from inksplit.report.layout import INK
from inksplit.report.pictures import Frame, Picture, as_enhanced, as_scanned, frame, scale_words
from inksplit.report.summary import enhanced_label, how_to_read

INKS = {DESIRED: "Desired ink", UNDESIRED: "Undesired ink"}
ENTRIES = {DESIRED: "Entry A", UNDESIRED: "Entry B"}
OVERLAID, LOCATOR = 700_000, 200_000  # pixels; hatching any finer would not print
SHARPNESS = 3  # pixels of the colour cube to a 96th of an inch


def painted_box(marks: list[Marks], labels: tuple[int, ...], margin: float) -> Box:
    """Around these brushes, with a share of its longer side to spare. Most of a page becomes all of it."""
    size = marks[0].size
    points = np.vstack([each.points(label, MOST_SAMPLES) for each in marks for label in labels])
    (left, top), (right, bottom) = points.min(0).tolist(), (points.max(0) + 1).tolist()
    box = grown((left, top, right, bottom), max(round(margin * max(right - left, bottom - top)), 48), size)
    return (0, 0, *size) if (box[2] - box[0]) * (box[3] - box[1]) > 0.7 * math.prod(size) else box


def histograms(result: Result, fit: Fit | None, marks: Marks) -> Figure:
    """The colours around the painted area; and their angles too, where `fit` has two inks."""
    source, samples = result.source, fit.samples if fit else None
    names = ENTRIES if result.comparison else INKS
    before = fit.before if fit else source.colours
    around = painted_box([marks], tuple(marks.painted), 0.15)
    cloud = make_cloud(source, before.of(source.spread(around)), samples, SHARPNESS)

    def cube(painter: QPainter, rect: QRectF) -> None:
        # Drawn as one picture, since thousands of translucent ones would choke a printer.
        image = QImage((rect.size() * SHARPNESS).toSize(), QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(SHARPNESS)
        image.fill("white")
        with QPainter(image) as inner:
            inner.setFont(painter.font())
            paint_cube(inner, rect.translated(-rect.topLeft()), cloud, Viewpoint(), INK, names)
        painter.drawImage(rect, image)

    panels: list[tuple[str, Plot]] = [("Colours in RGB", cube)]
    caption = "The colour histogram: each halo is a bin of colours, larger where it holds more pixels."
    if fit and samples:
        caption += " Arrows run from the paper to each ink's mean."
        try:
            histogram = feature_histogram(samples, fit_boundary(samples))
        except Refusal:
            return Figure(panels, f"{caption} The SVM finds no line between the inks' angles to plot.", 280)
        panels.append(
            ("Colour angles", lambda painter, rect: paint_features(painter, rect, histogram, INK, names))
        )
        caption += (
            " In the histogram of their angles from the paper (Berger and Veenman), the first ink lightens "
            "the grey and the second darkens it; crosses are the samples given to the SVM."
        )
        if result.comparison:
            caption += (
                " An SVM draws a line through one ink as readily as between two; the finding does not use it."
            )
        elif fit.method != "svm":
            caption += " This pass does not use the SVM's line."
    return Figure(panels, caption, 280)


@dataclass(frozen=True, eq=False)
class Figures:
    result: Result
    most: float  # pixels in a picture
    progress: Progress

    @cached_property
    def marks(self) -> list[Marks]:
        analysis, size = self.result.analysis, self.result.source.scan.size
        used = {"separate": analysis.passes, "compare": analysis.passes[:1], "survey": ()}[analysis.mode]
        return [rasterise(each.strokes, size) for each in used]

    @cached_property
    def box(self) -> Box:
        """Inks are painted where they stand alone, so a page is cut only if it cannot be shown in full."""
        crop, scan = self.result.analysis.crop, self.result.source.scan
        if crop or not self.marks or math.prod(scan.size) <= self.most:
            return on_page(crop, scan)
        return painted_box(self.marks, (DESIRED, UNDESIRED), 0.25)

    def _frame(self, box: Box, most: float = math.inf) -> Frame:
        return frame(self.result.source.scan, box, min(most, self.most), self.progress)

    @cached_property
    def _enhanced(self) -> Picture:
        return self._frame(self.box).enhanced(self.result)

    def before_and_after(self) -> Figure:
        shown, result = self._frame(self.box), self.result
        panels = [("ORIGINAL", shown.original()), (enhanced_label(result), self._enhanced)]
        return Figure(panels, f"{how_to_read(result)} {shown.words} {scale_words(shown.scan)}", 660)

    def locator(self) -> list[Figure]:
        scan = self.result.source.scan
        if self.box == (0, 0, *scan.size):
            return []
        page = self._frame((0, 0, *scan.size), LOCATOR)
        rgb = page.reduced(as_scanned(scan))
        left, top, right, bottom = (
            edge // page.shrink for edge in np.subtract(self.box, (0, 0, 1, 1)).tolist()
        )
        for colour, width in ((255, 255, 255), 5), (overlays.rgb(BLIND).tolist(), 2):
            cv2.rectangle(rgb, (left, top), (right, bottom), colour, width)
        reason = "the examiner's crop" if self.result.analysis.crop else "the painted inks with a margin"
        caption = f"The outline is the part shown in the figure before: {reason}. {page.words}"
        return [Figure([("ORIGINAL, outlined", page.picture(rgb))], caption, 170)]

    def beside(self, published: Result) -> Figure:
        shown = self._frame(self.box)
        panels = [("ENHANCED: method of this report", self._enhanced)]
        panels += [("ENHANCED: published method (SVM)", shown.enhanced(published))]
        caption = "The result beside that of Berger and Veenman's method, from the same marks and settings."
        return Figure(panels, f"{caption} {shown.words}", 520)

    def _given(self, index: int) -> Result:
        """What a later pass is given."""
        result, view = self.result, "undesired-removed"
        table = output_table(result.source, result.fits[index].before, view)
        return Result(result.source, replace(result.analysis, view=view, levels=Levels()), table)

    def painted(self, index: int) -> Figure:
        result, source, marks = self.result, self.result.source, self.marks[index]
        fit = None if result.comparison else result.fits[index]
        page = as_enhanced(self._given(index)) if index else as_scanned(source.scan)
        tests = {}
        if fit and fit.samples:
            background, *brushes = painted_colours(source, fit.before, marks)[0]
            tests = {label: ink_test(background, brush, INKS[label]) for label, brush in zip(INKS, brushes)}

        def render(box: Box) -> Array:
            labels = marks.within(box)
            grey = cv2.cvtColor(cv2.cvtColor(page(box), cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
            if not labels.any():
                return grey
            counted = np.zeros(labels.shape, bool)
            for label, test in tests.items():
                assert fit
                chosen = labels == label
                counted[chosen] = test.passes(fit.before.of(cut(source.pixels, box)[chosen]))
            return overlays.painted(grey, labels, counted if tests else None, 0.85)

        shown = self._frame(painted_box([marks], tuple(marks.painted), 0.08), OVERLAID)
        names = {BACKGROUND: "background", **(ENTRIES if result.comparison else INKS)}
        names[CONTROL] = "control" if result.comparison else "control (not used)"
        tints = {BACKGROUND: "green", DESIRED: "blue", UNDESIRED: "orange", CONTROL: "pink"}
        key = "; ".join(f"{tints[n]}, {names[n][0].lower()}{names[n][1:]}" for n in sorted(marks.painted))
        counted = " Pixels that count as ink are tinted strongly, and the rest faintly." * bool(tests)
        label = f"MARKED: on the result of pass {index}" if index else "MARKED: on the original"
        caption = f"The painted areas, with the page in grey: {key}.{counted} {shown.words}"
        return Figure([(label, shown.picture(shown.reduced(render)))], caption, 270)

    def limits(self) -> list[Figure]:
        result, table = self.result, None if self.result.comparison else self.result.limits
        if not table:
            return []
        shown, counts = self._frame(self.box, OVERLAID), []

        def flags(box: Box) -> Array:
            flagged = table.apply(cut(result.source.pixels, box), lambda scores: scores > 1)
            counts.append([np.count_nonzero(flagged[..., index]) for index in (0, 1)])
            return flagged.astype(np.float32)

        flagged = shown.reduced(flags) > 0
        rgb = shown.reduced(as_enhanced(result))
        rgb = overlays.hatched(rgb, flagged[..., 1], UNEXPLAINED, -1)
        rgb = overlays.hatched(rgb, flagged[..., 0], BLIND, 1)
        blind, unexplained = map(
            _share, np.sum(counts, axis=0) / np.subtract(self.box[2:], self.box[:2]).prod()
        )
        caption = (
            f"Red-orange hatching that rises to the right ({blind} of this area): the covering ink is too "
            "dense, clipped or like the desired ink for a stroke beneath to show above the noise. Blank "
            "there does not mean that nothing was written. Pink hatching that falls to the right "
            f"({unexplained}): colours that neither ink explains, where the result is unreliable. "
            f"{shown.words}"
        ) + " A block is hatched if any of its pixels is." * (shown.shrink > 1)
        return [Figure([("ENHANCED, with the method's limits hatched", shown.picture(rgb))], caption, 330)]


def _share(share: float) -> str:
    return "none" if not share else "under 0.1%" if share < 0.001 else f"{share:.1%}"
