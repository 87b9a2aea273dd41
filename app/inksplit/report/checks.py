"""What must hold before a case's results are put before a court."""

from pathlib import Path

from inksplit.basics import Progress, Refusal
from inksplit.case.agreement import agreement
from inksplit.case.case import Case
from inksplit.case.evidence import protect_evidence
from inksplit.case.export import record_of
from inksplit.case.result import Result
from inksplit.case.verification import check_evidence
from inksplit.colour.table import full_scale
from inksplit.storage import protect


def protect_case(path: Path, case: Case) -> None:
    """Refuse to write over the evidence, or over a result that the log vouches for."""
    protect(path, [*case.inputs, *(Path(export.path) for export in case.exports if export.analysis)])
    protect_evidence(path, case.evidence)


def confirm_evidence(case: Case) -> None:
    """Refuse evidence that `verify` would fail."""
    for item in case.evidence:
        if not (check := check_evidence(item, case)).passed:
            raise Refusal(check.outcome)


def confirm(result: Result, progress: Progress) -> None:
    """Refuse a result that is not the one the examiner saved."""
    then, now = result.analysis.record, record_of(result, progress)
    if not then or not agreement(then, now, full_scale(result.source.pixels))[0]:
        raise Refusal(
            f"The recomputed result of “{result.analysis.name}” differs from the one recorded in the case; "
            "verify the case to see by how much, or copy the analysis and report on the copy alone."
        )
