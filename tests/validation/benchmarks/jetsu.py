"""The protocol of Jetsu et al. on given tables, printed in the layout of their Tables 1 and 2.

    python tests/validation/benchmarks/jetsu.py SPECTRA.csv CAMERA-RGB.csv [CAMERA-RGB.csv ...]

Each RGB table lists the Munsell chips and then, as its last 24 rows, the ColorChecker.
"""

import argparse
import sys
from functools import partial
from pathlib import Path

import numpy as np

from inksplit.basics import Array, Refusal
from inksplit.calibration.model import FitSettings, Patches, estimate, fit_model
from inksplit.calibration.polynomial import REGULARISATIONS, fit_polynomial
from inksplit.calibration.spectra import rmse
from inksplit.colour.cielab import delta_e
from inksplit.colour.colorimetry import spectra_to_lab
from inksplit.profiles.pairing import pair_table
from inksplit.profiles.standards import weights
from inksplit.profiles.tables import read_table

TITLES = ("Delta E in CIELAB estimation", "Delta E in spectral estimation", "RMSE in spectral estimation")


def divide(patches: Patches, seed: int) -> tuple[dict[str, Patches], Patches, Patches]:
    """The training sets, the test set and the validation set: 635, 317 and 317 of 1,269 chips."""
    random, chips = np.random.default_rng(seed), len(patches.ids) - 24
    test, validation, pool = np.split(random.permutation(chips), [chips // 4, chips // 4 * 2])
    training = {
        f"Munsell {size} / {draw}": patches.take(random.choice(pool, size, replace=False))
        for size in (200, 50, 24)
        for draw in ("I", "II")
    }
    training["Macbeth"] = patches.take(chips + np.arange(24))
    return training, patches.take(test), patches.take(validation)


def figures(errors: Array, decimals: int, terms: object) -> str:
    values = (errors.mean(), errors.std(), errors.max())
    return "".join(f"{value:8.{decimals}f}" for value in values) + f"{terms:>8}"


def row(training: Patches, test: Patches, validation: Patches, method: str) -> str:
    to_lab = partial(spectra_to_lab, weights=weights())
    if method == "kernel":
        found = estimate(fit_model(training, FitSettings("kernel", weights())), validation)
        lab, spectra, terms = found.lab, found.spectra, ("-", "-")
    else:
        fit = partial(fit_polynomial, training.rgb, regularisation=method, test=(test.rgb, test.lab))
        direct, spectral = fit(training.lab), fit(training.spectra, to_lab=to_lab)
        lab, spectra = direct(validation.rgb), spectral(validation.rgb)
        terms = len(direct.weights), len(spectral.weights)
    return (
        figures(delta_e(lab, validation.lab), 2, terms[0])
        + figures(delta_e(to_lab(spectra), validation.lab), 2, terms[1])
        + figures(rmse(spectra, validation.spectra), 3, terms[1])
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("spectra", type=Path)
    parser.add_argument("cameras", type=Path, nargs="+")
    parser.add_argument("--method", choices=(*REGULARISATIONS, "kernel"), default="tikhonov")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    reference = read_table(args.spectra)
    for number, camera in enumerate(args.cameras, 1):
        patches = pair_table(read_table(camera), reference)
        if patches.spectra is None or len(patches.ids) < 424:
            raise Refusal("The protocol needs spectra of 400 chips or more and a ColorChecker; give those.")
        training, test, validation = divide(patches, args.seed)
        print(f"Table {number}: error values for {camera.name} ({args.method})")
        print("Training set".ljust(16) + "".join(title.rjust(32) for title in TITLES))
        print(" " * 16 + "".join(title.rjust(8) for title in ("Avg.", "Std.", "Max.", "terms") * 3))
        for name, each in training.items():
            print(name.ljust(16) + row(each, test, validation, args.method))
        print()
    print("The paper's camera data is not available: cameras computed from sensitivities are simulated.")


if __name__ == "__main__":
    try:
        main()
    except Refusal as refusal:
        sys.exit(str(refusal))
