"""Reports and exhibits from case files. They need Qt, but no display. Bad input raises Refusal."""

from dataclasses import replace
from pathlib import Path

from inksplit.api.cases import finished_work
from inksplit.basics import Box, File, Progress, unwatched
from inksplit.case.file import load_case
from inksplit.case.locating import protect_case
from inksplit.engine.kind import evaluate
from inksplit.engine.sources import Sources
from inksplit.imaging.scan import on_page
from inksplit.imaging.write import check_suffix
from inksplit.repeatable import repeatable
from inksplit.report.checks import confirm, confirm_evidence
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
    work = finished_work(opened, analysis, page)
    confirm_evidence(work.page.files, opened)
    result = evaluate(work, Sources())
    crop = on_page(region or work.analysis.crop, result.source.scan)
    caption = " ".join(filter(None, [caption, confirm(result, unwatched)]))
    cropped = replace(work, analysis=replace(work.analysis, crop=crop))
    write_exhibit(replace(result, work=cropped), opened, path, caption)
