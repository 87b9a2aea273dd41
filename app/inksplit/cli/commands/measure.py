import argparse
import csv
import sys
from pathlib import Path

from inksplit.calibration.checks import listed
from inksplit.cli.terminal import warn
from inksplit.colour.colorimetry import WAVELENGTHS
from inksplit.profiles.build import measure
from inksplit.profiles.cautions import profile_warnings
from inksplit.profiles.profile import load_profile

PURPOSE = "print the CIELAB and estimated reflectance of device colours"


def add(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--profile", metavar="P", type=Path, required=True, help="an InkSplit or ICC profile")
    add("--patches", metavar="RGB.csv", type=Path, required=True, help="id,R,G,B on 0-255")
    add("--illuminant", default="D50", help="such as A, D65, F2 or LED-B3 (default: D50)")


def run(args: argparse.Namespace) -> None:
    profile = load_profile(args.profile)
    found = measure(profile, args.patches, args.illuminant)
    warn(profile_warnings(profile))
    if found.outside.any():
        print(
            f"Outside the chart's gamut, so less sure: {listed(found.ids, found.outside)}.", file=sys.stderr
        )
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(["id", "L", "a", "b", *([] if found.spectra is None else WAVELENGTHS)])
    for row, label in enumerate(found.ids):
        text = f"'{label}" if label.startswith(("=", "+", "-", "@")) else label  # not a spreadsheet formula
        spectrum = [] if found.spectra is None else [f"{value:.5f}" for value in found.spectra[row]]
        writer.writerow([text, *(f"{value:z.3f}" for value in found.lab[row]), *spectrum])
