"""A second examiner's check: hash the evidence again, recompute each result, and compare."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from inksplit.basics import Progress, Refusal, unwatched
from inksplit.case.agreement import agreement
from inksplit.case.case import Analysis, Case, Evidence, Record
from inksplit.case.evidence import locate, lost, read_page
from inksplit.case.export import record_of
from inksplit.case.result import evaluate
from inksplit.case.source import prepare
from inksplit.colour.table import full_scale
from inksplit.storage import sha256


@dataclass(frozen=True)
class Check:
    subject: str
    passed: bool | None  # None where there was nothing to check
    outcome: str

    def __str__(self) -> str:
        verdict = {True: "ok", False: "FAILED", None: "note"}[self.passed]
        return f"{verdict}: {self.subject}: {self.outcome}"


@dataclass(frozen=True)
class Verification:
    checks: tuple[Check, ...]
    results: int  # how many were recomputed

    @property
    def passed(self) -> bool:
        return all(check.passed is not False for check in self.checks)

    @property
    def summary(self) -> str:
        failed, passed = (sum(check.passed is value for check in self.checks) for value in (False, True))
        if failed:
            return f"The case does not verify: {failed} of {failed + passed} checks failed."
        if not self.results:
            return "The evidence is unchanged, but the case records no result to verify."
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


def _results(case: Case, index: int, progress: Progress) -> Iterator[Check]:
    page = case.pages[index]
    claims = [(f"{page.title}, {each.name}", each) for each in page.analyses if each.begun]
    claims += [
        (f"export {Path(export.path).name} of {export.date}", export.analysis)
        for export in case.exports
        if export.page == index and export.analysis
    ]
    source = None
    records: dict[Analysis, Record] = {}
    for subject, analysis in claims:
        if not (then := analysis.record):
            yield Check(subject, None, "unfinished, so no result was recorded")
            continue
        try:
            source = prepare(source.scan if source else read_page(page, progress), analysis, progress, source)
            if analysis not in records:
                records[analysis] = record_of(evaluate(source, analysis), progress)
        except Refusal as refusal:
            yield Check(subject, False, f"cannot be recomputed. {refusal}")
            continue
        agrees, words = agreement(then, records[analysis], full_scale(source.pixels))
        yield Check(subject, agrees, f"the recomputed result {words}")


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

    def advance(done: int, share: float) -> None:
        progress((done + share) / len(case.pages))

    results = [c for index in range(len(case.pages)) for c in _results(case, index, partial(advance, index))]
    return Verification((*checks, *results, *_files(case)), sum(c.passed is not None for c in results))
