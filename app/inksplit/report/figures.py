"""The figures that any kind of analysis can have."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import cv2
import numpy as np

from inksplit.basics import Box, Pixels, Progress, Size
from inksplit.drawing import overlays
from inksplit.drawing.overlays import Tint
from inksplit.drawing.style import BLIND
from inksplit.engine.glance import Glance
from inksplit.engine.kind import kind_of
from inksplit.engine.result import Result
from inksplit.engine.sources import Sources, mask_of
from inksplit.imaging.marks import Mask, union
from inksplit.imaging.scan import on_page
from inksplit.imaging.strips import grown
from inksplit.report.blocks import Figure
from inksplit.report.pictures import Frame, Picture, Render, as_scanned, frame

OVERLAID, LOCATOR = 700_000, 200_000  # pixels; hatching any finer would not print
HUES = {
    "#009E73": "green",
    "#0072B2": "blue",
    "#E69F00": "orange",
    "#CC79A7": "pink",
    "#56B4E9": "light blue",
    "#D55E00": "red",
    "#F0E442": "yellow",
    "#8B5CF6": "violet",
    "#A0522D": "brown",
}


def painted_box(masks: Sequence[Mask], size: Size, margin: float) -> Box:
    """Around the paint, with a share of its longer side to spare. Most of a page becomes all of it."""
    if not (paint := union(masks, size)):
        return 0, 0, *size
    left, top, right, bottom = paint.box
    box = grown(paint.box, max(round(margin * max(right - left, bottom - top)), 48), size)
    return (0, 0, *size) if (box[2] - box[0]) * (box[3] - box[1]) > 0.7 * math.prod(size) else box


@dataclass(frozen=True, eq=False)
class Figures:
    result: Result
    sources: Sources
    most: float  # pixels in a picture
    progress: Progress

    def paint(self, step: int | None = None) -> list[tuple[str, str, Tint]]:
        """The name, role and paint of each ink in one step of the analysis, or in all."""
        work, kind = self.result.work, kind_of(self.result.analysis.kind)
        inks, size = {ink.id: ink for ink in work.inks}, self.result.source.size
        uses = [
            (inks[use.ink], use.role)
            for use in work.analysis.uses
            if step in (None, use.step) and kind.brush(use.role)
        ]
        paint = [(ink.name, role, Tint(mask_of([ink], work.page, size), ink.colour)) for ink, role in uses]
        return [each for each in paint if each[2].mask]

    def around(self, margin: float, step: int | None = None, paper: bool = True) -> Box:
        masks = [tint.mask for _, role, tint in self.paint(step) if paper or role != "paper"]
        return painted_box(masks, self.result.source.size, margin)

    @cached_property
    def box(self) -> Box:
        """Inks are painted where they stand alone, so a page is cut only if it cannot be shown in full."""
        crop, scan = self.result.analysis.crop, self.result.source.scan
        return (
            on_page(crop, scan)
            if crop or math.prod(scan.size) <= self.most
            else self.around(0.25, paper=False)
        )

    def frame(self, box: Box, most: float = math.inf) -> Frame:
        return frame(self.result.source.scan, self.result.dpi, box, min(most, self.most), self.progress)

    @cached_property
    def enhanced(self) -> Picture:
        return self.frame(self.box).enhanced(self.result)

    def before_and_after(self) -> Figure:
        shown, result = self.frame(self.box), self.result
        panels = [("ORIGINAL", shown.original()), (f"ENHANCED: {result.title}", self.enhanced)]
        return Figure(panels, f"{result.reading} {shown.words} {shown.scale_words}", 660)

    def locator(self) -> list[Figure]:
        scan = self.result.source.scan
        if self.box == (0, 0, *scan.size):
            return []
        page = self.frame((0, 0, *scan.size), LOCATOR)
        rgb = page.reduced(as_scanned(scan))
        left, top, right, bottom = (
            edge // page.shrink for edge in np.subtract(self.box, (0, 0, 1, 1)).tolist()
        )
        for colour, width in ((255, 255, 255), 5), (overlays.rgb(BLIND).tolist(), 2):
            cv2.rectangle(rgb, (left, top), (right, bottom), colour, width)
        reason = "the examiner's crop" if self.result.analysis.crop else "the painted inks with a margin"
        caption = f"The outline is the part shown in the figure before: {reason}. {page.words}"
        return [Figure([("ORIGINAL, outlined", page.picture(rgb))], caption, 170)]

    def painted(self, step: int = 0, glance: Glance | None = None, page: Render | None = None) -> Figure:
        """Where one step's inks were painted: on the original, or on the `page` that the step is given."""
        paint, beneath = self.paint(step), page or as_scanned(self.result.source.scan)
        tints = [
            Tint(tint.mask, tint.colour, partial(glance.counts, role))
            if glance and role in glance.tests
            else tint
            for _, role, tint in paint
        ]

        def render(box: Box) -> Pixels:
            grey = cv2.cvtColor(cv2.cvtColor(beneath(box), cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
            return overlays.painted(grey, tints, box, 1, 0.85)

        shown = self.frame(self.around(0.08, step), OVERLAID)
        key = "; ".join(f"{HUES.get(tint.colour, tint.colour)}, {name}" for name, _, tint in paint)
        counted = " Pixels that count as ink are tinted strongly, and the rest faintly." * bool(
            glance and glance.tests
        )
        label = f"MARKED: on the result of pass {step}" if page else "MARKED: on the original"
        caption = f"The painted areas, with the page in grey: {key}.{counted} {shown.words}"
        return Figure([(label, shown.picture(shown.reduced(render)))], caption, 270)
