"""InkSplit for programs: the command line's operations as functions. Bad input raises Refusal.

Reports and exhibits need Qt, so they are in `inksplit.report`.
"""

from collections.abc import Sequence
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from inksplit.basics import CONTROL, Array, Box, Cancelled, File, Progress, Refusal, unwatched
from inksplit.case.case import Analysis, Case, Details, Levels, Pass
from inksplit.case.export import export_result, write_result, write_srgb
from inksplit.case.result import Result, evaluate
from inksplit.case.source import prepare
from inksplit.imaging.marks import Stroke, picture_stroke
from inksplit.imaging.read import read_scan
from inksplit.imaging.scan import Scan, on_page
from inksplit.imaging.write import check_suffix, write_labels
from inksplit.methods.cleaning.steps import Cleaning
from inksplit.profiles.profile import Profile, load_profile, save_profile
from inksplit.repeatable import repeatable
from inksplit.storage import protect, reading

if TYPE_CHECKING:
    from inksplit.case.batch import Outcome
    from inksplit.case.verification import Verification
    from inksplit.profiles.build import calibrate, measure

__all__ = ["Cancelled", "Cleaning", "Details", "Levels", "Profile", "Refusal", "Result"]
__all__ += ["calibrate", "load_profile", "measure", "save_profile"]
__all__ += ["batch", "compare", "convert", "pixels", "separate", "suggest", "survey", "verify"]

Masks = File | Array  # a label picture, or its (height, width) values


def __getattr__(name: str) -> object:
    """Building profiles is loaded on first use, so that separating does not wait for it."""
    if name in ("calibrate", "measure"):
        return getattr(import_module("inksplit.profiles.build"), name)
    raise AttributeError(name)


def _files(*inputs: object) -> list[Path]:
    return [Path(each) for each in inputs if isinstance(each, str | PathLike)]


def _profile(profile: File | Profile | None) -> Profile | None:
    return profile if profile is None or isinstance(profile, Profile) else load_profile(profile)


def _strokes(masks: Masks) -> tuple[Stroke, ...]:
    if isinstance(masks, np.ndarray):
        if masks.ndim != 2 or masks.dtype.kind not in "iu" or not 0 <= masks.min() <= masks.max() <= CONTROL:
            raise Refusal("The masks are not labels; give a two-dimensional array of the integers 0 to 4.")
        return (picture_stroke(masks),)
    with reading(Path(masks)) as file:
        return (Stroke(0, shape="picture", png=file.read()),)


@repeatable()
def _run(
    scan: File,
    page: int,
    analysis: Analysis,
    output: File | None,
    save_case: File | None,
    details: Details | None,
    pack: bool,
    inputs: list[Path],
    progress: Progress,
) -> Result:
    targets = _files(output, save_case)
    for target in targets:
        protect(target, inputs)
    if output is not None:
        check_suffix(Path(output))
    if save_case is not None:
        _check_case(Path(save_case), details or Details(), pack)
    elif pack:
        raise Refusal("There is no case to pack the scan into; name one to save.")
    opened = read_scan(Path(scan), page, lambda share: progress(0.3 * share))
    result = evaluate(prepare(opened, analysis, lambda _: progress(0.3)), analysis)

    def writing(share: float) -> None:
        progress(0.3 + 0.7 * share)

    if save_case is not None:
        _save(result, output, Path(save_case), details or Details(), pack, writing)
    elif output is not None:
        write_result(result, result.strips(writing), Path(output), details)
    return result


def _check_case(path: Path, details: Details, pack: bool) -> None:
    from inksplit.case.file import SUFFIX, protect_work

    if path.suffix != SUFFIX or not path.parent.is_dir():
        raise Refusal(f"{path.name} cannot be a case; end it in {SUFFIX}, in a folder that exists.")
    protect_work(path, details, pack)


def _save(
    result: Result, output: File | None, path: Path, details: Details, pack: bool, progress: Progress
) -> None:
    from inksplit.case.edits import with_analysis
    from inksplit.case.evidence import pages_of
    from inksplit.case.file import save_case, sealed

    scan, index = result.source.scan, result.source.scan.page - 1
    exports = () if output is None else (export_result(result, Path(output), index, details, progress),)
    case = Case(pages_of(scan.path, scan.sha256, scan.pages), details, exports)
    case = with_analysis(case, index, 0, (exports and exports[0].analysis) or result.analysis)
    save_case(sealed(case, progress, scan), path, pack)


