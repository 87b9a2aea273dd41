"""What must hold before a case's results are put before a court, and what may then be said of them."""

from collections.abc import Iterable

from inksplit.basics import Progress, Refusal
from inksplit.case.case import Case
from inksplit.case.evidence import Evidence
from inksplit.colour.table import full_scale
from inksplit.engine.agreement import agreement
from inksplit.engine.kind import title_of
from inksplit.engine.records import record_of
from inksplit.engine.result import Result
from inksplit.engine.verification import check_evidence

UNRECORDED = "This result has not been saved in the case, so there was no record to check it against."
ROUNDED = (
    "This result was recorded on another installation. Today's is not identical, but differs only as "
    "rounding does."
)


def confirm_evidence(files: Iterable[Evidence], case: Case) -> None:
    """Refuse evidence that `verify` would fail."""
    for file in files:
        if not (check := check_evidence(file, case)).passed:
            raise Refusal(check.outcome)


def confirm(result: Result, progress: Progress) -> str:
    """Refuse a result that has changed. Gives what must be said of one not identical to its record."""
    if not result.analysis.record:
        return UNRECORDED
    found = agreement(result.work, record_of(result, progress), full_scale(result.source.pixels))
    if found.passed is False:
        raise Refusal(
            f"The recomputed result of “{title_of(result.work)}” differs from the one recorded in the case; "
            "verify the case to see by how much, or recompute it."
        )
    unconfirmed = f"The recorded result {found.words}. What is shown here is today's."
    return {"identical": "", "rounding": ROUNDED}.get(found.verdict, unconfirmed)
