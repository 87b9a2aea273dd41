"""How well profiles predict unseen patches, from tables of what a device recorded and of the true spectra."""

import tempfile
import warnings
from collections import defaultdict
from itertools import product
from pathlib import Path

import numpy as np
from scipy.stats import gmean

from inksplit import api
from inksplit.basics import Refusal
from inksplit.calibration.spectra import rmse
from inksplit.colour.cielab import delta_e
from inksplit.colour.colorimetry import WAVELENGTHS
from inksplit.engine.rates import Rates
from inksplit.profiles.pairing import pair_table
from inksplit.profiles.standards import colorchecker, reference_lab, weights
from inksplit.profiles.tables import read_table
from validation.benchmarks.rates import figure

UNSEEN, DRAWN = 317, 200  # as in Jetsu et al.
# colour-science is given each of these expansions, of RGB raised to each of these powers.
EXPANSIONS = [("Cheung 2004", {"terms": terms}) for terms in (3, 4, 10, 14, 20, 35)]
EXPANSIONS += [("Finlayson 2015", {"degree": degree}) for degree in (1, 2, 3)]
POWERS = (1, 1.6, 2.2)


def divide(patches):
    """The unseen patches; and of the rest, those most like a ColorChecker's and a random draw."""
    unseen, rest = map(
        patches.take, np.split(np.random.default_rng(0).permutation(len(patches.ids)), [UNSEEN])
    )
    nearest = {delta_e(rest.lab, lab).argmin() for lab in reference_lab(colorchecker("after-2014"))}
    return unseen, [rest.take(np.array(sorted(nearest))), rest.take(np.arange(DRAWN))]


def written(path, patches):
    """A table that is its own reference."""
    columns = np.c_[np.arange(len(patches.ids)), 255 * patches.rgb, patches.spectra]
    np.savetxt(path, columns, "%.8g", ",", header=f"id,R,G,B,{','.join(map(str, WAVELENGTHS))}", comments="")
    return path


def peer_error(training, unseen):
    """colour-science's mean Delta E, at its best setting in hindsight."""
    with warnings.catch_warnings(action="ignore"):  # about its optional libraries
        import colour

    xyz, white = training.spectra @ weights(), colour.XYZ_to_xy(weights().sum(0))
    estimates = (
        colour.colour_correction(unseen.rgb**power, training.rgb**power, xyz, method, **size)
        for (method, size), power in product(EXPANSIONS, POWERS)
    )
    return min(delta_e(colour.XYZ_to_Lab(each, white), unseen.lab).mean() for each in estimates)


def errors_of(training, unseen, folder):
    """By measure: its value, and its decimal places."""
    errors = {}
    for name, model in (("Default", "auto"), ("Polynomial", "polynomial")):
        profile = api.calibrate(patches=written(folder / "training.csv", training), model=model)
        found = api.measure(profile, written(folder / "unseen.csv", unseen))
        errors[f"{name} ΔE"] = delta_e(found.lab, unseen.lab).mean(), 2
        errors[f"{name} RMSE"] = rmse(found.spectra, unseen.spectra).mean(), 4
    return errors | {"colour-science ΔE": (peer_error(training, unseen), 2)}


def rates(real, _share):
    if real is None:
        return {}
    figures, by_measure = [], defaultdict(list)
    for device in real.members:
        patches = pair_table(read_table(device / "rgb.csv"), read_table(device / "spectra.csv"))
        if patches.spectra is None or len(patches.ids) < UNSEEN + DRAWN:
            raise Refusal(f"{device.name} has too few spectra; give {UNSEEN + DRAWN} patches or more.")
        unseen, charts = divide(patches)
        for training in charts:
            with tempfile.TemporaryDirectory() as folder:
                errors = errors_of(training, unseen, Path(folder))
            data, simulated = f"{device.name}, {len(training.ids)}", "simulated" in device.name.lower()
            for measure, (error, places) in errors.items():
                figures.append(figure(data, measure, error, simulated, places))
                by_measure[measure, places].append(error)
    simulated = any(each.simulated for each in figures)
    for (measure, places), errors in by_measure.items():
        figures.append(figure("Geometric mean", measure, gmean(errors), simulated, places))
    return {"calibration": Rates({}, real.described("The devices are"), "", figures=tuple(figures))}
