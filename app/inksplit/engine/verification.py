"""A second examiner's check: hash the evidence again, recompute each result, and follow the history."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from inksplit.basics import Pixels, Progress, Refusal, unwatched
from inksplit.case import review
from inksplit.case.case import Case
from inksplit.case.evidence import Evidence, Id
from inksplit.case.history import Entry, chained, first_break
from inksplit.case.locating import locate, lost
from inksplit.case.work import Record, Work
from inksplit.colour.table import full_scale
from inksplit.engine.agreement import Agreement, agreement, altered_inputs, earlier_method
from inksplit.engine.kind import evaluate, is_begun, title_of
from inksplit.engine.records import record_of
from inksplit.engine.sources import Sources
from inksplit.engine.thumbnail import thumbnail
from inksplit.storage import is_file, sha256

REVIEW = "review"


@dataclass(frozen=True)
class Check:
    subject: str
    passed: bool | None  # None where there was nothing to check, or no way to check it
    outcome: str
    thumbnail: Pixels | None = field(default=None, compare=False, repr=False)  # if asked for

    def __str__(self) -> str:
        verdict = {True: "ok", False: "FAILED", None: "note"}[self.passed]
        return " ".join(f"{verdict}: {self.subject}: {self.outcome}".splitlines())


@dataclass(frozen=True)
class Verification:
    checks: tuple[Check, ...]
    results: int  # how many were recomputed
    earlier: int  # how many of those were made by a method that has since been revised
    unproven: int  # and how many have a record too coarse to confirm
    case: Case = field(repr=False)

    @property
    def passed(self) -> bool:
        """Whether nothing was found changed."""
        return all(check.passed is not False for check in self.checks)

    @property
    def fingerprint(self) -> str:
        """As the report prints it."""
        return review.grouped(review.fingerprint(self.case))

    @property
    def review(self) -> review.Review:
        return review.review_of(self.case)

    @property
    def history(self) -> tuple[Entry, ...]:
        return self.case.history

    @property
    def footnotes(self) -> list[str]:
        return [f"Fingerprint: {self.fingerprint}. {review.history_words(self.case)}", review.NOT_PROVEN]

    @property
    def summary(self) -> str:
        return " ".join([self._verdict(), *(each.outcome for each in self.checks if each.subject == REVIEW)])

    def _verdict(self) -> str:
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
        stray = path != recorded and not item.packed_in and is_file(recorded)
        if stray and sha256(recorded) not in {other.sha256 for other in case.evidence}:
            raise lost(item)
    except Refusal as refusal:
        return Check(subject, False, str(refusal))
    where = "" if path.name == item.name else f", found as {path.name}"
    return Check(subject, True, f"SHA-256 matches{', packed in the case' if item.packed_in else where}")


@dataclass
class _Recomputer:
    pictured: bool
    sources: Sources = field(default_factory=Sources)
    records: dict[str, Record] = field(default_factory=dict)  # by the digest of what gave them
    thumbnails: dict[str, Pixels] = field(default_factory=dict)  # by that, or by an evidence file's

    def recheck(self, work: Work, progress: Progress) -> Agreement:
        try:
            page = self.sources.plain(work.page, progress)
        except Refusal as refusal:
            return Agreement("changed", f"cannot be recomputed. {refusal}")
        try:
            if (digest := work.digest) not in self.records:
                result = evaluate(work, self.sources, progress)
                self.records[digest] = record_of(result, progress)
                if self.pictured:
                    self.thumbnails[digest] = thumbnail(result.picture, result.icc)
                    self.thumbnails.setdefault(page.scan.sha256, thumbnail(page.original, page.scan.icc))
        except Refusal as refusal:
            if earlier := not altered_inputs(work) and earlier_method(work):
                return Agreement("earlier", f"{earlier}; today's gives none from these marks. {refusal}")
            return Agreement("changed", f"cannot be recomputed. {refusal}")
        return agreement(work, self.records[digest], full_scale(page.pixels))


def _claims(case: Case) -> list[tuple[str, Work]]:
    """Each result that the case vouches for, page by page."""
    claims = [(f"{work.page.title}, {title_of(work)}", work) for work in case.works if is_begun(work)]
    claims += [(f"export {e.file} of {e.date}", e.work) for e in case.exports if e.work]
    return sorted(claims, key=lambda claim: claim[1].page.id)


def _check_file(export: Entry) -> Check:
    subject = f"file {export.file}"
    if not is_file(export.path):
        return Check(subject, None, "no longer where it was exported to, or out of reach")
    try:
        same = sha256(Path(export.path)) == export.sha256
    except Refusal as refusal:
        return Check(subject, None, str(refusal))
    return Check(subject, same, "SHA-256 matches" if same else "has changed since it was exported")


def _history(case: Case) -> Iterator[Check]:
    """An alteration fails the file in which it is found, and a broken chain every later one too."""
    altered = [entry for entry in case.history if entry.event == "altered"]
    for entry in altered:
        if entry.link:
            yield Check("case file", None, f"was found {entry.signature} to have been altered: {entry.words}")
        else:
            yield Check("case file", False, f"was altered outside InkSplit: {entry.words}")
    if broken := first_break(case.history):
        yield Check("history", False, f"cannot be relied on from entry {broken}, where its chain breaks")
    elif chained(case.history):
        yield Check("history", True, "each entry is chained to the one before")


def _review(case: Case) -> Iterator[Check]:
    """Its state, then each comment, and each finding that has changed since the first hand-over."""
    state = review.review_of(case)
    if state.state != "none":
        yield Check(REVIEW, False if state.state == "void" else None if state.changed else True, state.words)
    findings: dict[Id | None, str] = {}
    reviewing = False
    for entry in case.history:
        reviewing |= entry.event in ("hand-over", "sign-off")
        if entry.event == "comment":
            yield Check(f"comment {entry.signature}", None, entry.details)
        elif entry.event == "result":
            was, findings[entry.analysis] = findings.get(entry.analysis, entry.words), entry.words
            if reviewing and was != entry.words:
                change = (
                    f"was {was or 'none'}, and became {entry.words or 'none'} when saved {entry.signature}"
                )
                yield Check(f"finding of {entry.subject}", None, change)


def verify_case(case: Case, progress: Progress = unwatched, pictured: bool = False) -> Verification:
    """`pictured` gives thumbnails to the checks of results and their scans."""
    evidence = {item.sha256: check_evidence(item, case) for item in case.evidence}
    claims, again, results, verdicts = _claims(case), _Recomputer(pictured), [], []
    for done, (subject, work) in enumerate(claims):

        def advance(share: float, done: int = done) -> None:
            progress((done + share) / len(claims))

        if not work.analysis.record:
            results.append(Check(subject, None, "unfinished, so no result was recorded"))
            continue
        found = again.recheck(work, advance)
        results.append(
            Check(subject, found.passed, f"the result {found.words}", again.thumbnails.get(work.digest))
        )
        verdicts.append(found.verdict)
    files = map(
        _check_file, {export.path: export for export in case.exports}.values()
    )  # the last to each name
    scans = (replace(check, thumbnail=again.thumbnails.get(digest)) for digest, check in evidence.items())
    counts = len(verdicts), verdicts.count("earlier"), verdicts.count("unproven")
    return Verification((*scans, *results, *files, *_history(case), *_review(case)), *counts, case)


def signed_off(case: Case, name: str, note: str, progress: Progress = unwatched) -> Entry:
    """The sign-off of a saved case, which must verify but for any earlier sign-off that is void."""
    name, found = review.reviewer(name), verify_case(case, progress)
    if failed := [check for check in found.checks if check.passed is False and check.subject != REVIEW]:
        raise Refusal(
            f"The case fails its check of {failed[0].subject}, and cannot be signed off; verify it."
        )
    if not found.results:
        raise Refusal("The case records no result to sign off; finish an analysis and save it.")
    unconfirmed = found.earlier + found.unproven
    caveat = f"({unconfirmed} of {found.results} results could not be confirmed.)" * bool(unconfirmed)
    return review.vouching(case, "sign-off", name, f"{note.strip()} {caveat}".strip())