def separate(
    scan: File,
    masks: Masks | Sequence[Masks],
    output: File | None = None,
    *,
    method: str = "overlap",
    view: str = "undesired-removed",
    page: int = 1,
    profile: File | Profile | None = None,
    levels: Levels | None = None,
    cleaning: Cleaning | None = None,
    save_case: File | None = None,
    details: Details | None = None,
    pack: bool = False,
    progress: Progress = unwatched,
) -> Result:
    """Remove an ink. A list of masks is a chain of passes."""
    each = [masks] if isinstance(masks, str | PathLike | np.ndarray) else list(masks)
    analysis = Analysis(
        view=view,
        passes=tuple(Pass(_strokes(labels), method) for labels in each),
        levels=levels or Levels(),
        cleaning=cleaning or Cleaning(),
        profile=_profile(profile),
    )
    return _run(
        scan, page, analysis, output, save_case, details, pack, _files(scan, profile, *each), progress
    )


def compare(
    scan: File,
    masks: Masks,
    output: File | None = None,
    *,
    view: str = "grey",
    pooling: float = 1.0,
    page: int = 1,
    profile: File | Profile | None = None,
    levels: Levels | None = None,
    save_case: File | None = None,
    details: Details | None = None,
    pack: bool = False,
    progress: Progress = unwatched,
) -> Result:
    """Compare entry A (label 2) with entry B (label 3). The finding is in the result's `comparison`."""
    analysis = Analysis(
        mode="compare",
        view=view,
        pooling=pooling,
        passes=(Pass(_strokes(masks)),),
        levels=levels or Levels(),
        profile=_profile(profile),
    )
    return _run(
        scan, page, analysis, output, save_case, details, pack, _files(scan, profile, masks), progress
    )


def survey(
    scan: File,
    output: File | None = None,
    *,
    view: str = "stretch",
    page: int = 1,
    profile: File | Profile | None = None,
    progress: Progress = unwatched,
) -> Result:
    """One of the renderings that need no painting."""
    analysis = Analysis(mode="survey", view=view, profile=_profile(profile))
    return _run(scan, page, analysis, output, None, None, False, _files(scan, profile), progress)


@repeatable()
def pixels(result: Result) -> Array:
    """A result's whole picture, exactly as it is exported."""
    return np.concatenate(list(result.strips(unwatched)))


@repeatable()
def suggest(
    scan: File,
    output: File | None = None,
    *,
    region: Box | None = None,
    page: int = 1,
    profile: File | Profile | None = None,
) -> Array:
    """Labels for the paper and the main inks of a page, or of a region of it."""
    from inksplit.case.suggestion import suggested_labels

    if output is not None:
        protect(Path(output), _files(scan, profile))
    source = prepare(read_scan(Path(scan), page), Analysis(profile=_profile(profile)))
    labels = suggested_labels(source, on_page(region, source.scan))
    if output is not None:
        write_labels(labels, Path(output))
    return labels


@repeatable()
def convert(
    scan: File,
    output: File,
    *,
    page: int = 1,
    profile: File | Profile | None = None,
    progress: Progress = unwatched,
) -> Scan:
    """Write the upright page as 16-bit sRGB, and give what was read."""
    protect(Path(output), _files(scan, profile))
    check_suffix(Path(output))
    opened = read_scan(Path(scan), page, lambda share: progress(0.3 * share))
    write_srgb(opened, _profile(profile), Path(output), lambda share: progress(0.3 + 0.7 * share))
    return opened


@repeatable()
def verify(case: File, progress: Progress = unwatched) -> "Verification":
    """Check a case's hashes, and recompute each of its results."""
    from inksplit.case.file import load_case
    from inksplit.case.verification import verify_case

    return verify_case(load_case(Path(case)), progress)


@repeatable()
def recompute(
    case: Case, name: str | None = None, page: int | None = None, mode: str | None = None
) -> Result:
    """The case's first finished analysis, or the first with this name, page (from 1) or mode."""
    from inksplit.case.evidence import read_page

    for number, each in enumerate(case.pages, 1):
        for analysis in each.analyses:
            wanted: list[tuple[Any, Any]] = [(name, analysis.name), (page, number), (mode, analysis.mode)]
            if analysis.record and all(given in (None, own) for given, own in wanted):
                return evaluate(prepare(read_page(each), analysis), analysis)
    kind = "separation" if mode else "analysis"
    called = f" called {name}" * bool(name) + f" on page {page}" * bool(page)
    raise Refusal(f"The case has no finished {kind}{called}; open it, paint the masks and save it.")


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
) -> "tuple[Path, list[Outcome]]":
    """Apply a case's inks to every page of `scans`. Gives the manifest, and what became of each page."""
    from inksplit.case.batch import run_batch
    from inksplit.case.file import load_case

    opened = load_case(Path(case))
    model = recompute(opened, analysis, mode="separate")
    paths = [Path(scans)] if isinstance(scans, str | PathLike) else _files(*scans)
    job = paths, Path(folder), opened.details, progress
    return run_batch(model, *job, page=page, profile=_profile(profile))
