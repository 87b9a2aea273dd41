"""Release 1.0.0 drew some PDF pages more coarsely. Its marks on those are moved to today's pixels."""

from contextlib import suppress
from dataclasses import replace
from functools import cache

import cv2

from inksplit.basics import Box, Refusal
from inksplit.case import edits
from inksplit.case.case import Case
from inksplit.case.locating import locate, read_page
from inksplit.case.page import Page
from inksplit.case.work import Work
from inksplit.imaging.marks import WIDEST, Stroke
from inksplit.imaging.read import decode_labels
from inksplit.imaging.scan import Scan
from inksplit.imaging.write import encode_labels
from inksplit.methods.cleaning.steps import RADII, WINDOWS, Cleaning
from inksplit.storage import Blob, reading

# A setting of a version 1 analysis, which stays until its page has been seen: the file may be away.
OLD_PIXELS = "version_1_pixels"


def _box(box: Box, scan: Scan) -> Box:
    left, top, right, bottom = (round(edge * scan.enlargement) for edge in box)
    return left, top, min(right, scan.size[0]), min(bottom, scan.size[1])


def _stroke(stroke: Stroke, scan: Scan) -> Stroke:
    if stroke.picture:
        labels = cv2.resize(
            decode_labels(stroke.picture.data), scan.size, interpolation=cv2.INTER_NEAREST_EXACT
        )
        return replace(stroke, picture=Blob(encode_labels(labels)))
    if stroke.shape == "rectangle":
        columns, rows = zip(stroke.points[0], stroke.points[-1])
        left, top, right, bottom = _box((min(columns), min(rows), max(columns) + 1, max(rows) + 1), scan)
        return replace(stroke, points=((left, top), (right - 1, bottom - 1)))
    times = scan.enlargement
    centres = tuple((int((x + 0.5) * times), int((y + 0.5) * times)) for x, y in stroke.points)
    return replace(stroke, points=centres, width=min(max(round(stroke.width * times), 1), WIDEST))


def _cleaning(old: Cleaning, times: float) -> Cleaning:
    window = min(max(round(old.even_paper * times), WINDOWS[0]), WINDOWS[1])
    radius = min(max(old.denoise * times, RADII[0]), RADII[1])
    return replace(old, even_paper=old.even_paper and window, denoise=old.denoise and radius)


def _enlarged(work: Work, scan: Scan | None) -> Work:
    old, page = work.analysis, work.page.id
    analysis = replace(old, settings={key: value for key, value in old.settings.items() if key != OLD_PIXELS})
    if not scan:
        return replace(work, analysis=analysis)
    crop, cleaning = old.crop and _box(old.crop, scan), _cleaning(old.cleaning, scan.enlargement)
    inks = (ink.with_strokes(page, tuple(_stroke(each, scan) for each in ink.on(page))) for ink in work.inks)
    return replace(work, analysis=replace(analysis, crop=crop, cleaning=cleaning), inks=tuple(inks))


def _if_enlarged(page: Page) -> Scan | None:
    with reading(locate(page.evidence)) as file:
        if b"%PDF" not in file.read(1024):
            return None
    scan = read_page(page, grey=True)
    return scan if scan.enlargement != 1 else None


def at_todays_size(case: Case) -> Case:
    """Analyses whose file is away, and entries that are chained already, stay as they are."""
    scan_of = cache(_if_enlarged)

    def today(work: Work) -> Work:
        with suppress(Refusal):
            return _enlarged(work, scan_of(work.page)) if OLD_PIXELS in work.analysis.settings else work
        return work

    for analysis in case.analyses:
        if OLD_PIXELS in analysis.settings:
            work = today(case.work(analysis))
            case = edits.with_analysis(case, work.analysis)
            case = edits.with_strokes(case, work.page.id, {ink.id: ink.on(work.page.id) for ink in work.inks})
    history = (replace(e, work=today(e.work)) if e.work and not e.link else e for e in case.history)
    return replace(case, history=tuple(history))
