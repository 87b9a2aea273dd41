"""What can be done with a saved case."""

from collections.abc import Callable, Sequence
from os import PathLike
from pathlib import Path

from inksplit.api.reading import files, profile_of
from inksplit.api.running import Outputs
from inksplit.basics import File, Progress, Refusal, unwatched
from inksplit.case import edits
from inksplit.case.case import Case
from inksplit.case.file import load_case, save_case
from inksplit.case.review import examiners_work, handed_over
from inksplit.case.work import Work
from inksplit.engine.batch import Outcome, run_batch
from inksplit.engine.kind import evaluate, title_of
from inksplit.engine.records import recomputed
from inksplit.engine.sources import Sources
from inksplit.engine.verification import Verification, verify_case
from inksplit.profiles.profile import Profile
from inksplit.repeatable import repeatable
from inksplit.storage import exists


def finished_work(
    case: Case, name: str | None = None, page: int | None = None, kind: str | None = None
) -> Work:
    """The case's first finished analysis, or the first with this name, page of the case (from 1) or kind."""
    for number, id_ in enumerate(case.pages, 1):
        for work in map(case.work, case.analyses_on(id_)):
            wanted = (name, title_of(work)), (page, number), (kind, work.analysis.kind)
            if work.analysis.record and all(given in (None, own) for given, own in wanted):
                return work
    called = f" called {name}" * bool(name) + f" on page {page}" * bool(page)
    sort = " of this kind" * bool(kind)
    raise Refusal(f"The case has no finished analysis{sort}{called}; open it, paint the masks and save it.")


def check_new_case(case: File, output: File) -> None:
    """Refuse an `output` that cannot be a new copy of `case`."""
    Outputs(case=output).check(files(case))
    if exists(output):
        raise Refusal(f"{Path(output).name} exists already, and may hold work; choose another name.")


def amend(case: File, change: Callable[[Case], Case]) -> Case:
    """Save an edit in place, withdrawing any record that it outdates. A hand-over is refused."""
    old = load_case(path := Path(case))
    if handed_over(old):
        raise Refusal(
            f"{path.name} was handed over, so it is read-only; reopen it for editing in the window."
        )
    return save_case(edits.with_superseded(old, edits.without_stale_records(old, change(old))), path)


@repeatable()
def verify(case: File, progress: Progress = unwatched) -> Verification:
    """Check a case's hashes, history and review, and recompute each of its results."""
    return verify_case(load_case(Path(case)), progress)


@repeatable()
def recompute(case: File, output: File, progress: Progress = unwatched) -> list[str]:
    """Save a copy with each analysis recorded by today's methods, and the old records in its history.

    Gives the titles of the analyses that had a result and now give none.
    """
    check_new_case(case, output)
    old = load_case(Path(case))
    new = save_case(recomputed(old, Sources(), progress), Path(output))
    lost = (now for then, now in zip(old.analyses, new.works) if then.record and not now.analysis.record)
    return [title_of(work) for work in lost]


@repeatable()
def batch(
    case: File,
    scans: File | Sequence[File],
    folder: File,
    *,
    analysis: str | None = None,
    page: int | None = None,
    profile: File | Profile | None = None,
    progress: Progress = unwatched,
) -> tuple[Path, list[Outcome]]:
    """Apply a case's inks to every page of `scans`. Gives the manifest, and what became of each page."""
    opened = load_case(Path(case))
    model = evaluate(
        finished_work(opened if analysis else examiners_work(opened), analysis, kind="separate"), Sources()
    )
    paths = [Path(scans)] if isinstance(scans, str | PathLike) else files(*scans)
    return run_batch(model, paths, Path(folder), opened, progress, page, profile_of(profile))
