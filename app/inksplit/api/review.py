"""Handing a case to a second examiner, and what they add to it."""

from pathlib import Path

from inksplit.api.cases import check_new_case, finished_work
from inksplit.basics import File, Progress, Refusal, unwatched
from inksplit.case import edits, review
from inksplit.case.file import load_case, save_case
from inksplit.case.history import Entry
from inksplit.engine.kind import title_of
from inksplit.engine.records import with_results_logged
from inksplit.engine.verification import signed_off
from inksplit.repeatable import repeatable


def hand_over(case: File, output: File, *, name: str | None = None) -> str:
    """Write a copy that holds the evidence and opens read-only. Gives its fingerprint, as it is printed."""
    check_new_case(case, output)
    sent = save_case(with_results_logged(load_case(Path(case))), Path(output), pack=True, name=name)
    return review.grouped(review.fingerprint(sent))


def _add(path: Path, entry: Entry) -> None:
    """To the file as it is now, since another reviewer may have written in it meanwhile."""
    case = load_case(path)
    if entry.fingerprint not in (None, review.fingerprint(case)):
        raise Refusal(f"{path.name} was changed while it was being verified; review it again.")
    save_case(edits.with_entries(case, entry), path, name=entry.name)


def comment(case: File, words: str, *, name: str, analysis: str | None = None) -> None:
    """Add a comment to the case's history, on the `analysis` of that title or else on the whole."""
    if analysis is None:
        entry = review.comment(name, words)
    else:
        work = finished_work(load_case(Path(case)), analysis)
        entry = review.comment(name, words, work.analysis.id, title_of(work))
    _add(Path(case), entry)


@repeatable()
def sign_off(case: File, *, name: str, note: str = "", progress: Progress = unwatched) -> str:
    """Verify the case, and add a sign-off that any later change voids. Gives the fingerprint signed."""
    entry = signed_off(load_case(Path(case)), name, note, progress)
    _add(Path(case), entry)
    return review.grouped(entry.fingerprint or "")
