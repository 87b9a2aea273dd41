"""Reports and exhibits from case files. They need Qt, but no display. Bad input raises Refusal."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from inksplit.api.cases import finished_work
from inksplit.basics import Box, File, Progress, Refusal, unwatched
from inksplit.case.case import Case
from inksplit.case.evidence import Id
from inksplit.case.file import load_case
from inksplit.case.locating import protect_case
from inksplit.engine.kind import evaluate, title_of
from inksplit.engine.sources import Sources
from inksplit.imaging.scan import on_page
from inksplit.imaging.write import check_suffix
from inksplit.repeatable import repeatable
from inksplit.report.checks import confirm, confirm_evidence
from inksplit.report.choices import Choices, Laboratory, Stationery, read_logo, remembered
from inksplit.report.exhibit import write_exhibit
from inksplit.report.pdf import Draft, reportable
from inksplit.storage import protect

__all__ = ["Laboratory", "exhibit", "read_logo", "report"]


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


@repeatable()
def exhibit(
    case: File,
    output: File,
    *,
    analysis: str | None = None,
    page: int | None = None,
    region: Box | None = None,
    caption: str = "",
) -> None:
    """Write a captioned before-and-after picture of a `region`, or else of the analysis's own crop."""
    path, opened = Path(output), load_case(Path(case))
    protect(path, [Path(case)])
    protect_case(path, opened)
    check_suffix(path)
    work = finished_work(opened, analysis, page)
    confirm_evidence(work.page.files, opened)
    result = evaluate(work, Sources())
    crop = on_page(region or work.analysis.crop, result.source.scan)
    caption = " ".join(filter(None, [caption, confirm(result, unwatched)]))
    cropped = replace(work, analysis=replace(work.analysis, crop=crop))
    write_exhibit(replace(result, work=cropped), opened, path, caption)
