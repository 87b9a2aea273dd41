"""A second examiner's check: hash the evidence again, recompute each result, and compare."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from inksplit.basics import Progress, Refusal, unwatched
from inksplit.case.case import Case
from inksplit.case.evidence import Evidence
from inksplit.case.locating import locate, lost
from inksplit.case.work import Record, Work
from inksplit.colour.table import full_scale
from inksplit.engine.agreement import Agreement, agreement, altered_inputs, earlier_method
from inksplit.engine.kind import evaluate, is_begun, title_of
from inksplit.engine.records import record_of
from inksplit.engine.sources import Sources
from inksplit.storage import sha256


@dataclass(frozen=True)
class Check:
    subject: str
    passed: bool | None  # None where there was nothing to check, or no way to check it
    outcome: str

    def __str__(self) -> str:
        verdict = {True: "ok", False: "FAILED", None: "note"}[self.passed]
        return f"{verdict}: {self.subject}: {self.outcome}"


@dataclass(frozen=True)
class Verification:
    checks: tuple[Check, ...]
    results: int  # how many were recomputed
    earlier: int = 0  # how many of those were made by a method that has since been revised
    unproven: int = 0  # and how many have a record too coarse to confirm

    @property
    def passed(self) -> bool:
        """Whether nothing was found changed."""
        return all(check.passed is not False for check in self.checks)

    @property
    def summary(self) -> str:
        failed, passed = (sum(check.passed is value for check in self.checks) for value in (False, True))
        if failed:
            return f"The case does not verify: {failed} of {failed + passed} checks failed."
        if not self.results:
            return "The evidence is unchanged, but the case records no result to verify."
        if self.earlier or self.unproven:
            cause = "made by an earlier method" if self.earlier else "recorded on another installation"
            return (
                f"The evidence is unchanged, but this release cannot confirm {self.earlier + self.unproven} "
                f"of {self.results} results, {cause}; verify with the release that made them, or recompute "
                "the case."
            )
        return f"The case verifies: {passed} of {passed} checks passed."


def check_evidence(item: Evidence, case: Case) -> Check:
    subject, recorded = f"evidence {item.name}", Path(item.path)
    try:
        path = locate(item)
        # A good copy nearby does not excuse a changed original; another page under its name is no change.
        stray = path != recorded and not item.packed_in and recorded.is_file()
        if stray and sha256(recorded) not in {other.sha256 for other in case.evidence}:
            raise lost(item)
    except Refusal as refusal:
        return Check(subject, False, str(refusal))
    where = "" if path.name == item.name else f", found as {path.name}"
    return Check(subject, True, f"SHA-256 matches{', packed in the case' if item.packed_in else where}")


def _recheck(work: Work, sources: Sources, known: dict[str, Record], progress: Progress) -> Agreement:
    """`known` holds the records made so far, by the digest of what gave them."""
    try:
        full = full_scale(sources.plain(work.page, progress).pixels)
    except Refusal as refusal:
        return Agreement("changed", f"cannot be recomputed. {refusal}")
    try:
        if work.digest not in known:
            known[work.digest] = record_of(evaluate(work, sources, progress), progress)
    except Refusal as refusal:
        if earlier := not altered_inputs(work) and earlier_method(work):
            return Agreement("earlier", f"{earlier}; today's gives none from these marks. {refusal}")
        return Agreement("changed", f"cannot be recomputed. {refusal}")
    return agreement(work, known[work.digest], full)


def _claims(case: Case) -> list[tuple[str, Work]]:
    """Each result that the case vouches for, page by page."""
    claims = [(f"{work.page.title}, {title_of(work)}", work) for work in case.works if is_begun(work)]
    claims += [(f"export {Path(e.path).name} of {e.date}", e.work) for e in case.exports if e.work]
    return sorted(claims, key=lambda claim: claim[1].page.id)


def _files(case: Case) -> Iterator[Check]:
    for name, export in {export.path: export for export in case.exports}.items():  # the last to each name
        path = Path(name)
        if not path.is_file():
            yield Check(f"file {path.name}", None, "no longer where it was exported to")
        elif sha256(path) == export.sha256:
            yield Check(f"file {path.name}", True, "SHA-256 matches")
        else:
            yield Check(f"file {path.name}", False, "has changed since it was exported")


def verify_case(case: Case, progress: Progress = unwatched) -> Verification:
    checks = [check_evidence(item, case) for item in case.evidence]
    claims, sources, verdicts = _claims(case), Sources(), []
    known: dict[str, Record] = {}
    for done, (subject, work) in enumerate(claims):

        def advance(share: float, done: int = done) -> None:
            progress((done + share) / len(claims))

        if not work.analysis.record:
            checks.append(Check(subject, None, "unfinished, so no result was recorded"))
            continue
        found = _recheck(work, sources, known, advance)
        checks.append(Check(subject, found.passed, f"the result {found.words}"))
        verdicts.append(found.verdict)
    counts = len(verdicts), verdicts.count("earlier"), verdicts.count("unproven")
    return Verification((*checks, *_files(case)), *counts)
