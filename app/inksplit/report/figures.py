"""The figures that any kind of analysis can have."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import cv2
import numpy as np

from inksplit.basics import Array, Box, Pixels, Progress
from inksplit.case.page import Page
from inksplit.drawing import overlays
from inksplit.drawing.overlays import Tint
from inksplit.drawing.style import BLIND
from inksplit.engine.glance import Glance
from inksplit.engine.kind import kind_of
from inksplit.engine.result import Result
from inksplit.engine.sources import Source, Sources, mask_of
from inksplit.imaging.scan import on_page
from inksplit.report.blocks import Figure
from inksplit.report.cropping import or_whole, painted_box, uncut, words_on
from inksplit.report.outlines import ink_name, outlines
from inksplit.report.pictures import Frame, Picture, Render, as_scanned, frame

MOST_PIXELS = 3_000_000  # in a picture
REDUCED = 1_300_000  # in one that must be reduced anyway: about 300 an inch as it is printed
OVERLAID, LOCATOR = 700_000, 60_000  # pixels; hatching any finer would not print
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


@dataclass(frozen=True, eq=False)
class Figures:
    result: Result
    sources: Sources
    most: float  # pixels in a picture
    progress: Progress
    kept: dict[tuple[Result, Box], tuple[int, Array]] = field(default_factory=dict)  # for its frames

    def paint(self, step: int | None = None) -> list[tuple[str, str, Tint]]:
        """The name, role and paint of each ink in one step of the analysis, or in all."""
        work, kind = self.result.work, kind_of(self.result.analysis.kind)
        inks, size = {ink.id: ink for ink in work.inks}, self.result.source.size
        uses = (
            (inks[use.ink], kind.brush(use.role)) for use in work.analysis.uses if step in (None, use.step)
        )
        paint = [
            (ink_name(ink, brush), brush.role, Tint(mask_of([ink], work.page, size), ink.colour))
            for ink, brush in uses
            if brush
        ]
        return [each for each in paint if each[2].mask]

    def around(self, margin: float, step: int | None = None, paper: bool = True) -> Box:
        masks = [tint.mask for _, role, tint in self.paint(step) if paper or role != "paper"]
        size = self.result.source.size
        return or_whole(self.uncut(painted_box(masks, size, margin)), size)

    def source_of(self, page: Page | None) -> Source:
        return self.sources.plain(page) if page and page != self.result.work.page else self.result.source

    def uncut(self, box: Box, page: Page | None = None) -> Box:
        """Grown until it cuts through no writing: on the analysis's own page, unless another is given."""
        source = self.source_of(page)
        return uncut(box, source.fits.recall("words", lambda: words_on(source.original)))

    @cached_property
    def box(self) -> Box:
        """Inks are painted where they stand alone, so a page is cut only if it cannot be shown in full."""
        crop, scan = self.result.analysis.crop, self.result.source.scan
        small = math.prod(scan.size) <= MOST_PIXELS
        return on_page(crop, scan) if crop or small else self.around(0.25, paper=False)

    def frame(self, box: Box, most: float = math.inf, page: Page | None = None) -> Frame:
        page, scan = page or self.result.work.page, self.source_of(page).scan
        # Never inverted, since captions say what is light, dark or of some colour.
        upright = replace(page, orientation=replace(page.orientation, inverted=False))
        most = min(most, self.most)
        shown = frame(upright, scan, box, most, self.progress)
        if shown.shrink > 1:
            shown = frame(upright, scan, box, min(most, REDUCED), self.progress)
        finest, _ = self.kept.get((self.result, box), (1, None))  # a multiple of it can be made from that
        return replace(shown, shrink=-(-shown.shrink // finest) * finest, kept=self.kept)

    @cached_property
    def enhanced(self) -> Picture:
        return self.frame(self.box).enhanced(self.result)

    def before_and_after(self) -> Figure:
        shown, result = self.frame(self.box), self.result
        enhanced = shown.annotated(self.enhanced, result.work.page)
        panels = [("ORIGINAL", shown.original()), (f"ENHANCED: {result.title}", enhanced)]
        drawn = " The red annotations are the examiner's." * bool(enhanced.annotations)
        caption = f"{result.reading}{drawn} {shown.words} {shown.scale_words}"
        if self.box == (0, 0, *result.source.size):
            return Figure(panels, caption, 560)
        reason = "the examiner's crop" if result.analysis.crop else "the painted inks with a margin"
        return Figure(
            panels, f"{caption} The small picture outlines this part: {reason}.", 560, self._locator()
        )

    def _locator(self) -> Picture:
        scan = self.result.source.scan
        page = replace(self.frame((0, 0, *scan.size), LOCATOR), dpi=None)
        rgb = page.reduced(as_scanned(scan))
        left, top, right, bottom = (
            edge // page.shrink for edge in np.subtract(self.box, (0, 0, 1, 1)).tolist()
        )
        for colour, width in ((255, 255, 255), 5), (overlays.rgb(BLIND).tolist(), 2):
            cv2.rectangle(rgb, (left, top), (right, bottom), colour, width)
        return page.picture(rgb)

    def passages(self) -> Figure:
        """The writing that was examined, close up and as scanned, with a named outline round each ink."""
        work, shown = self.result.work, self.frame(self.around(0.05, paper=False))
        picture = replace(shown.original(), outlines=outlines(work, work.page, self.result.source.size))
        caption = (
            f"The passages that were examined. The outlines are round the examiner's paint. {shown.words}"
        )
        return Figure([("ORIGINAL, with the passages outlined", picture)], caption, 240)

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
