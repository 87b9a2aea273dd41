"""Removing an ink, and suggesting the masks for that."""

import struct
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from threading import Thread
from typing import Unpack

import numpy as np

from inksplit.api.reading import Masks, Opened, Reading, files, inputs_of, open_scan, strokes_of
from inksplit.api.running import Details, Outputs, run
from inksplit.basics import Box, File, Plane, Progress, Refusal, unwatched
from inksplit.case import edits
from inksplit.case.case import Case
from inksplit.case.work import Levels
from inksplit.engine.kind import with_settings
from inksplit.engine.painting import with_marks
from inksplit.engine.result import Result
from inksplit.imaging.scan import on_page
from inksplit.imaging.write import write_labels
from inksplit.methods.cleaning.steps import Cleaning
from inksplit.repeatable import repeatable
from inksplit.storage import protect


def _decode_ahead(masks: list[Path]) -> None:
    """While the scan is read. Decoded masks are cached, and a bad one is refused when its turn comes."""
    for path in masks:
        with suppress(Refusal, OSError, struct.error), path.open("rb") as file:
            strokes_of(path, struct.unpack(">II", file.read(24)[16:]))  # a PNG's width and height


def separate(
    scan: File,
    masks: Masks | Sequence[Masks],
    output: File | None = None,
    *,
    method: str = "overlap",
    view: str = "undesired-removed",
    only: str = "",
    levels: Levels | None = None,
    cleaning: Cleaning | None = None,
    save_case: File | None = None,
    details: Details | None = None,
    pack: bool = False,
    progress: Progress = unwatched,
    **reading: Unpack[Reading],
) -> Result:
    """Remove an ink. A list of masks is a chain of passes.

    With `only` as "desired", every other ink goes; as "unpainted", every ink that is not painted stays.
    """
    passes = [masks] if isinstance(masks, str | PathLike | np.ndarray) else list(masks)

    decoding = Thread(target=_decode_ahead, args=(files(*passes),))
    decoding.start()

    def paint(opened: Opened) -> Case:
        analysis = replace(
            opened.analysis, view=view, levels=levels or Levels(), cleaning=cleaning or Cleaning()
        )
        case = edits.with_analysis(
            opened.case,
            with_settings(analysis, methods=[method] * len(passes), only=only),
        )
        decoding.join()
        size = opened.sources.plain(opened.page).size
        for step, labels in enumerate(passes):
            case = with_marks(case, case.analyses[0], opened.page.id, strokes_of(labels, size), step)
        return case

    inputs, outputs = inputs_of(scan, reading) + files(*passes), Outputs(output, save_case, details, pack)
    return run(inputs, partial(open_scan, scan, "separate", reading), paint, outputs, progress)


@repeatable()
def suggest(
    scan: File, output: File | None = None, *, region: Box | None = None, **reading: Unpack[Reading]
) -> Plane:
    """Labels for the paper and the main inks of a page, or of a region of it."""
    from inksplit.engine.suggestion import suggested_labels

    if output is not None:
        protect(Path(output), inputs_of(scan, reading))
    source = open_scan(scan, "separate", reading, unwatched).source()
    labels = suggested_labels(source, on_page(region, source.scan))
    if output is not None:
        write_labels(labels, Path(output))
    return labels
