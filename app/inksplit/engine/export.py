"""Writing results, with their provenance."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from inksplit import __version__
from inksplit.basics import Box, Pixels, Progress
from inksplit.case.capture import Capture
from inksplit.case.case import Case
from inksplit.case.history import Entry, exported
from inksplit.case.work import Work
from inksplit.colour.table import to_integers
from inksplit.engine.captures import described
from inksplit.engine.records import Recorder, revisions, with_record
from inksplit.engine.result import Result
from inksplit.engine.sources import Source
from inksplit.imaging.icc import srgb_profile
from inksplit.imaging.scan import Scan
from inksplit.imaging.strips import in_strips
from inksplit.imaging.write import write_picture
from inksplit.profiles.profile import Profile
from inksplit.storage import digest_of, to_plain

MOST_DESCRIBED = 32  # captures; of a cube's many bands, only the files are named


def _named(profile: Profile | None) -> dict[str, str] | None:
    return {"name": profile.name, "sha256": profile.digest} if profile else None


def _captures(captures: list[Capture]) -> list[dict[str, Any]]:
    if len(captures) <= MOST_DESCRIBED:
        return [described(each) for each in captures]
    files = {file.sha256: file.name for each in captures for file in each.files}
    return [{"files": [{"name": name, "sha256": digest} for digest, name in files.items()]}]


def provenance(scan: Scan, work: Work | None = None, case: Case | None = None, **more: Any) -> str:
    """What a picture was made from, as JSON. It names files, but never the folders they are in."""
    told: dict[str, Any] = {
        "software": f"InkSplit {__version__}",
        "evidence": {"name": scan.path.name, "page": scan.page, "sha256": scan.sha256},
    }
    if case:
        own = (i for i in case.items if any(page.evidence.sha256 == scan.sha256 for page in i.pages))
        item = case.item_of(work.page.id) if work and work.page.evidence.sha256 == scan.sha256 else None
        item = item or next(own, None)
        if case.header.case_id or (item and item.number):
            told |= {"case": case.header.case_id, "item": item.number if item else ""}
    if work:
        analysis = work.analysis
        told |= {
            "enhanced": True,
            "mode": analysis.kind,
            "view": analysis.view,
            "settings": analysis.settings,
            "strokes_sha256": digest_of([analysis.uses, [(ink.id, ink.paint) for ink in work.inks]]),
            "inputs_sha256": work.digest,
            "levels": analysis.levels,
            "cleaning": analysis.cleaning,
            "profile": _named(analysis.profile),
        }
        if captures := [each for each in work.page.captures if each.id in analysis.bands.captures]:
            told["captures"] = _captures(captures)
    return json.dumps(to_plain(told | more))


def provenance_of(result: Result, case: Case | None, scan: Scan | None = None, **more: Any) -> str:
    """The same for a result, with each method and its revision. `scan` is a page that it was carried to."""
    known = revisions(result.analysis.kind)
    methods = {method: known[method] for method in result.methods}
    return provenance(scan or result.source.scan, result.work, case, methods=methods, **more)


def write_result(result: Result, path: Path, case: Case | None, progress: Progress) -> None:
    told = provenance_of(result, case)
    write_picture(path, result.picture.strips(progress), result.source.size, result.dpi, result.icc, told)


def export_result(result: Result, path: Path, case: Case, progress: Progress) -> Entry:
    """Write a result, and give the entry from which it can be recomputed whatever is edited later."""
    recorder, told = Recorder(result), provenance_of(result, case)
    write_picture(path, recorder.strips(progress), result.source.size, result.dpi, result.icc, told)
    return exported("result", path, result.work.page.id, with_record(result.work, recorder.record()))


def write_srgb(source: Source, dpi: tuple[float, float] | None, path: Path, progress: Progress) -> None:
    """The upright page as 16-bit sRGB, through the source's profile if it has one."""

    def render(box: Box) -> Pixels:
        rgb = source.colours.of(source.original.cut(box))
        return to_integers(source.to_screen(rgb.reshape(-1, 3)).reshape(rgb.shape), np.dtype(np.uint16))

    told = provenance(source.scan, profile=_named(source.profile))
    write_picture(
        path, in_strips(render, (0, 0, *source.size), progress), source.size, dpi, srgb_profile(), told
    )
