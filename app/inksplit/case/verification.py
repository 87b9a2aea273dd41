"""A second examiner's check: hash the evidence again, recompute each result, and compare."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from inksplit.basics import Progress, Refusal, unwatched
from inksplit.case.case import Analysis, Case, Evidence, Record
from inksplit.case.evidence import locate, lost, read_page
from inksplit.case.export import PROBE, record_of
from inksplit.case.result import evaluate
from inksplit.case.source import prepare
from inksplit.imaging.table import full_scale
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

    @property
    def passed(self) -> bool:
        return all(check.passed is not False for check in self.checks)

    @property
    def summary(self) -> str:
        failed, passed = (sum(check.passed is value for check in self.checks) for value in (False, True))
        if failed:
            return f"The case does not verify: {failed} of {failed + passed} checks failed."
        return f"The case verifies: {passed} of {passed} checks passed."


def _evidence(item: Evidence, case: Case) -> Check:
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


def _difference(then: Record, now: Record, full: int) -> str:
    said = "differs"
    if len(then.probe) == len(now.probe):
        gaps = np.abs(np.subtract(*(np.frombuffer(r.probe, "<u2") for r in (then, now)), dtype=int))
        said += f" by at most {gaps.max()} and on average {gaps.mean():.3g} of {full} levels"
        said += f", at {PROBE**2} check pixels"
    if (finding := then.parameters.get("finding")) != now.parameters.get("finding"):
        said += f"; the finding was {finding} and is now {now.parameters.get('finding')}"
    changes = [
        f"{n} {v}, now {now.software.get(n)}" for n, v in then.software.items() if v != now.software.get(n)
    ]
    return said + (f"; it was recorded with {'; '.join(changes)}" if changes else "")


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
        now = records[analysis]
        if (now.sha256, now.parameters.get("finding")) == (then.sha256, then.parameters.get("finding")):
            yield Check(subject, True, "the recomputed result is identical")
        else:
            gap = _difference(then, now, full_scale(source.pixels))
            yield Check(subject, False, f"the recomputed result {gap}")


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
    checks = [_evidence(item, case) for item in case.evidence]
    for index in range(len(case.pages)):
        checks += _results(case, index, lambda share, at=index: progress((at + share) / len(case.pages)))  # type: ignore[misc]
    return Verification((*checks, *_files(case)))
