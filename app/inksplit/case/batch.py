"""One analysis's inks, applied to many pages."""

import json
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

import numpy as np

from inksplit.basics import Array, Cancelled, Progress, Refusal, unwatched
from inksplit.case.case import Analysis, Details
from inksplit.case.export import provenance, software
from inksplit.case.result import COLOUR_VIEWS, Result, output_table, view_of
from inksplit.case.source import Source, prepare
from inksplit.imaging.read import count_pages, read_scan
from inksplit.imaging.strips import CORES
from inksplit.imaging.write import write_picture
from inksplit.profiles.profile import Profile
from inksplit.storage import replacing, sha256, to_plain

# Each page's strips use every core as well, so more pages at once would only cost memory.
PAGES_AT_ONCE, BYTES_AT_ONCE = min(CORES, 4), 2**29
MOST_UNEXPLAINED = 0.1  # of the pixels that are not paper, beyond the share on the painted page
INK = 0.12  # a pixel this far from the paper's colour is not paper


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


def find_paper(colours: Array) -> Array:
    """The commonest light colour: the middle of the lighter half, moved to where its neighbours crowd."""
    lightness = colours.sum(1)
    paper = np.median(colours[lightness >= np.median(lightness)], axis=0)
    for _ in range(5):
        distance = np.linalg.norm(colours - paper, axis=1)
        paper = colours[distance <= max(INK / 2, distance.min())].mean(0, dtype=np.float64)
    return np.maximum(paper, 0.01)


def _colours(source: Source) -> Array:
    return source.colours.of(source.spread())


def _through(model: Result, rgb: Array) -> Array:
    """The colours that the last pass is given."""
    for fit in model.fits[:-1]:
        rgb = fit.remove(rgb)
    return rgb


def _unexplained(model: Result, colours: Array, paper: Array) -> float:
    inked = colours[np.linalg.norm(colours - paper, axis=1) > INK]
    if model.fits[-1].samples is None or len(inked) < 2e-4 * len(colours):
        return 0.0
    return float(np.mean(model.fits[-1].limits.unexplained(_through(model, inked)) > 1))


@dataclass(frozen=True)
class _Inks:
    model: Result
    analysis: Analysis  # as it is applied to the other pages
    paper: Array
    unexplained: float


def _inks(model: Result, profile: Profile | None) -> _Inks:
    colours, samples = _colours(model.source), model.fits[0].samples
    paper = find_paper(colours)
    if samples and np.linalg.norm(paper - samples.paper) > INK:  # most of the page is something else
        paper = samples.paper
    analysis = replace(model.analysis, profile=profile or model.source.profile)
    return _Inks(model, analysis, paper, _unexplained(model, colours, paper))


def _apply(inks: _Inks, path: Path, page: int, target: Path, details: Details, progress: Progress) -> Outcome:
    model, view = inks.model, inks.model.analysis.view
    scan = read_scan(path, page, lambda _: progress(0))
    source = prepare(scan, inks.analysis, lambda _: progress(0))
    colours = _colours(source)
    gain = (inks.paper / find_paper(colours)).astype(np.float32)
    show, back = view_of(model.fits[-1], view), gain if view in COLOUR_VIEWS else 1
    shown = source.colours.then(lambda rgb: show(_through(model, rgb * gain)) / back)
    result = Result(source, inks.analysis, output_table(source, shown, view))
    share = _unexplained(model, colours * gain, inks.paper)
    flags = []
    if share > inks.unexplained + MOST_UNEXPLAINED:
        flags.append(f"the case's inks do not explain {share:.0%} of this page's ink")
    if (
        not source.profile
        and scan.colour_space.split(" (")[0] != model.source.scan.colour_space.split(" (")[0]
    ):
        flags.append(f"its colour space, {scan.colour_space}, is not the case's")
    told = provenance(scan, inks.analysis, details, inks_from=model.source.scan.sha256, paper_gain=gain)
    write_picture(target, result.strips(progress), scan.size, scan.dpi, result.icc, told)
    outcome = Outcome(path.name, page, scan.sha256, target.name, sha256(target), tuple(gain.tolist()))
    return replace(outcome, unexplained=round(share, 4), flag="; ".join(flags))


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
    details: Details,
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
    if model.analysis.mode != "separate":
        raise Refusal("A batch applies a separation, and this analysis is not one; choose another analysis.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        taken = {path.name.casefold() for path in folder.iterdir()}
    except OSError as error:
        raise Refusal(
            f"The folder {folder.name} cannot be used ({error.strerror}); choose another."
        ) from error
    manifest, inks = folder / _free_name("manifest", ".json", taken), _inks(model, profile)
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
            return _apply(inks, path, page, folder / name, details, advance)
        except Refusal as refusal:
            return Outcome(path.name, page, error=str(refusal))
        except Cancelled:
            return Outcome(path.name, page, error="Cancelled before it was written.")
        finally:
            shares[index] = 1

    at_once = min(PAGES_AT_ONCE, max(BYTES_AT_ONCE // model.source.pixels.nbytes, 1))
    with ThreadPoolExecutor(at_once) as pool:
        outcomes = list(pool.map(work, range(len(plan))))
    inks_from = json.loads(provenance(model.source.scan, model.analysis, details))
    with replacing(manifest) as file:
        listed = {"inks_from": inks_from, "software": software(), "pages": to_plain(outcomes)}
        file.write(json.dumps(listed, indent=1).encode())
    return manifest, outcomes
