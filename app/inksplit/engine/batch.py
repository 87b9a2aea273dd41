"""One analysis's inks, applied to many pages."""

import json
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from inksplit.basics import Cancelled, Progress, Refusal, unwatched
from inksplit.case.case import Case
from inksplit.case.evidence import evidence_at
from inksplit.case.page import Page
from inksplit.case.work import Analysis
from inksplit.engine.export import provenance
from inksplit.engine.records import software
from inksplit.engine.result import Result
from inksplit.engine.sources import Sources
from inksplit.imaging.read import count_pages, read_scan
from inksplit.imaging.strips import CORES
from inksplit.imaging.write import write_picture
from inksplit.profiles.profile import Profile
from inksplit.storage import replacing, sha256, to_plain

# Each page's strips use every core as well, so more pages at once would only cost memory.
PAGES_AT_ONCE, BYTES_AT_ONCE = min(CORES, 4), 2**29


@dataclass(frozen=True)
class Outcome:
    scan: str
    page: int | None
    scan_sha256: str = ""
    output: str = ""
    output_sha256: str = ""
    paper_gain: tuple[float, ...] = ()
    unexplained: float | None = None
    flag: str = ""
    error: str = ""

    def __str__(self) -> str:
        subject = self.scan + (f", page {self.page}" if self.page else "")
        return f"{subject}: {self.error or self.output}" + (f" (flagged: {self.flag})" if self.flag else "")


def _apply(
    model: Result, analysis: Analysis, case: Case, job: tuple[Path, int, Path], progress: Progress
) -> Outcome:
    """`analysis` is the model's, with the profile of the other pages."""
    path, page, target = job
    scan, own = read_scan(path, page, lambda _: progress(0)), model.source.scan
    source = Sources(scan).of(Page(0, evidence_at(path, scan.sha256), page), analysis, lambda _: progress(0))
    carried = model.carried_to(source)
    flags = list(carried.flags)
    if not source.profile and scan.colour_space.split(" (")[0] != own.colour_space.split(" (")[0]:
        flags.append(f"its colour space, {scan.colour_space}, is not the case's")
    work = replace(model.work, analysis=analysis)
    told = provenance(scan, work, case, inks_from=own.sha256, paper_gain=carried.paper_gain)
    write_picture(target, carried.picture.strips(progress), scan.size, scan.dpi, source.icc, told)
    outcome = Outcome(path.name, page, scan.sha256, target.name, sha256(target), carried.paper_gain)
    return replace(outcome, unexplained=round(carried.unexplained, 4), flag="; ".join(flags))


def _free_name(stem: str, suffix: str, taken: set[str]) -> str:
    """Letter case is ignored, as it is on Windows and macOS."""
    names = (f"{stem}{f'-{n}' * (n > 1)}{suffix}" for n in count(1))
    name = next(name for name in names if name.casefold() not in taken)
    taken.add(name.casefold())
    return name


def _plan(
    scans: Sequence[Path], only: int | None, taken: set[str]
) -> Iterator[tuple[Path, int, str] | Outcome]:
    for path in scans:
        try:
            pages = count_pages(path)
        except Refusal as refusal:
            yield Outcome(path.name, None, error=str(refusal))
            continue
        for page in range(1, pages + 1) if only is None else [only]:
            yield path, page, _free_name(path.stem + f"-page{page}" * (pages > 1), ".tif", taken)


def run_batch(
    model: Result,
    scans: Sequence[Path],
    folder: Path,
    case: Case,
    progress: Progress = unwatched,
    page: int | None = None,
    profile: Profile | None = None,
) -> tuple[Path, list[Outcome]]:
    """The manifest, and what became of each page. Nothing already in the folder is written over.

    `page` takes that page alone of each file. `profile` is for scans from another device than the case's.
    """
    if profile and not model.source.profile:
        raise Refusal(
            "The case was not calibrated, so its inks mean nothing under a profile; give it one first."
        )
    model.carried_to(model.source)  # refuses, before any file is made, a kind that cannot be carried
    try:
        folder.mkdir(parents=True, exist_ok=True)
        taken = {path.name.casefold() for path in folder.iterdir()}
    except OSError as error:
        raise Refusal(
            f"The folder {folder.name} cannot be used ({error.strerror}); choose another."
        ) from error
    manifest = folder / _free_name("manifest", ".json", taken)
    analysis = replace(model.analysis, profile=profile or model.source.profile)
    plan = list(_plan(scans, page, taken))
    shares = [0.0] * len(plan)

    def work(index: int) -> Outcome:
        def advance(share: float) -> None:
            shares[index] = share
            progress(sum(shares) / len(plan))

        if isinstance(job := plan[index], Outcome):
            return job
        path, page, name = job
        try:
            advance(0)
            return _apply(model, analysis, case, (path, page, folder / name), advance)
        except Refusal as refusal:
            return Outcome(path.name, page, error=str(refusal))
        except Cancelled:
            return Outcome(path.name, page, error="Cancelled before it was written.")
        finally:
            shares[index] = 1

    at_once = min(PAGES_AT_ONCE, max(BYTES_AT_ONCE // model.source.pixels.nbytes, 1))
    with ThreadPoolExecutor(at_once) as pool:
        outcomes = list(pool.map(work, range(len(plan))))
    inks_from = json.loads(provenance(model.source.scan, model.work, case))
    with replacing(manifest) as file:
        listed = {"inks_from": inks_from, "software": software(), "pages": to_plain(outcomes)}
        file.write(json.dumps(listed, indent=1).encode())
    return manifest, outcomes
