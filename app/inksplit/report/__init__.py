"""Reports and exhibits from case files. They need Qt, but no display. Bad input raises Refusal."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import cast

from inksplit.api.cases import finished_work
from inksplit.basics import Box, File, Progress, Refusal, unwatched
from inksplit.case.case import Case
from inksplit.case.evidence import Id
from inksplit.case.exhibit import Exhibit, Panel
from inksplit.case.file import load_case
from inksplit.engine.kind import evaluate, title_of
from inksplit.engine.sources import Sources
from inksplit.repeatable import repeatable
from inksplit.report.checks import confirm_evidence
from inksplit.report.choices import Choices, Laboratory, Stationery, read_logo, remembered
from inksplit.report.exhibit import Exhibits, usual_panels
from inksplit.report.pdf import Draft, reportable
from inksplit.storage import protect

__all__ = ["Exhibit", "Laboratory", "Panel", "exhibit", "read_logo", "report"]


def _chosen(case: Case, names: Sequence[str | int]) -> frozenset[Id]:
    """The analyses with these titles, or these places (from 1) in a report of them all."""
    works = dict(enumerate(reportable(case), 1))
    chosen: set[Id] = set()
    for name in names:
        found = [work for work in works.values() if title_of(work) == name]
        if not (found := found or [work for place, work in works.items() if str(place) == str(name)]):
            known = "; ".join(f"{place}, {title_of(work)}" for place, work in works.items())
            raise Refusal(f"The case has no analysis called {name}; give a name or a number from: {known}.")
        chosen |= {work.analysis.id for work in found}
    return frozenset(chosen)


@repeatable()
def report(
    case: File,
    output: File,
    progress: Progress = unwatched,
    *,
    annex: bool = False,
    analyses: str | Sequence[str | int] | None = None,
    paper: str | None = None,
    laboratory: Laboratory | None = None,
) -> None:
    """Write a case's report as a PDF. The `paper` and the `laboratory` default to those remembered."""
    protect(Path(output), [Path(case)])
    opened, usual = load_case(Path(case)), remembered()
    stationery = Stationery(laboratory or usual.laboratory, paper or usual.paper)
    names = [analyses] if isinstance(analyses, str) else analyses
    choices = Choices(stationery, annex, None if names is None else _chosen(opened, names))
    Draft(opened, Sources()).write(Path(output), choices, progress)


def _saved(case: Case, name: str) -> Exhibit:
    found = [each for each in case.exhibits if each.title == name]
    found = found or [each for place, each in enumerate(case.exhibits, 1) if str(place) == name]
    if len(found) != 1:
        known = "; ".join(f"{place}, {each.title}" for place, each in enumerate(case.exhibits, 1))
        remedy = f"give a title or a number from: {known}" if known else "design one in the window"
        raise Refusal(f"The case has {'more than one' if found else 'no'} exhibit called {name}; {remedy}.")
    return found[0]


@repeatable()
def exhibit(
    case: File,
    output: File,
    *,
    analysis: str | None = None,
    page: int | None = None,
    region: Box | None = None,
    caption: str = "",
    design: str | Exhibit | None = None,
    paper: str | None = None,
) -> None:
    """Write an exhibit as a picture or a PDF.

    `design` is an Exhibit, or the title of one saved in the case. Without it, the exhibit shows one analysis
    before and after, in a `region` or else in its own crop.
    """
    path, opened, sources = Path(output), load_case(Path(case)), Sources()
    protect(path, [Path(case)])
    if design is None:
        work = finished_work(opened, analysis, page)
        confirm_evidence(work.page.files, opened)
        is_finding = bool(evaluate(work, sources).statement)
        box = cast(Box, tuple(region)) if region else work.analysis.crop
        design = Exhibit(1, "", usual_panels(work, is_finding, box))
    elif analysis or page or region:
        raise Refusal("A saved exhibit has its own panels; leave out the analysis, the page and the region.")
    chosen = _saved(opened, design) if isinstance(design, str) else design
    stationery = Stationery(paper=paper or remembered().paper)
    Exhibits(opened, sources).write(
        replace(chosen, caption=caption or chosen.caption), path, stationery.paper
    )
