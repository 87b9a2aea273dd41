"""Painting: from a brush and a stroke to the case's inks."""

from dataclasses import dataclass, replace

from inksplit.basics import Size
from inksplit.case import edits
from inksplit.case.case import Case
from inksplit.case.evidence import Id
from inksplit.case.work import Analysis, Ink
from inksplit.engine.kind import FURTHER, Brush, kind_of
from inksplit.imaging.marks import Stroke, rasterise


def inks_in_use(case: Case, analysis: Analysis, step: int) -> list[tuple[Ink, Brush]]:
    """Those that have a brush of the analysis's kind, in one of its steps."""
    kind, inks = kind_of(analysis.kind), {ink.id: ink for ink in case.inks}
    uses = (use for use in analysis.uses if use.step == step)
    return [(inks[use.ink], brush) for use in uses if (brush := kind.brush(use.role))]


def with_brush_ink(case: Case, analysis: Analysis, brush: Brush, step: int = 0, name: str = "") -> Case:
    """A new, unpainted ink for a brush; it is the last of the case's."""
    others = [use for use in analysis.uses if (use.role, use.step) == (brush.role, step)]
    colour = FURTHER[len(analysis.uses) % len(FURTHER)] if others else brush.colour
    return edits.with_new_ink(case, analysis, name or brush.name, colour, brush.role, step)


def with_marks(case: Case, analysis: Analysis, page: Id, marks: dict[int, Stroke], step: int = 0) -> Case:
    """The labels of a picture take the place of a step's paint on a page, each going to its brush."""
    case = edits.with_analysis(case, analysis)
    case = edits.with_strokes(case, page, {use.ink: () for use in analysis.uses if use.step == step})
    for label, brush in enumerate(kind_of(analysis.kind).brushes, 1):
        if label in marks:
            current = case.analysis(analysis.id) or analysis
            if not (inks := case.work(current).playing(brush.role, step)):
                case = with_brush_ink(case, current, brush, step)
                inks = [case.inks[-1]]
            case = edits.with_strokes(case, page, {inks[0].id: (marks[label],)})
    return case


@dataclass(frozen=True)
class Target:
    """Where paint goes."""

    analysis: Id
    step: int
    page: Id
    ink: Id | None  # None erases every ink in use


def _analysis(case: Case, target: Target) -> Analysis:
    analysis = case.analysis(target.analysis)
    assert analysis
    return analysis


def with_stroke(case: Case, target: Target, stroke: Stroke, continuing: bool = False) -> Case:
    """A `continuing` stroke takes the place of the one before, which was its beginning."""
    analysis, page = _analysis(case, target), target.page
    if target.ink is None:
        inks = [ink for ink, _ in inks_in_use(case, analysis, target.step) if ink.on(page)]
        stroke = replace(stroke, erases=True)
    else:
        inks = [case.ink(target.ink)]
        if page not in analysis.pages:
            case = edits.with_changes(case, analysis, pages=(*analysis.pages, page))
    strokes = {ink.id: (*ink.on(page)[: -1 if continuing else None], stroke) for ink in inks}
    return edits.with_strokes(case, page, strokes)


def with_overpainting(case: Case, target: Target, stroke: Stroke, size: Size) -> Case:
    """Once a stroke is finished, it takes its pixels from the other inks in use.

    Only an ink that loses some gains an erasure, so the records that rest on the others stay good.
    """
    drawn, erasure, strokes = rasterise((stroke,), size), replace(stroke, erases=True), {}
    for ink, _ in inks_in_use(case, _analysis(case, target), target.step):
        own = ink.on(target.page)
        before = own[:-1] if target.ink is None else own
        if ink.id != target.ink:
            strokes[ink.id] = (*before, erasure) if rasterise(before, size).meets(drawn) else before
    return edits.with_strokes(case, target.page, strokes)
