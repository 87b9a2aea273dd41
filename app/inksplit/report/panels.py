"""An exhibit's panels as pictures, each with what must be said of it."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from inksplit.basics import Box, Progress, Refusal
from inksplit.case.case import Case
from inksplit.case.exhibit import Panel
from inksplit.engine.captures import capture_in_words, described
from inksplit.engine.export import provenance, provenance_of
from inksplit.engine.kind import evaluate, title_of
from inksplit.engine.sources import Sources
from inksplit.imaging.scan import on_page
from inksplit.memo import Memo
from inksplit.report.checks import confirm
from inksplit.report.items import page_name
from inksplit.report.outlines import outlines
from inksplit.report.pictures import Frame, Picture, frame

KEPT_PIXELS = 40_000_000  # of pictures, so that a preview draws only the panels that have changed


@dataclass(frozen=True)
class Shown:
    """A panel's pictures. It holds no page of evidence."""

    label: str  # what it is, which the examiner cannot reword
    picture: Picture
    inset: Picture | None
    region: Box
    shrink: int
    findings: tuple[str, ...]  # how to read it
    framing: tuple[str, ...]  # what was done to fit it in
    scale_words: str
    page: str  # its name
    evidence: str
    provenance: dict[str, Any]


def title(case: Case, panel: Panel) -> str:
    """For lists of panels."""
    if analysis := case.analysis(panel.analysis):
        return f"{'Where painted' if panel.painted else 'Result'}: {title_of(case.work(analysis))}"
    captures = (each for each in case.pages[panel.page].captures if each.id == panel.capture)
    return next((f"Capture: {each.name}" for each in captures), "Original")


class Panels:
    """Of one case. Safe in any thread once Qt runs."""

    def __init__(self, case: Case, sources: Sources) -> None:
        self._case, self._sources = case, sources
        self._shown = Memo[Shown](KEPT_PIXELS, lambda shown: shown.picture.size[0] * shown.picture.size[1])
        self._remarks: dict[int, str] = {}

    def shown(self, panel: Panel, most: float, progress: Progress) -> Shown:
        """With at `most` so many pixels in its picture."""
        key = replace(panel, caption="", scale_bar=True), most
        return self._shown.recall(key, lambda: self._make(panel, most, progress))

    def _make(self, panel: Panel, most: float, progress: Progress) -> Shown:
        case, page = self._case, self._case.pages.get(panel.page)
        analysis = case.analysis(panel.analysis)
        capture = next((each for each in page.captures if each.id == panel.capture), None) if page else None
        if not page or (analysis and analysis.id, capture and capture.id) != (panel.analysis, panel.capture):
            raise Refusal("A panel shows something that is no longer in the case; remove that panel.")
        if not panel.holds_inset:
            raise Refusal("An inset is not within its panel; choose a part of the panel's region.")
        scan = self._sources.plain(page, lambda share: progress(0.2 * share)).scan
        whole = frame(
            page, scan, on_page(panel.region, scan), most, lambda share: progress(0.6 + 0.4 * share)
        )
        work = analysis and case.work(analysis)
        draw: Callable[[Frame], Picture] = Frame.original
        label, findings, told, is_finding = "ORIGINAL", [], provenance(scan, None, case), False
        if capture:
            draw = partial(Frame.capture, layer=self._sources.layer(page, capture, lambda _: progress(0.2)))
            label, told = f"CAPTURE: {capture.name}", provenance(scan, None, case, capture=described(capture))
            findings = [capture_in_words(capture), "A dark capture is brightened evenly."]
        elif work and panel.painted:
            label = "ORIGINAL, with the painted areas outlined"
            findings = [f"The outlines are round what the examiner painted for “{title_of(work)}”."]
        elif work:
            result = evaluate(work, self._sources, lambda _: progress(0.2))
            if work.page.id != page.id:
                raise Refusal(f"“{title_of(work)}” now pictures another page; add its panel again.")
            if work.analysis.record and work.analysis.id not in self._remarks:
                self._remarks[work.analysis.id] = confirm(
                    result, whole, lambda share: progress(0.2 + 0.4 * share)
                )
            draw, label = partial(Frame.enhanced, result=result), f"ENHANCED: {result.title}"
            remark, is_finding = self._remarks.get(work.analysis.id, ""), bool(result.statement)
            findings = [result.statement, result.reading, f"Processing: {result.treatment}", remark]
            told = provenance_of(result, case)

        def picture(framed: Frame) -> Picture:
            return framed.annotated(draw(framed), page) if panel.annotated else draw(framed)

        part = panel.inset and frame(page, scan, on_page(panel.inset, scan), most / 2, lambda _: progress(1))
        shown, framing = picture(whole), [whole.words]
        if work and (panel.painted or is_finding):
            shown = replace(shown, outlines=outlines(work, page, scan.size))
        framing += [
            "Inverting exchanges light and dark, and changes every colour."
        ] * page.orientation.inverted
        framing += ["The red annotations are the examiner's."] * bool(shown.annotations)
        return Shown(
            label,
            shown,
            picture(part) if part else None,
            whole.box,
            whole.shrink,
            tuple(filter(None, findings)),
            tuple(framing),
            whole.scale_words,
            page_name(case, page.id),
            f"{page_name(case, page.id)}; SHA-256 of {page.title}: {scan.sha256}"
            + "".join(f"; of {file.name}: {file.sha256}" for file in (capture.files if capture else ())),
            json.loads(told),
        )
