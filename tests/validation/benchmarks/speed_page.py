"""Write the inputs here: a simulated A4 page, its capture, masks and case, a chart and a profile."""

import shutil
import sys
from pathlib import Path

import cv2
import numpy as np

from casework import analysed, case_of, labels_of
from inksplit.case.file import save_case
from inksplit.colour.table import to_integers
from inksplit.engine.records import recorded
from inksplit.engine.sources import Sources
from inksplit.imaging.marks import Stroke
from inksplit.imaging.write import write_labels, write_picture
from inksplit.storage import resource
from validation.simulation.pages import sample

megapixels, bits, count = float(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
tile, rng, scan = sample("address", seed=11), np.random.default_rng(11), Path("page.tif")
down, across = tile.rgb.shape[:2]
width = max(round((megapixels * 1e6 / 2**0.5) ** 0.5), across)
height = round(megapixels * 1e6 / width)


def strips():
    """Each copy of the tile has noise of its own, so the page has as many colours as a real one."""
    for top in range(0, height, down):
        row = np.tile(tile.rgb, (1, -(-width // across), 1))[:, :width]
        for x, y in rng.integers(0, (width, down), (width // 200, 2)):  # specks, so that no two places match
            cv2.circle(row, (int(x), int(y)), 6, (0.4, 0.4, 0.4), -1)
        noisy = row[: height - top] + 0.008 * rng.standard_normal(row[: height - top].shape, np.float32)
        yield to_integers(noisy, np.dtype(f"u{bits // 8}"))


def stroke(number):
    label, diameter, points = tile.strokes[number % len(tile.strokes)]
    corner = rng.integers(0, (width // across, height // down)) * (across, down) + rng.integers(-3, 4, 2)
    places = np.linspace(0, len(points) - 1, 40)
    path = np.column_stack([np.interp(places, range(len(points)), axis) for axis in np.transpose(points)])
    return label, Stroke(tuple(map(tuple, (path + corner).astype(int).tolist())), diameter)


if not scan.exists():
    write_picture(scan, strips(), (width, height), (600, 600), None, "")
    red = cv2.imread(str(scan))[..., 2]
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), 0.5, 1)
    cv2.imwrite("capture.tif", cv2.warpAffine(red, turn, (width, height), borderMode=cv2.BORDER_REPLICATE))
case = analysed(case_of(scan), list(map(stroke, range(count))))
write_labels(labels_of(case.works[0], (width, height)), Path("masks.png"))
save_case(recorded(case, Sources()), Path("case.inksplit"))
shutil.copy("case.inksplit", "spare.inksplit")
shutil.copy(resource("samples/simulated-chart.png"), "chart.png")
shutil.copy(resource("samples/simulated-scanner.json"), "profile.json")
