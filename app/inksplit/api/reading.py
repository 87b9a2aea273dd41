"""A scan and its masks, as a program names them, made into a case that has not been saved."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TypedDict

import numpy as np

from inksplit.basics import CONTROL, Array, File, Progress, Refusal, Size
from inksplit.case import edits
from inksplit.case.bench import Scale
from inksplit.case.capture import Bands
from inksplit.case.case import Case
from inksplit.case.evidence import evidence_at
from inksplit.case.page import Page
from inksplit.case.work import Analysis
from inksplit.engine.aligning import add_captures
from inksplit.engine.kind import kind_of, new_analysis
from inksplit.engine.sources import Source, Sources
from inksplit.imaging.captures import CaptureFile, capture_files
from inksplit.imaging.marks import Stroke, label_strokes, picture_strokes
from inksplit.imaging.read import read_labels, read_scan
from inksplit.profiles.profile import Profile, load_profile
from inksplit.storage import Blob, reading

Masks = File | Array  # a label picture, or its (height, width) values


class Reading(TypedDict, total=False):
    """The keywords of every function that reads a scan."""

    page: int  # from 1
    profile: File | Profile | None
    ppi: float | None  # a resolution that the file lacks or has wrong
    captures: Sequence[File]  # further pictures of the page: files, folders of bands, stacks or cubes
    three: Sequence[str]  # the bands, by name, for a method that takes just three


def files(*inputs: object) -> list[Path]:
    return [Path(each) for each in inputs if isinstance(each, str | PathLike)]


def inputs_of(scan: File, options: Reading) -> list[Path]:
    return files(scan, options.get("profile")) + [path for file in _captures(options) for path in file.paths]


def _captures(options: Reading) -> list[CaptureFile]:
    given = options.get("captures") or ()
    return capture_files(files(given) or files(*given))


def profile_of(profile: File | Profile | None) -> Profile | None:
    return profile if profile is None or isinstance(profile, Profile) else load_profile(profile)


def strokes_of(masks: Masks, size: Size, highest: int = CONTROL) -> dict[int, Stroke]:
    """The stroke that paints each label of a mask for a page of this size."""
    if isinstance(masks, np.ndarray):
        if masks.ndim != 2 or masks.dtype.kind not in "iu" or not 0 <= masks.min() <= masks.max() <= highest:
            raise Refusal(
                f"The masks are not labels; give a two-dimensional array of integers 0 to {highest}."
            )
        if masks.shape[::-1] != size:
            raise Refusal(f"The masks are not the scan's size; give an array of {size[1]} rows by {size[0]}.")
        return label_strokes(masks)
    with reading(Path(masks)) as file:
        picture = Blob(file.read())
    try:
        if max(strokes := picture_strokes(picture, size), default=0) <= highest:
            return strokes
    except Refusal:
        pass
    return label_strokes(read_labels(Path(masks), size, highest))  # which refuses it by its name


@dataclass(frozen=True)
class Opened:
    case: Case
    page: Page
    analysis: Analysis  # with nothing painted, and not yet in the case
    sources: Sources

    def source(self) -> Source:
        return self.sources.of(self.page, self.analysis)


def open_scan(scan: File, kind: str, options: Reading, progress: Progress, grey: bool = False) -> Opened:
    """A page without colour opens only with captures, or if `grey`."""
    if unknown := options.keys() - Reading.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    profile, ppi = profile_of(options.get("profile")), options.get("ppi")
    captured = _captures(options)
    reading_share = 0.2 if captured else 1
    read = read_scan(
        Path(scan), options.get("page", 1), lambda s: progress(reading_share * s), ppi, grey or bool(captured)
    )
    chosen = kind_of(kind)  # its methods load while the file is still being hashed
    case = edits.new_case(evidence_at(read.path, read.sha256), read.pages)
    page = replace(case.pages[read.page], scale=Scale(ppi) if ppi else None)
    analysis = replace(new_analysis(case, page.id, chosen), profile=profile)
    sources = Sources(read)
    if captured:
        added = add_captures(case, page, captured, sources, lambda share: progress(0.2 + 0.8 * share))
        if added.unaligned:
            raise Refusal(added.unaligned[0])
        page = replace(page, captures=added.captures)
        analysis = replace(analysis, bands=Bands(tuple(each.id for each in added.captures)))
    if three := options.get("three"):
        places = _places_of(three, sources.of(page, analysis))
        analysis = replace(analysis, bands=replace(analysis.bands, three=places))
    return Opened(edits.with_page(case, page), page, analysis, sources)


def _places_of(three: Sequence[str], source: Source) -> tuple[int, ...]:
    names, wanted = (
        [band.name.casefold() for band in source.bands],
        [name.strip().casefold() for name in three],
    )
    if not source.stack:
        raise Refusal("There are no bands to choose three from; add a capture.")
    if len(set(wanted)) != 3 or len(wanted) != 3 or not set(wanted) <= set(names):
        raise Refusal(
            f"Those are not three of the bands; choose from {', '.join(b.name for b in source.bands)}."
        )
    return tuple(map(names.index, wanted))
