"""Writing results, with their provenance, and recording them so that they can be checked."""

import hashlib
import json
import platform
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from inksplit import __version__
from inksplit.basics import Array, Box, Progress
from inksplit.case.case import Analysis, Details, Export, Record
from inksplit.case.result import Result
from inksplit.case.source import prepare
from inksplit.colour.table import to_integers
from inksplit.imaging.icc import srgb_profile
from inksplit.imaging.scan import Scan
from inksplit.imaging.strips import cut, in_strips
from inksplit.imaging.write import write_picture
from inksplit.profiles.profile import Profile
from inksplit.storage import sha256, to_json, to_plain

PROBE = 64  # pixels along each side of the grid that a record keeps
LIBRARIES = ("numpy", "opencv-python-headless", "scikit-learn", "tifffile", "imagecodecs", "pillow")


@cache
def _arithmetic() -> str:
    """A fingerprint of how this computer rounds, which differs between families of processor."""
    values = np.linspace(0.1, 3, 40 * 467).reshape(40, 467)
    sums = [np.log(each.T @ np.exp(each)).tobytes() for each in (values, values.astype(np.float32))]
    return hashlib.sha256(b"".join(sums)).hexdigest()[:8]


def software() -> dict[str, str]:
    from importlib.metadata import version

    system = {"Python": platform.python_version(), "system": f"{platform.system()} {platform.machine()}"}
    system["arithmetic"] = _arithmetic()
    return {"InkSplit": __version__, **system, **{name: version(name) for name in LIBRARIES}}


def provenance(scan: Scan, analysis: Analysis | None, details: Details | None = None, **more: Any) -> str:
    """What a picture was made from, as JSON. It names files, but never the folders they are in."""
    told: dict[str, Any] = {
        "software": f"InkSplit {__version__}",
        "evidence": {"name": scan.path.name, "page": scan.page, "sha256": scan.sha256},
    }
    if details and (details.case_id or details.item_id):
        told |= {"case": details.case_id, "item": details.item_id}
    if analysis:
        told |= {
            "enhanced": True,
            "mode": analysis.mode,
            "view": analysis.view,
            "passes": [
                {"method": each.method, "strokes_sha256": hashlib.sha256(to_json(each.strokes)).hexdigest()}
                for each in analysis.passes
            ],
            "levels": analysis.levels,
            "cleaning": analysis.cleaning,
            "pooling": analysis.pooling,
            "profile": analysis.profile
            and {"name": analysis.profile.name, "sha256": analysis.profile.digest},
        }
    return json.dumps(to_plain(told | more))


def parameters(result: Result) -> dict[str, Any]:
    """Every fitted number."""
    found: dict[str, Any] = {
        "cleaning": result.source.cleaned,
        "passes": [{"method": fit.method, "model": fit.model, "sparing": fit.sparing} for fit in result.fits],
        "survey": result.survey,
    }
    if result.comparison:
        from inksplit.methods.comparison.rates import ERROR_RATES

        found |= {"finding": result.comparison.finding, "comparison": result.comparison}
        found |= {"error_rates": ERROR_RATES}
    return to_plain({name: value for name, value in found.items() if value})


class Recorder:
    """Hashes a result's strips as they go by."""

    def __init__(self, result: Result) -> None:
        self._result = result
        self._hash = hashlib.sha256()
        self._probe: list[Array] = []

    def strips(self, progress: Progress) -> Iterator[Array]:
        columns, rows = (
            (2 * np.arange(PROBE) + 1) * side // (2 * PROBE) for side in self._result.source.scan.size
        )
        top = 0
        for strip in self._result.strips(progress):
            self._hash.update(np.ascontiguousarray(strip, strip.dtype.newbyteorder("<")).data)
            inside = rows[(rows >= top) & (rows < top + len(strip))] - top
            self._probe.append(strip[inside][:, columns])
            top += len(strip)
            yield strip

    def record(self) -> Record:
        probe = np.concatenate(self._probe).astype("<u2").tobytes()
        return Record(self._hash.hexdigest(), probe, parameters(self._result), software())


def record_of(result: Result, progress: Progress) -> Record:
    recorder = Recorder(result)
    deque(recorder.strips(progress), maxlen=0)
    return recorder.record()


def write_result(result: Result, strips: Iterator[Array], path: Path, details: Details | None = None) -> None:
    scan = result.source.scan
    write_picture(path, strips, scan.size, scan.dpi, result.icc, provenance(scan, result.analysis, details))


def write_srgb(scan: Scan, profile: Profile | None, path: Path, progress: Progress) -> None:
    source = prepare(scan, Analysis(profile=profile))

    def render(box: Box) -> Array:
        rgb = source.colours.of(cut(source.pixels, box))
        return to_integers(source.to_screen(rgb.reshape(-1, 3)).reshape(rgb.shape), np.dtype(np.uint16))

    told = provenance(scan, None, profile=profile and {"name": profile.name, "sha256": profile.digest})
    write_picture(
        path, in_strips(render, (0, 0, *scan.size), progress), scan.size, scan.dpi, srgb_profile(), told
    )


def logged(kind: str, path: Path, page: int | None = None, analysis: Analysis | None = None) -> Export:
    """The log's entry for a file that has just been written."""
    date = datetime.now().astimezone().isoformat(timespec="seconds")
    return Export(date, kind, str(path.resolve()), sha256(path), page, analysis)


def export_result(result: Result, path: Path, page: int, details: Details, progress: Progress) -> Export:
    """Write a result, and give the entry from which it can be recomputed whatever is edited later."""
    recorder = Recorder(result)
    write_result(result, recorder.strips(progress), path, details)
    return logged("result", path, page, replace(result.analysis, record=recorder.record()))
