"""Adding captures to a page, each aligned to its scan."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from inksplit.basics import Progress, Refusal, Size
from inksplit.case.capture import Capture
from inksplit.case.case import Case, next_id
from inksplit.case.edits import unused
from inksplit.case.evidence import evidence_at
from inksplit.case.page import Page
from inksplit.engine.bands import Picture, picture_of
from inksplit.engine.sources import Sources
from inksplit.imaging.captures import CaptureFile, name_of, names_luminescence, read_captures, wavelength_in
from inksplit.imaging.pyramid import Pyramid
from inksplit.methods.alignment.align import NEGLIGIBLE, Mismatch, align
from inksplit.methods.alignment.marks import glows
from inksplit.methods.alignment.transform import Alignment
from inksplit.storage import sha256

LONGEST = 32_000  # pixels of a capture's side; OpenCV resamples no more
REGISTERED = 1.25  # pixels by which a stack's bands may seem to differ, as their marks do, and share a frame
MOST_ALIGNED = 32  # pictures of one file that are aligned one by one; a cube's bands share their frame


@dataclass(frozen=True)
class Added:
    captures: tuple[Capture, ...]  # the new ones; any that could not be aligned have no alignment
    unaligned: tuple[str, ...]  # and for each of those, why not


def add_captures(
    case: Case,
    page: Page,
    files: Sequence[CaptureFile],
    sources: Sources,
    progress: Progress,
    only: int | None = None,
) -> Added:
    """Read and align the files' pictures, except any that the page has already, or is.

    `only` takes just one picture of a file, counted from 1.
    """
    scan, captures, causes = sources.plain(page).original, list(page.captures), []
    first_id = next_id(each for other in case.pages.values() for each in other.captures) - len(captures)
    # A camera that took one band took the next from the same place.
    frames: dict[Size, Alignment] = {}
    for index, file in enumerate(files):
        reading, aligning = (partial(_part, progress, 2 * index + half, 2 * len(files)) for half in (0, 1))
        pictures = [picture_of(each) for each in read_captures(file.path, file.header, reading)]
        known = {(page.evidence.sha256, page.number), *((c.evidence.sha256, c.number) for c in captures)}
        new = [each for each in pictures if (each.scan.sha256, each.scan.page) not in known]
        new = pictures[only - 1 : only] if only else new
        if any(max(each.scan.size) > LONGEST for each in new):
            raise Refusal(f"{file.path.name} is over {LONGEST:,} pixels long, which is the limit; crop it.")
        evidence = evidence_at(file.path, pictures[0].scan.sha256)
        header = evidence_at(file.header, sha256(file.header)) if file.header else None
        placed = _placed(scan, new, frames, bool(header), aligning)
        for picture, found in zip(new, placed):
            name = unused(name_of(picture.scan), (each.name for each in captures))
            capture = Capture(
                first_id + len(captures), evidence, picture.scan.page, name, wavelength_in(name)
            )
            if isinstance(found, Alignment):
                capture = replace(capture, alignment=found)
            else:
                causes.append(f"{name} {found}; if it is this page, place points on it by hand.")
            if names_luminescence(name) or (
                capture.alignment
                and not header
                and glows(scan.levels, picture.pyramid.levels, capture.alignment)
            ):
                capture = replace(capture, kind="luminescence")
            captures.append(replace(capture, header=header))
            sources.adopt_capture(page, captures[-1], pictures)
    if len(captures) == len(page.captures):
        raise Refusal(f"The page has {files[0].path.name} already; choose another capture.")
    return Added(tuple(captures[len(page.captures) :]), tuple(causes))


def _part(progress: Progress, done: int, count: int, share: float) -> None:
    progress((done + share) / count)


def _placed(
    scan: Pyramid, pictures: list[Picture], frames: dict[Size, Alignment], cube: bool, progress: Progress
) -> list[Alignment | Mismatch]:
    """The alignment of each picture of one file, or why it has none. `frames` has the latest of each size."""
    if not pictures:
        return []
    shared = (cube or len(pictures) > MOST_ALIGNED) and len({each.scan.size for each in pictures}) == 1
    order = list(range(len(pictures)))
    if shared:  # a few from across the spectrum, since those at its ends are noisy
        order = list(dict.fromkeys(int(len(pictures) * share) for share in (0.3, 0.6, 0.1, 0.85)))
    found: dict[int, Alignment | Mismatch] = {}
    for done, index in enumerate(order):
        levels, size = pictures[index].pyramid.levels, pictures[index].pyramid.size
        negligible = REGISTERED if pictures[index].scan.pages > 1 else NEGLIGIBLE
        advance = partial(_part, progress, done, len(order))
        try:
            found[index] = alignment = align(scan.levels, levels, frames.get(size), advance, negligible)
        except Mismatch as mismatch:
            found[index] = mismatch
            continue
        if alignment.error is not None:
            frames[size] = alignment
            if shared:
                return [alignment] * len(pictures)
    return [found[order[0]]] * len(pictures) if shared else [found[index] for index in order]
