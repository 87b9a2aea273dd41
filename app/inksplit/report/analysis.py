"""What the report says of one analysis: its findings for a court, and its working for the annex."""

from dataclasses import dataclass, replace

from inksplit.case.evidence import Id
from inksplit.case.work import Levels, Work
from inksplit.engine.result import Result
from inksplit.report.blocks import Block, Table, Text
from inksplit.report.captures import captures_used
from inksplit.report.figures import Figures
from inksplit.report.items import facts_of
from inksplit.report.section import Method, Part, section_of

IN_ANNEX = 0.25  # of the pixels that a picture of the findings may have


@dataclass(frozen=True)
class Chapter:
    """It holds no page of evidence, so a report's memory does not grow with their size."""

    work: Work
    outcome: str  # for the summary
    remark: str  # how the result stands to the case's record, unless it is identical
    facts: dict[Id, list[str]]  # of each page
    methods: list[Method]
    findings: list[Block]
    working: list[Part]


def _findings(figures: Figures, remark: str) -> list[Block]:
    result = figures.result
    blocks: list[Block] = [Text(said, "strong") for said in (result.statement, remark) if said]
    blocks += [
        figures.before_and_after(),
        *captures_used(figures),
        *section_of(result.analysis.kind).findings(figures),
    ]
    listed = {
        said for page in result.work.pages for said in figures.source_of(page).warnings
    }  # with its item
    blocks += [Text(f"Caution: {said}", "small") for said in result.warnings if said not in listed]
    if opinion := result.analysis.opinion.strip():
        blocks += [Text("The examiner's opinion of this result", "minor"), Text(opinion)]
    return blocks


def _steps(result: Result) -> Table:
    """What stands between the scan and the method, and between the method and the picture."""
    analysis, levels, source = result.analysis, result.analysis.levels, result.source
    rows: list[tuple[str, str | Text]] = [("Cleaning", step) for step in source.cleaned]
    rows += [("Calibration", source.profile.name)] if source.profile else []
    if levels != Levels():
        formula = (
            f"Each value v became (v − {levels.black:g}) / ({levels.white:g} − {levels.black:g}), "
            f"clipped to 0 to 1 and raised to the power 1/{levels.gamma:g}."
        )
        rows.append(("Levels", formula))
    rows.append(
        ("SHA-256 of the result", Text(analysis.record.sha256, "hash") if analysis.record else "None")
    )
    return Table(rows)


def chapter(figures: Figures, remark: str, annex: bool) -> Chapter:
    result, section = figures.result, section_of(figures.result.analysis.kind)
    work = result.work
    working: list[Part] = []
    if annex:
        parts = section.working(replace(figures, most=IN_ANNEX * figures.most))
        working = [*parts, ("", [_steps(result)])]
    facts = {page.id: facts_of(page, figures.source_of(page)) for page in work.pages}
    done = Text(f"Processing: {result.treatment}", "small")
    outcome = result.statement or f"{result.title}."
    return Chapter(
        work, outcome, remark, facts, section.methods(result), [done, *_findings(figures, remark)], working
    )
