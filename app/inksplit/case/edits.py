"""Changes to a case, each giving a new value, and the history that undoes them."""

from dataclasses import dataclass, replace
from typing import Any, TypeVar

from inksplit.basics import UNDESIRED, Refusal
from inksplit.case.case import Analysis, Case, Evidence, Page, Pass
from inksplit.case.choices import VIEWS
from inksplit.imaging.marks import Stroke
from inksplit.methods.cleaning.steps import Cleaning

T = TypeVar("T")
UNDO_STEPS = 1000


def replaced(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    return (*items[:index], item, *items[index + 1 :])


def without(items: tuple[T, ...], index: int) -> tuple[T, ...]:
    return (*items[:index], *items[index + 1 :])


def changed(analysis: Analysis, **changes: Any) -> Analysis:
    """The record goes, unless the change cannot alter the result."""
    if changes.get("mode", analysis.mode) != analysis.mode:
        changes.setdefault("view", next(iter(VIEWS[changes["mode"]])))
    if changes.get("mode") == "compare":
        changes["cleaning"] = Cleaning()
    return replace(
        analysis, record=analysis.record if changes.keys() <= {"name", "crop"} else None, **changes
    )


def with_pass(analysis: Analysis, index: int, **changes: Any) -> Analysis:
    return changed(
        analysis, passes=replaced(analysis.passes, index, replace(analysis.passes[index], **changes))
    )


def with_next_pass(analysis: Analysis) -> Analysis:
    """The new pass starts from the same paper and desired ink, so only the next ink is left to paint."""
    last = analysis.passes[-1]
    following = Pass((*last.strokes, Stroke(UNDESIRED, shape="clear")), last.method)
    return changed(analysis, passes=(*analysis.passes, following))


def with_analyses(case: Case, page: int, analyses: tuple[Analysis, ...]) -> Case:
    return replace(case, pages=replaced(case.pages, page, replace(case.pages[page], analyses=analyses)))


def with_analysis(case: Case, page: int, index: int, analysis: Analysis) -> Case:
    return with_analyses(case, page, replaced(case.pages[page].analyses, index, analysis))


@dataclass(frozen=True)
class Place:
    """Where the examiner is working, as indices."""

    page: int = 0
    analysis: int = 0
    pass_: int = 0


@dataclass(frozen=True)
class Step:
    """One edit of one page. The export log and the notes are never undone."""

    before: tuple[Analysis, ...]
    after: tuple[Analysis, ...]
    place_before: Place
    place_after: Place


@dataclass(frozen=True)
class History:
    done: tuple[Step, ...] = ()
    undone: tuple[Step, ...] = ()

    def after(self, step: Step) -> "History":
        return History((*self.done[1 - UNDO_STEPS :], step))

    def undo(self) -> "History":
        return History(self.done[:-1], (*self.undone, self.done[-1]))

    def redo(self) -> "History":
        return History((*self.done, self.undone[-1]), self.undone[:-1])


def with_evidence_at(case: Case, evidence: Evidence, path: str) -> Case:
    moved = replace(evidence, path=path)
    return replace(
        case, pages=tuple(replace(p, evidence=moved) if p.evidence == evidence else p for p in case.pages)
    )


def without_evidence(case: Case, evidence: Evidence) -> Case:
    kept = [index for index, page in enumerate(case.pages) if page.evidence.sha256 != evidence.sha256]
    if any(export.page not in (None, *kept) for export in case.exports):
        raise Refusal(f"The log has exports from {evidence.name}, so it must stay; start a new case instead.")
    exports = tuple(e if e.page is None else replace(e, page=kept.index(e.page)) for e in case.exports)
    return replace(case, pages=tuple(case.pages[index] for index in kept), exports=exports)


def with_pages(case: Case, pages: tuple[Page, ...]) -> Case:
    """Evidence that the case already has is not added again."""
    known = {(page.evidence.sha256, page.number) for page in case.pages}
    return replace(
        case, pages=(*case.pages, *(p for p in pages if (p.evidence.sha256, p.number) not in known))
    )
