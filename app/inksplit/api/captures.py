"""Aligning another capture of a page to its scan."""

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
    page: int = 1,
    ppi: float | None = None,
    progress: Progress = unwatched,
) -> Capture:
    """Write a capture at the scan's size and position, in its own depth, hatched where it does not reach.

    `band`, from 1, chooses among the pictures of a stack or cube. The transform is the result's `alignment`.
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
    if added.unaligned:
        raise Refusal(added.unaligned[0])
    if output is not None:
        read, layer = (
            opened.sources.plain(opened.page).scan,
            opened.sources.layer(opened.page, added.captures[0]),
        )

        def render(box: Box) -> Pixels:
            return hatched(*warp(layer.picture.pyramid.levels, layer.alignment, box), box)

        strips = in_strips(render, (0, 0, *read.size), lambda s: progress(ALIGNING + (1 - ALIGNING) * s), 256)
        told = provenance(read, capture=described(added.captures[0]))
        write_picture(
            Path(output), strips, read.size, resolution(opened.page, read), layer.picture.scan.icc, told
        )
    return added.captures[0]
