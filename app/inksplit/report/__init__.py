"""Reports and exhibits from case files. They need Qt, but no display. Bad input raises Refusal."""

from dataclasses import replace
from pathlib import Path

from inksplit.api import recompute
from inksplit.basics import Box, File, Progress, unwatched
from inksplit.case.case import Case
from inksplit.case.file import load_case
from inksplit.imaging.scan import on_page
from inksplit.imaging.write import check_suffix
from inksplit.repeatable import repeatable
from inksplit.report.checks import confirm, confirm_evidence, protect_case
from inksplit.report.exhibit import write_exhibit
from inksplit.report.pdf import write_report
from inksplit.storage import protect

__all__ = ["exhibit", "report"]


@repeatable()
def report(case: File, output: File, progress: Progress = unwatched) -> None:
    """Write a case's report as a PDF."""
    protect(Path(output), [Path(case)])
    write_report(load_case(Path(case)), Path(output), progress)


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
    result = recompute(opened, analysis, page)
    scan = result.source.scan
    crop = on_page(region or result.analysis.crop, scan)
    confirm_evidence(Case(tuple(each for each in opened.pages if each.evidence.sha256 == scan.sha256)))
    confirm(result, unwatched)
    write_exhibit(
        replace(result, analysis=replace(result.analysis, crop=crop)), opened.details, path, caption
    )
