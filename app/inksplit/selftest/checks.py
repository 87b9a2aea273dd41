"""The checks, and the record of running them."""

import platform
import sys
from collections.abc import Callable
from datetime import datetime
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PySide6.QtCore import qVersion

from inksplit import api
from inksplit.basics import BACKGROUND, DESIRED, UNDESIRED, Array, Progress, unwatched
from inksplit.case.file import load_case
from inksplit.case.samples import SAMPLES, sample_case
from inksplit.colour.colorimetry import srgb_to_lab
from inksplit.engine.agreement import agreement
from inksplit.engine.kind import evaluate
from inksplit.engine.records import record_of, software
from inksplit.engine.sources import Sources
from inksplit.engine.verification import Check
from inksplit.imaging.icc import adobe_rgb_profile, to_srgb
from inksplit.imaging.write import write_picture
from inksplit.methods.removal.features import angles
from inksplit.profiles.build import calibrate
from inksplit.report.pdf import write_report
from inksplit.selftest.formats import FORMATS, reading, writing
from inksplit.selftest.known import Mismatch, near
from inksplit.storage import sha256

# sRGB colours and their CIELAB under D50, by the formulae of IEC 61966-2-1 and CIE 15.
CIELAB = {
    (255, 0, 0): (54.29, 80.81, 69.89),
    (0, 0, 255): (29.57, 68.30, -112.03),
    (119, 119, 119): (50.03, 0, 0),
    (70, 130, 180): (51.99, -8.36, -32.83),
}
# Paper, the desired ink, the undesired ink, and one over the other as each method's own law mixes them.
MIXTURES = {
    "svm": ((240, 230, 220), (150, 160, 200), (210, 130, 120), (120, 60, 100)),  # differences add
    "density": ((240, 230, 220), (120, 138, 198), (216, 115, 110), (108, 69, 99)),  # transmittances multiply
}


def _angles(_: Path) -> str:
    """Worked from equation 3: (3, 4, 12) is 13 long, so x = atan(4/3) and y = 90 - atan(12/13) degrees."""
    found = np.degrees(angles(np.array([(3, 4, 12), (-3, -4, 0), (0, 3, -4)])))
    return near(found, [(53.1301, 47.2906), (-126.8699, 90), (90, 128.6598)], 0.001, "degrees")


def _mixture(method: str, folder: Path) -> Path:
    page = np.array(MIXTURES[method], np.uint8).repeat(32, 0)[None].repeat(64, 0)
    write_picture(folder / "mixture.tif", [page], (128, 64), (600, 600), None, "{}")
    return folder / "mixture.tif"


def _masks() -> Array:
    return np.array([BACKGROUND, DESIRED, UNDESIRED, 0], np.uint8).repeat(32)[None].repeat(64, 0)


def _deconvolution(method: str, folder: Path) -> str:
    paper, desired, _, _ = MIXTURES[method]
    found = api.pixels(api.separate(_mixture(method, folder), _masks(), method=method))
    return near(found, np.repeat([paper, desired, paper, desired], 32, 0), 1, "levels")


def _cielab(_: Path) -> str:
    return near(srgb_to_lab(np.array(list(CIELAB)) / 255), list(CIELAB.values()), 0.05, "units")


def _colour_management(_: Path) -> str:
    """Adobe RGB shares sRGB's red and blue primaries, and has a gamma of 563/256."""
    found = to_srgb(np.array([(0.8586, 0, 0), (0, 0, 0.9811), (0.5, 0.5, 0.5)]), adobe_rgb_profile())
    return near(255 * found, [(255, 0, 0), (0, 0, 255), (128.52, 128.52, 128.52)], 0.5, "levels")


def _calibration(folder: Path) -> str:
    """A device that records exact sRGB, measured at two colours that its chart lacks."""
    chart = np.array(list(product((40, 100, 160, 230), repeat=3)))
    rows = np.column_stack([np.arange(len(chart)) + 1, chart, srgb_to_lab(chart / 255)])
    np.savetxt(folder / "patches.csv", rows, "%g", ",", header="id,R,G,B,L,a,b", comments="")
    unseen = list(CIELAB)[2:]
    found = calibrate(patches=folder / "patches.csv", model="kernel").to_lab(np.array(unseen) / 255)
    return near(found, [CIELAB[colour] for colour in unseen], 0.5, "CIELAB units")


