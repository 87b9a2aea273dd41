"""Does calibration help separation, or carry a case to another device? All of it is simulated.

    python tests/validation/benchmarks/calibration_effect.py [SEEDS]

Prints the ghost: the mean Delta E, under the cover, between the result and the page without the cover.
"""

import sys
import tempfile
from collections import defaultdict
from itertools import product
from pathlib import Path

import numpy as np
import tifffile

from inksplit import api
from inksplit.colour.cielab import delta_e
from inksplit.colour.colorimetry import lab_to_srgb, srgb_to_lab
from inksplit.engine.kinds.separate import METHODS
from inksplit.profiles.standards import colorchecker
from validation.simulation.chart import chart
from validation.simulation.optics import CAMERA, SCANNER
from validation.simulation.pages import sample

DEVICES = {"scanner": SCANNER, "camera": CAMERA}


def saved(path, rgb):
    tifffile.imwrite(path, (255 * rgb).round().astype(np.uint8), photometric="rgb")
    return path


def ghost(pixels, page, profile, calibrated):
    """An uncalibrated result goes through the profile afterwards, so that both are judged in one space."""

    def judged(rgb, corrected):
        return srgb_to_lab((rgb if corrected else lab_to_srgb(profile.to_lab(rgb))).clip(0, 1))

    covered = page.undesired > 0.3
    return delta_e(judged(pixels[covered] / 255, calibrated), judged(page.truth[covered], False)).mean()


def measure(folder, seeds):
    spectra, ghosts = colorchecker("after-2014").spectra, defaultdict(list)
    profiles = {n: api.calibrate(saved(folder / "c.tif", chart(spectra, d))) for n, d in DEVICES.items()}
    for kind, seed in product(("address", "faded", "stamp"), range(100, 100 + seeds)):
        pages = {name: sample(kind, device, seed) for name, device in DEVICES.items()}
        scans = {name: saved(folder / f"{name}.tif", page.rgb) for name, page in pages.items()}
        for (own, other), method, on in product(
            (("scanner", "camera"), ("camera", "scanner")), METHODS, (False, True)
        ):
            case, options = (
                folder / "case.inksplit",
                {"method": method, "profile": profiles[own] if on else None},
            )
            result = api.separate(scans[own], pages[own].labels(), save_case=case, **options)
            ghosts["painted", method, on].append(ghost(api.pixels(result), pages[own], profiles[own], on))
            _, (done,) = api.batch(case, [scans[other]], folder, profile=profiles[other] if on else None)
            carried = tifffile.imread(folder / done.output)
            ghosts["carried", method, on].append(ghost(carried, pages[other], profiles[other], on))
            (folder / done.output).unlink()
    return ghosts


with tempfile.TemporaryDirectory() as name:
    ghosts = measure(Path(name), int(sys.argv[1]) if sys.argv[1:] else 3)
for use, method in product(("painted", "carried"), METHODS):
    plain, calibrated = (np.array(ghosts[use, method, on]) for on in (False, True))
    better = f"lower on {np.sum(calibrated < plain)} of {len(plain)} pages"
    print(f"{use:8}{method:8} without {plain.mean():5.2f}, with {calibrated.mean():5.2f}; {better}")
