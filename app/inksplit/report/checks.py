"""What must hold before a case's results are put before a court, and what may then be said of them."""

from collections.abc import Iterable

from inksplit.basics import Progress, Refusal
from inksplit.case.case import Case
from inksplit.case.evidence import Evidence
from inksplit.colour.table import full_scale
from inksplit.engine.agreement import agreement
from inksplit.engine.kind import title_of
from inksplit.engine.records import Recorder
from inksplit.engine.result import Result
from inksplit.engine.verification import check_evidence
from inksplit.report.pictures import Frame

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


def confirm(result: Result, shown: Frame, progress: Progress) -> str:
    """Refuse a result that has changed. Gives what must be said of one not identical to its record.

    The frame keeps its picture from the same pass over the page, so what is shown is what was checked.
    """
    if not result.analysis.record:
        return UNRECORDED
    recorder = Recorder(result)
    shown.keep(result, recorder.strips(progress))
    found = agreement(result.work, recorder.record(), full_scale(result.source.pixels))
    if found.passed is False:
        raise Refusal(
            f"The recomputed result of “{title_of(result.work)}” differs from the one recorded in the case; "
            "verify the case to see by how much, or recompute it."
        )
    unconfirmed = f"The recorded result {found.words}. What is shown here is today's."
    return {"identical": "", "rounding": ROUNDED}.get(found.verdict, unconfirmed)
