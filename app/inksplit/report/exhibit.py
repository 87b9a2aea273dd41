"""Exhibits, as pictures and as PDFs."""

import json
import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PySide6.QtGui import QImage, QPainter

from inksplit import __version__
from inksplit.basics import Box, Pixels, Progress, Refusal, unwatched
from inksplit.case.case import Case
from inksplit.case.evidence import Id
from inksplit.case.exhibit import MOST_PANELS, Exhibit, Panel
from inksplit.case.locating import protect_case
from inksplit.case.work import Work
from inksplit.colour.table import without_alpha
from inksplit.engine.sources import Sources
from inksplit.imaging.icc import srgb_profile
from inksplit.imaging.strips import cut, in_strips
from inksplit.imaging.write import check_suffix, write_picture
from inksplit.report.checks import confirm_evidence
from inksplit.report.choices import PAPERS
from inksplit.report.lettering import require_fonts, shortened
from inksplit.report.outlines import inks_on
from inksplit.report.panels import Panels, Shown
from inksplit.report.printing import to_pdf
from inksplit.report.sheet import Sheet, edges_of, lay_out
from inksplit.storage import replacing

# In all the panels together: of a picture, and of a PDF, which is over 300 an inch on its one page.
MOST_PIXELS, PDF_PIXELS = 24_000_000, 8_000_000
LARGEST = 150_000_000  # pixels of the whole sheet, which only very long and very tall panels together reach
MOST_LETTERS, MOST_LINES = 1000, 12  # of a caption
MARGIN = 40  # round the sheet in a PDF, in 96ths of an inch


def usual_panels(work: Work, is_finding: bool, region: Box | None) -> tuple[Panel, ...]:
    """Before and after; and between them, for a result that states a finding, where its inks were painted."""
    page, analysis = work.page.id, work.analysis.id
    painted = [
        Panel(each.id, analysis, region=region if each.id == page else None, painted=True, annotated=False)
        for each in work.pages
        if is_finding and inks_on(work, each)
    ]
    before = Panel(page, region=region, annotated=False)  # so that one picture hides nothing
    return before, *painted[: MOST_PANELS - 2], Panel(page, analysis, region=region)


def to_pixels(sheet: Sheet) -> Pixels:
    """As 8-bit sRGB, with a fourth channel that is not used."""
    # numpy lets the window run while it fills so much memory, and Qt does not.
    pixels = np.full((*sheet.size[::-1], 4), 255, np.uint8)
    image = QImage(pixels.data, *sheet.size, QImage.Format.Format_RGBX8888)
    with QPainter(image) as painter:
        sheet.paint(painter)
    return pixels


def _provenance(exhibit: Exhibit, shown: Sequence[Shown], sheet: Sheet) -> str:
    """That of the first result, or else of the first panel, with each panel's own."""
    panels, told = [], dict[str, object]()
    for panel, each, place in zip(exhibit.panels, shown, sheet.places):
        at = edges_of(place.rect)
        framing = {"region": each.region, "reduced": each.shrink, "enlarged": place.zoom}
        own = {"label": each.label, "caption": panel.caption, "at": at, "inset": panel.inset}
        panels.append(own | framing | {"source": each.provenance})
        if each.provenance.get("enhanced") and "enhanced_at" not in told:
            told |= framing | {"enhanced_at": at}
        elif not (panel.analysis or panel.capture):
            told.setdefault("original_at", at)
    first = next((each for each in shown if each.provenance.get("enhanced")), shown[0])
    told |= {"title": exhibit.title, "caption": exhibit.caption, "panels": panels}
    return json.dumps(first.provenance | {"exhibit": told})


def _resolution(shown: Sequence[Shown], sheet: Sheet) -> tuple[float, float] | None:
    """The sheet's pixels to an inch of the documents, if that is the same in every panel."""
    found = set[tuple[float, float] | None]()
    for each, place in zip(shown, sheet.places):
        dpi, to = each.picture.dpi, place.onto
        onto = np.array([(to.m11(), to.m21()), (to.m12(), to.m22())])
        across, down = np.hypot.reduce(onto * (dpi or 0), axis=1).round(3).tolist()
        found.add(dpi and (across, down))
    return found.pop() if len(found) == 1 else None


class Exhibits:
    """Of one case. Safe in any thread once Qt runs."""

    def __init__(self, case: Case, sources: Sources) -> None:
        self._case, self._panels = case, Panels(case, sources)

    def laid_out(
        self, exhibit: Exhibit, progress: Progress, most: int = MOST_PIXELS
    ) -> tuple[Sheet, list[Shown]]:
        if not exhibit.panels:
            raise Refusal("The exhibit has no panels; add one.")
        for text in (exhibit.title, exhibit.caption, *(panel.caption for panel in exhibit.panels)):
            if len(text) > MOST_LETTERS or len(text.splitlines()) > MOST_LINES:
                raise Refusal(
                    f"A caption is too long; keep to {MOST_LETTERS} characters and {MOST_LINES} lines."
                )
        require_fonts()
        count, header, shown = len(exhibit.panels), self._case.header, list[Shown]()
        for panel in exhibit.panels:
            shown.append(
                self._panels.shown(panel, most / max(count, 2), lambda s: progress((len(shown) + s) / count))
            )
        named = ("Case", header.case_id), ("Examiner", header.examiner)
        who = [f"{what}: {shortened(name, 200)}" for what, name in named if name.strip()]
        sheet = lay_out(exhibit, shown, " · ".join([*who, f"InkSplit {__version__}"]))
        if math.prod(sheet.size) > LARGEST:
            raise Refusal("The exhibit would be too large; crop its panels to like shapes, or make two.")
        return sheet, shown

    def _pdf(self, exhibit: Exhibit, paper: str, progress: Progress) -> bytes:
        """One page, whichever way up shows the sheet larger. Upright wins a near tie."""
        sheet, _ = self.laid_out(exhibit, progress, PDF_PIXELS)

        def scale(size: tuple[float, float]) -> float:
            return min((side - 2 * MARGIN) / own for side, own in zip(size, sheet.size))

        upright = PAPERS[paper]
        size = upright[::-1] if scale(upright[::-1]) > 1.15 * scale(upright) else upright

        def paint(painter: QPainter, _: int) -> None:
            painter.translate((size[0] - scale(size) * sheet.size[0]) / 2, MARGIN)
            painter.scale(scale(size), scale(size))
            sheet.paint(painter)

        return to_pdf(shortened(exhibit.title, 200) or "Exhibit", size, 1, paint)

    def write(self, exhibit: Exhibit, path: Path, paper: str, progress: Progress = unwatched) -> None:
        """A PDF on this `paper`, or a picture, as the name's ending says."""
        protect_case(path, self._case)
        if not (is_pdf := path.suffix.lower() == ".pdf"):
            check_suffix(path)
        pages: set[Id] = {panel.page for panel in exhibit.panels} & self._case.pages.keys()
        confirm_evidence({file for page in pages for file in self._case.pages[page].files}, self._case)
        if is_pdf:
            with replacing(path) as file:
                file.write(self._pdf(exhibit, paper, progress))
            return
        sheet, shown = self.laid_out(exhibit, lambda share: progress(0.6 * share))
        pixels, whole = to_pixels(sheet), (0, 0, *sheet.size)
        strips = in_strips(
            lambda box: without_alpha(cut(pixels, box)), whole, lambda s: progress(0.6 + 0.4 * s)
        )
        told = _provenance(exhibit, shown, sheet)
        write_picture(path, strips, sheet.size, _resolution(shown, sheet), srgb_profile(), told)
