"""Does calibration help separation, or carry a case to another device? All of it is simulated.

The measure is the ghost: the mean Delta E, under the cover, between the result and the uncovered page.
"""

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
from inksplit.engine.rates import Rates
from inksplit.profiles.standards import colorchecker
from validation.benchmarks.rates import figure, part_of, revisions
from validation.benchmarks.removal_pages import saved
from validation.simulation.chart import chart
from validation.simulation.optics import CAMERA, SCANNER
from validation.simulation.pages import sample

DEVICES = {"scanner": SCANNER, "camera": CAMERA}
SEEDS = 2
COLUMNS = {
    ("painted", False): "Painted",
    ("painted", True): "Painted, with profile",
    ("carried", False): "Carried",
    ("carried", True): "Carried, with profiles",
}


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


def rates(_real, share):
    with tempfile.TemporaryDirectory() as folder:
        ghosts = measure(Path(folder), part_of(SEEDS, share))
    figures = tuple(
        figure(f"`{method}`", column, np.mean(ghosts[use, method, on]), True, 1)
        for method in METHODS
        for (use, on), column in COLUMNS.items()
    )
    source = (
        f"These are {len(ghosts['painted', 'overlap', True])} simulated scans, from a scanner and a camera "
        "that were each profiled from a simulated ColorChecker."
    )
    return {"calibration-effect": Rates(revisions(*METHODS), "", source, figures=figures)}
