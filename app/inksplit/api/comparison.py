"""Comparing inks, and looking at a page with nothing painted."""

from dataclasses import replace
from functools import partial
from typing import Unpack, cast

from inksplit.api.reading import Masks, Opened, Reading, files, inputs_of, open_scan, strokes_of
from inksplit.api.running import Details, Outputs, run
from inksplit.basics import File, Progress, unwatched
from inksplit.case import edits
from inksplit.case.case import Case
from inksplit.case.work import Levels
from inksplit.engine.kind import with_settings
from inksplit.engine.kinds.compare import Compared
from inksplit.engine.painting import with_marks
from inksplit.engine.result import Result


def compare(
    scan: File,
    masks: Masks,
    output: File | None = None,
    *,
    view: str = "grey",
    pooling: float = 1.0,
    levels: Levels | None = None,
    save_case: File | None = None,
    details: Details | None = None,
    pack: bool = False,
    progress: Progress = unwatched,
    **reading: Unpack[Reading],
) -> Compared:
    """Compare entry A (label 2) with entry B (label 3). The finding is in the result's `comparison`."""

    def paint(opened: Opened) -> Case:
        analysis = with_settings(
            replace(opened.analysis, view=view, levels=levels or Levels()), pooling=pooling
        )
        return with_marks(opened.case, analysis, opened.page.id, strokes_of(masks, opened.source().size))

    inputs, outputs = inputs_of(scan, reading) + files(masks), Outputs(output, save_case, details, pack)
    return cast(Compared, run(inputs, partial(open_scan, scan, "compare", reading), paint, outputs, progress))


def survey(
    scan: File,
    output: File | None = None,
    *,
    view: str = "stretch",
    progress: Progress = unwatched,
    **reading: Unpack[Reading],
) -> Result:
    """One of the renderings that need no painting."""

    def paint(opened: Opened) -> Case:
        return edits.with_changes(opened.case, opened.analysis, view=view)

    open_ = partial(open_scan, scan, "survey", reading)
    return run(inputs_of(scan, reading), open_, paint, Outputs(output), progress)
