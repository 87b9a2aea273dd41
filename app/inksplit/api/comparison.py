"""Comparing inks, and looking at a page with nothing painted."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack, cast

from inksplit.api.reading import Masks, Opened, Reading, files, inputs_of, open_scan, profile_of, strokes_of
from inksplit.api.running import Details, Outputs, run
from inksplit.basics import BACKGROUND, Box, File, Progress, Refusal, unwatched
from inksplit.case import edits
from inksplit.case.case import Case, next_id
from inksplit.case.evidence import evidence_at
from inksplit.case.work import Ink, Levels, Paint, Use
from inksplit.engine.devices import with_own_profile
from inksplit.engine.kind import with_settings
from inksplit.engine.painting import with_marks
from inksplit.engine.result import Result
from inksplit.engine.tables import check_csv_name, write_csv
from inksplit.engine.writing import check_map_name, write_map
from inksplit.imaging.marks import HIGHEST_LABEL
from inksplit.imaging.read import read_scan
from inksplit.methods.discovery.ink_map import COLOURS
from inksplit.profiles.profile import Profile
from inksplit.storage import protect

if TYPE_CHECKING:
    from inksplit.engine.kinds.compare import Compared
    from inksplit.engine.kinds.entries import Tabled
    from inksplit.engine.kinds.inks import Mapped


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
) -> "Compared":
    """Compare entry A (label 2) with entry B (label 3). The finding is in the result's `comparison`."""

    def paint(opened: Opened) -> Case:
        analysis = with_settings(
            replace(opened.analysis, view=view, levels=levels or Levels()), pooling=pooling
        )
        return with_marks(opened.case, analysis, opened.page.id, strokes_of(masks, opened.source().size))

    inputs, outputs = inputs_of(scan, reading) + files(masks), Outputs(output, save_case, details, pack)
    return cast(
        "Compared", run(inputs, partial(open_scan, scan, "compare", reading), paint, outputs, progress)
    )


def survey(
    scan: File,
    output: File | None = None,
    *,
    view: str = "stretch",
    region: Box | None = None,
    progress: Progress = unwatched,
    **reading: Unpack[Reading],
) -> Result:
    """One of the renderings that need no painting, scaled to the colours of `region` or of the page."""

    def paint(opened: Opened) -> Case:
        return edits.with_analysis(
            opened.case, with_settings(replace(opened.analysis, view=view), region=region)
        )

    open_ = partial(open_scan, scan, "survey", reading)
    return run(inputs_of(scan, reading), open_, paint, Outputs(output), progress)


def _check_table(table: File | None, inputs: list[Path]) -> None:
    for path in files(table):
        check_csv_name(path)
        protect(path, inputs)


def inks(
    scan: File,
    output: File | None = None,
    *,
    region: Box | None = None,
    table: File | None = None,
    save_case: File | None = None,
    details: Details | None = None,
    pack: bool = False,
    progress: Progress = unwatched,
    **reading: Unpack[Reading],
) -> "Mapped":
    """Group the strokes by ink. `output` is a PNG of the result's `labels()`; `table` is a CSV of groups."""

    def paint(opened: Opened) -> Case:
        return edits.with_analysis(opened.case, with_settings(opened.analysis, mapped=region))

    _check_table(table, inputs := inputs_of(scan, reading))
    for path in files(output):
        check_map_name(path)
        protect(path, inputs)
    open_, outputs = partial(open_scan, scan, "inks", reading), Outputs(None, save_case, details, pack)
    result = cast("Mapped", run(inputs, open_, paint, outputs, progress))
    for path in files(output):
        write_map(result.labels(), path)
    for path in files(table):
        write_csv(result.rows(), path)
    return result


def _for_each(given: Any, count: int, what: str) -> Sequence[Any]:
    each = given if isinstance(given, list | tuple) else [given]
    if len(each) not in (1, count):
        raise Refusal(f"There are {len(each)} {what} for {count} scans; give one for all, or one for each.")
    return each if len(each) == count else [each[0]] * count


def entries(
    scans: Sequence[tuple[File, Masks]],
    output: File | None = None,
    *,
    page: int | Sequence[int] = 1,
    profile: File | Profile | Sequence[File | Profile | None] | None = None,
    ppi: float | None = None,
    save_case: File | None = None,
    details: Details | None = None,
    pack: bool = False,
    progress: Progress = unwatched,
) -> "Tabled":
    """Compare every pair of entries in some scans, each given with its masks. `output` is a CSV of the pairs.

    Each label from 2 up is an entry, named N:LABEL for the Nth scan. `page` and `profile` are one for all the
    scans, or a list with one for each.
    """
    if not scans:
        raise Refusal("There are no entries to compare; name a scan and its masks.")
    numbers, profiles = (
        _for_each(page, len(scans), "page numbers"),
        _for_each(profile, len(scans), "profiles"),
    )

    def open_(progress: Progress) -> Opened:
        def advance(_: float) -> None:
            progress(done / len(scans))

        done = 0
        opened = open_scan(scans[0][0], "entries", {"page": numbers[0], "ppi": ppi}, advance)
        case, analysis = opened.case, opened.analysis
        for done, (scan, masks) in enumerate(scans):
            read = read_scan(Path(scan), numbers[done], advance, ppi) if done else opened.source().scan
            opened.sources.adopt(read)
            case = edits.with_file(case, evidence_at(read.path, read.sha256), read.pages)
            own = next(
                p for p in case.pages.values() if (p.evidence.sha256, p.number) == (read.sha256, read.page)
            )
            case = edits.with_page(case, replace(own, scale=opened.page.scale))
            analysis = with_own_profile(analysis, own.id, profile_of(profiles[done]))
            analysis = replace(analysis, pages=tuple(dict.fromkeys((*analysis.pages, own.id))))
            strokes = strokes_of(masks, read.size, HIGHEST_LABEL)
            if max(strokes, default=0) <= BACKGROUND:
                raise Refusal(f"The masks of {read.path.name} mark no entry; give each a value from 2 up.")
            for label in sorted(strokes.keys() - {BACKGROUND}):
                paint = (Paint(own.id, (strokes[label],)),)
                ink = Ink(
                    next_id(case.inks), f"{done + 1}:{label}", COLOURS[len(case.inks) % len(COLOURS)], paint
                )
                case, analysis = (
                    edits.with_ink(case, ink),
                    replace(analysis, uses=(*analysis.uses, Use(ink.id, "desired"))),
                )
        return replace(opened, case=edits.with_analysis(case, analysis))

    _check_table(output, inputs := files(*(each for pair in scans for each in pair), *profiles))
    result = cast(
        "Tabled",
        run(inputs, open_, lambda opened: opened.case, Outputs(None, save_case, details, pack), progress),
    )
    for path in files(output):
        write_csv(result.rows(), path)
    return result