def _sample(name: str, _: Path) -> str:
    (work,) = load_case(sample_case(name)).works
    found = agreement(work, record_of(evaluate(work, Sources())), 255)  # reading checks the scan's SHA-256
    if not found.passed:
        raise Mismatch(f"the result {found.words}")
    return f"the result {found.words}"


def _saved_case(folder: Path) -> Path:
    path, details = folder / "case.inksplit", api.Details("Self-test")
    scan, output = _mixture("svm", folder), folder / "result.png"
    api.separate(scan, _masks(), output, method="svm", save_case=path, details=details, pack=True)
    scan.unlink()  # so that only the packed copy can serve
    return path


def _case(folder: Path) -> str:
    verification = api.verify(_saved_case(folder))
    if failed := [str(check) for check in verification.checks if not check.passed]:
        raise Mismatch("; ".join(failed))
    return f"saved with its evidence, reopened, and {len(verification.checks)} checks verified"


def _report(folder: Path) -> str:
    import pypdfium2

    from inksplit.imaging.formats.pdf import PDFIUM

    case = load_case(_saved_case(folder))
    write_report(case, folder / "report.pdf", annex=True)
    with PDFIUM, pypdfium2.PdfDocument((folder / "report.pdf").read_bytes()) as document:
        pages = [page.get_textpage().get_text_range() for page in document]
    text = "".join("".join(pages).split())
    if not all(
        fact in text for fact in ("Self-test", case.evidence[0].sha256, sha256(folder / "result.png"))
    ):
        raise Mismatch("its text lacks the case id or a SHA-256")
    return f"{len(pages)} pages, read back with the case id and each SHA-256"


CHECKS: dict[str, Callable[[Path], str]] = {
    "Berger and Veenman's angles": _angles,
    **{f"Exact mixture, {method} method": partial(_deconvolution, method) for method in MIXTURES},
    "CIELAB": _cielab,
    "Colour management": _colour_management,
    "Calibration from exact patches": _calibration,
    **{f"Simulated sample '{name}'": partial(_sample, name) for name in SAMPLES},
    **{f"Reading {name}": partial(reading, name) for name in FORMATS},
    "Writing 16-bit TIFF": partial(writing, "tif"),
    "Writing 16-bit PNG": partial(writing, "png"),
    "Case file": _case,
    "Report": _report,
}


def run_check(subject: str) -> Check:
    try:
        with TemporaryDirectory(prefix="inksplit-", ignore_cleanup_errors=True) as folder:
            return Check(subject, True, CHECKS[subject](Path(folder)))
    except Exception as error:  # a broken installation fails in any way, and the rest must still be tried
        cause = str(error) if isinstance(error, Mismatch) else f"{type(error).__name__}: {error}"
        return Check(subject, False, " ".join(cause.split()))


def run_self_test(progress: Progress = unwatched) -> tuple[bool, str]:
    """Whether every check passed, and the record, whose last line is the verdict. Any thread once Qt runs."""
    checks = []
    for done, subject in enumerate(CHECKS):
        progress(done / len(CHECKS))
        checks.append(run_check(subject))
    failed = sum(not check.passed for check in checks)
    versions = software() | {"Qt": qVersion()}
    now = datetime.now().astimezone().isoformat(" ", "seconds")
    lines = [
        f"InkSplit {versions.pop('InkSplit')} self-test, {now}",
        f"Computer: {platform.node()}, {platform.platform()}",
        f"Program: {sys.executable}",
        f"Software: {', '.join(f'{name} {version}' for name, version in versions.items())}",
        *map(str, checks),
        f"The self-test FAILED {failed} of {len(checks)} checks; do not use this installation for casework."
        if failed
        else f"The self-test passed all {len(checks)} checks.",
    ]
    return not failed, "\n".join(lines)
