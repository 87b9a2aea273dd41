"""Aligning another capture of a page to its scan."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from inksplit.api.reading import Reading, inputs_of, open_scan
from inksplit.api.running import Outputs
from inksplit.basics import Box, File, Pixels, Progress, Refusal, unwatched
from inksplit.case.capture import Capture
from inksplit.engine.aligning import add_captures
from inksplit.engine.captures import described
from inksplit.engine.export import provenance
from inksplit.engine.reach import hatched
from inksplit.engine.sources import resolution
from inksplit.imaging.captures import capture_files
from inksplit.imaging.strips import in_strips
from inksplit.imaging.write import write_picture
from inksplit.methods.alignment.align import checked
from inksplit.methods.alignment.by_hand import through_points
from inksplit.methods.alignment.transform import Pair
from inksplit.methods.alignment.warp import warp
from inksplit.repeatable import repeatable

ALIGNING = 0.7  # of the time


@repeatable()
def align(
    scan: File,
    capture: File,
    output: File | None = None,
    *,
    band: int | None = None,
    points: Sequence[Pair] = (),
    page: int = 1,
    ppi: float | None = None,
    progress: Progress = unwatched,
) -> Capture:
    """Write a capture at the scan's size and position, in its own depth, hatched where it does not reach.

    `band`, from 1, chooses among the pictures of a stack or cube. `points` align it by hand: each is x and y
    on the scan, then on the capture. The transform is the result's `alignment`.
    """
    Outputs(output).check(inputs_of(scan, Reading(captures=[capture])))
    held = [(file, index + 1) for file in capture_files([Path(capture)]) for index in range(file.count)]
    band = 1 if band is None and len(held) == 1 else band
    if band is None or not 1 <= band <= len(held):
        raise Refusal(f"Choose one band of {Path(capture).name}, from 1 to {len(held)}.")
    opened = open_scan(scan, "survey", Reading(page=page, ppi=ppi), unwatched, grey=True)
    file, number = held[band - 1]
    added = add_captures(
        opened.case, opened.page, [file], opened.sources, lambda s: progress(ALIGNING * s), number
    )
    placed, source = added.captures[0], opened.sources.plain(opened.page)
    picture = opened.sources.picture(opened.page, placed)
    if points:
        by_hand = through_points(points, source.size)
        placed = replace(placed, alignment=checked(source.original.levels, picture.pyramid.levels, by_hand))
    if not (alignment := placed.alignment):
        raise Refusal(added.unaligned[0])

    def render(box: Box) -> Pixels:
        return hatched(*warp(picture.pyramid.levels, alignment, box), box)

    if output is not None:
        whole, dpi = (0, 0, *source.size), resolution(opened.page, source.scan)
        strips = in_strips(render, whole, lambda share: progress(ALIGNING + (1 - ALIGNING) * share), 256)
        told = provenance(source.scan, capture=described(placed))
        write_picture(Path(output), strips, source.size, dpi, picture.scan.icc, told)
    return placed
