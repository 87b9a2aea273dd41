"""Write the benchmark's inputs here: a simulated A4 page, its masks and case, a chart and a profile."""

import shutil
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from inksplit.case.case import Analysis, Case, Pass
from inksplit.case.evidence import pages_of
from inksplit.case.file import save_case, sealed
from inksplit.colour.table import to_integers
from inksplit.imaging.marks import Stroke, rasterise
from inksplit.imaging.write import write_labels, write_picture
from inksplit.storage import resource, sha256
from validation.simulation.pages import sample

megapixels, bits, count = float(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
tile, rng, scan = sample("address", seed=11), np.random.default_rng(11), Path("page.tif")
down, across = tile.rgb.shape[:2]
width = max(round((megapixels * 1e6 / 2**0.5) ** 0.5), across)
height = round(megapixels * 1e6 / width)


def strips():
    """Each copy of the tile has noise of its own, so the page has as many colours as a real one."""
    row = np.tile(tile.rgb, (1, -(-width // across), 1))[:, :width]
    for top in range(0, height, down):
        noisy = row[: height - top] + 0.008 * rng.standard_normal(row[: height - top].shape, np.float32)
        yield to_integers(noisy, np.dtype(f"u{bits // 8}"))


def stroke(number):
    label, diameter, points = tile.strokes[number % len(tile.strokes)]
    corner = rng.integers(0, (width // across, height // down)) * (across, down) + rng.integers(-3, 4, 2)
    places = np.linspace(0, len(points) - 1, 40)
    path = np.column_stack([np.interp(places, range(len(points)), axis) for axis in np.transpose(points)])
    return Stroke(label, tuple(map(tuple, (path + corner).astype(int).tolist())), diameter)


if not scan.exists():
    write_picture(scan, strips(), (width, height), (600, 600), None, "")
strokes = tuple(map(stroke, range(count)))
write_labels(rasterise(strokes, (width, height)).within((0, 0, width, height)), Path("masks.png"))
page = replace(pages_of(scan, sha256(scan), 1)[0], analyses=(Analysis(passes=(Pass(strokes),)),))
save_case(sealed(Case((page,))), Path("case.inksplit"))
shutil.copy(resource("samples/simulated-chart.png"), "chart.png")
shutil.copy(resource("samples/simulated-scanner.json"), "profile.json")
