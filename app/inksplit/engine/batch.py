"""One analysis's inks, applied to many pages."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path

from inksplit.basics import Cancelled, Pixels, Progress, Refusal, unwatched
from inksplit.case.case import Case
from inksplit.case.evidence import evidence_at
from inksplit.case.page import Page
from inksplit.engine.export import provenance_of
from inksplit.engine.records import software
from inksplit.engine.result import Result
from inksplit.engine.sources import Sources
from inksplit.engine.thumbnail import thumbnail
from inksplit.imaging.read import count_pages, read_scan
from inksplit.imaging.strips import CORES
from inksplit.imaging.write import write_picture
from inksplit.profiles.profile import Profile
from inksplit.storage import claiming, replacing, sha256, to_plain

# Each page's strips use every core as well, so more pages at once would only cost memory.
PAGES_AT_ONCE, BYTES_AT_ONCE = min(CORES, 4), 2**29
CANCELLED = "Cancelled before it was written."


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
    thumbnail: Pixels | None = field(default=None, compare=False, repr=False)  # of the result, if asked for

    @property
    def subject(self) -> str:
        return self.scan + (f", page {self.page}" if self.page else "")

    def __str__(self) -> str:
        return f"{self.subject}: {self.error or self.output}" + (
            f" (flagged: {self.flag})" if self.flag else ""
        )


def _apply(
    model: Result,
    profile: Profile | None,
    case: Case,
    job: tuple[Path, int, Path],
    pictured: bool,
    progress: Progress,
) -> Outcome:
    path, page, target = job
    analysis = replace(model.analysis, profile=profile or model.source.profile)
    scan, own = read_scan(path, page, lambda _: progress(0)), model.source.scan
    source = Sources(scan).of(Page(0, evidence_at(path, scan.sha256), page), analysis, lambda _: progress(0))
    carried = model.carried_to(source)
    flags = list(carried.flags)
    if not source.profile and scan.colour_space.split(" (")[0] != own.colour_space.split(" (")[0]:
        flags.append(f"its colour space, {scan.colour_space}, is not the case's")
    applied = replace(model, work=replace(model.work, analysis=analysis))
    told = provenance_of(applied, case, scan, inks_from=own.sha256, paper_gain=carried.paper_gain)
    write_picture(target, carried.picture.strips(progress), scan.size, scan.dpi, source.icc, told)
    outcome = Outcome(path.name, page, scan.sha256, target.name, sha256(target), carried.paper_gain)
    small = thumbnail(carried.picture, source.icc) if pictured else None
    return replace(outcome, unexplained=round(carried.unexplained, 4), flag="; ".join(flags), thumbnail=small)


def _plan(scans: Sequence[Path], only: int | None) -> Iterator[tuple[Path, int, str] | Outcome]:
    """Each page with its result's name, less the ending; or why its file cannot be read."""
    used = Counter[str]()  # so that files of one name are numbered in the order given
    for path in scans:
        try:
            pages = count_pages(path)
        except Refusal as refusal:
            yield Outcome(path.name, None, error=str(refusal))
            continue
        for page in range(1, pages + 1) if only is None else [only]:
            stem = path.stem + f"-page{page}" * (pages > 1) + "-enhanced"
            used[stem.casefold()] += 1
            yield path, page, stem + f"-{used[stem.casefold()]}" * (used[stem.casefold()] > 1)


def _write_manifest(model: Result, case: Case, outcomes: list[Outcome], path: Path) -> None:
    pages = [{key: value for key, value in vars(each).items() if key != "thumbnail"} for each in outcomes]
    listed = {"inks_from": json.loads(provenance_of(model, case)), "software": software(), "pages": pages}
    with replacing(path) as file:
        file.write(json.dumps(to_plain(listed), indent=1).encode())


def run_batch(
    model: Result,
    scans: Sequence[Path],
    folder: Path,
    case: Case,
    progress: Progress = unwatched,
    page: int | None = None,
    profile: Profile | None = None,
    pictured: bool = False,
) -> tuple[Path, list[Outcome]]:
    """The manifest, and what became of each page. Nothing already in the folder is written over.

    `page` takes that page alone of each file. `profile` is for scans from another device than the case's.
    """
    if profile and not model.source.profile:
        raise Refusal(
            "The case was not calibrated, so its inks mean nothing under a profile; give it one first."
        )
    if model.analysis.bands.captures:
        raise Refusal(
            "This analysis uses captures, which the other pages lack; choose one of the scan alone."
        )
    model.carried_to(model.source)  # refuses, before any file is made, a kind that cannot be carried
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Refusal(
            f"The folder {folder.name} cannot be used ({error.strerror}); choose another."
        ) from error
    plan = list(_plan(scans, page))
    shares = [0.0] * len(plan)

    def work(index: int) -> Outcome:
        def advance(share: float) -> None:
            shares[index] = share
            progress(sum(shares) / len(plan))

        if isinstance(job := plan[index], Outcome):
            return job
        path, page, stem = job
        try:
            advance(0)
            with claiming(folder, stem, ".tif") as target:
                return _apply(model, profile, case, (path, page, target), pictured, advance)
        except Refusal as refusal:
            return Outcome(path.name, page, error=str(refusal))
        except Cancelled:
            return Outcome(path.name, page, error=CANCELLED)
        finally:
            shares[index] = 1

    at_once = min(PAGES_AT_ONCE, max(BYTES_AT_ONCE // model.source.pixels.nbytes, 1))
    with claiming(folder, "manifest", ".json") as manifest:
        with ThreadPoolExecutor(at_once) as pool:
            outcomes = list(pool.map(work, range(len(plan))))
        _write_manifest(model, case, outcomes, manifest)
    return manifest, outcomes
