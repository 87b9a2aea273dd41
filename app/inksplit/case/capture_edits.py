"""Changes to a page's captures, and to which of them an analysis uses."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from inksplit.case import edits
from inksplit.case.capture import Bands, Capture
from inksplit.case.case import Case
from inksplit.case.evidence import Id
from inksplit.case.page import Page
from inksplit.case.work import Analysis
from inksplit.methods.alignment.transform import Alignment


def using(case: Case, analysis: Analysis, captures: Iterable[Id]) -> Case:
    """A choice of three bands goes by their places, so it lapses when the bands change."""
    chosen = tuple(sorted(set(captures)))
    return (
        case if chosen == analysis.bands.captures else edits.with_changes(case, analysis, bands=Bands(chosen))
    )


def with_captures(case: Case, page: Page, analysis: Analysis, captures: Sequence[Capture]) -> Case:
    """Each is added, or replaces the one with its ID. The analysis takes up those that are newly aligned."""
    placed, held = {each.id for each in page.captures if each.alignment}, page.captures
    for capture in captures:
        held = edits.put(held, capture)
    new = (each.id for each in captures if each.alignment and each.id not in placed)
    return using(
        edits.with_page(case, replace(page, captures=held)), analysis, (*analysis.bands.captures, *new)
    )


def realigned(case: Case, page: Page, analysis: Analysis, capture: Capture, alignment: Alignment) -> Case:
    """The bands of a cube move together, as do those of a stack that shared one alignment."""
    together = (
        c for c in page.captures if (c.evidence, c.alignment) == (capture.evidence, capture.alignment)
    )
    moved = [each for each in together if each.id == capture.id or each.alignment or each.header]
    return with_captures(case, page, analysis, [replace(each, alignment=alignment) for each in moved])


def without_captures(case: Case, page: Page, gone: Collection[Id]) -> Case:
    case = edits.with_page(case, replace(page, captures=tuple(c for c in page.captures if c.id not in gone)))
    for analysis in case.analyses:
        case = using(case, analysis, (each for each in analysis.bands.captures if each not in gone))
    return case
