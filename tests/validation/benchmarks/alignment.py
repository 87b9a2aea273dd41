"""How well captures are aligned, and how often another page is refused.

`python -m validation.benchmarks.alignment`, in tests/, times a large pair.
"""

import time
from itertools import compress, pairwise

import cv2
import numpy as np

from inksplit.engine.rates import Rates
from inksplit.imaging.pyramid import Pyramid
from inksplit.imaging.read import read_scan
from inksplit.methods.alignment.align import Mismatch, align
from inksplit.methods.alignment.geometry import lattice, project, to_scan, within
from inksplit.repeatable import repeatable
from validation.benchmarks.comparison import read_rows
from validation.benchmarks.rates import counted, part_of
from validation.benchmarks.removal_pages import on_unit_scale
from validation.simulation import captures as made
from validation.simulation.handwriting import scribble, write
from validation.simulation.marks import pen, printed, ruled
from validation.simulation.pages import SHAPE

PAGES = 30
TUNED = "The real pages are the comparison's, and they set the limits by which another page is refused."
TEXT = "paid received sum of for the account with thanks on Monday 250 1984 rent due March signed by agent"
INKS = (made.CARBON, made.DYE, made.GLOWING_DYE, made.BLUE, made.PENCIL)


def page(rng):
    """One printed form, filled in with two inks and partly struck out with a third."""
    form = printed(SHAPE, "Statement of account", (600, 70), 40, 600) + ruled(SHAPE, [95, 610], 60, 1140)
    lines = [write(" ".join(rng.choice(TEXT.split(), 6)), (70, y), 28, rng) for y in (190, 310, 430, 550)]
    left, top = rng.uniform(80, 500), rng.choice([135, 255, 375])
    cover = [path for pitch in (15, 21) for path in scribble((left, top, left + 550, top + 70), pitch, rng)]
    entries = (lines[0] + lines[2], lines[1] + lines[3], cover)
    return [(0.6 * form, made.CARBON), *((pen(SHAPE, paths, rng), rng.choice(INKS)) for paths in entries)]


def photograph(layers, rng):
    band = made.band(layers, rng.choice([780, 850, 950]), luminescence=rng.random() < 0.3)
    turn, scale, tilt, curl, flip = rng.uniform((0, 0.5, 0, 0, 0), (360, 1.5, 0.25, 6, 1))
    return made.photograph(band, turn, scale, tilt, curl, flip < 0.3)


def levels(picture):
    return Pyramid(np.rint(picture * 255).astype(np.uint8)).levels


def aligned(scan, picture):
    try:
        return align(scan, levels(picture))
    except Mismatch:
        return None


def real_rows(folder):
    """Each scan of pens is offered as a capture of the one before it on like paper."""
    scans = sorted({(row["paper"], row["scan"]) for row in read_rows(folder)})
    pairs = [(a, b) for (paper, a), (other, b) in pairwise(scans) if paper == other]
    pictures = ([on_unit_scale(read_scan(folder / name).pixels) for name in pair] for pair in pairs)
    accepted = [aligned(levels(scan), picture) is not None for scan, picture in pictures]
    for scan, capture in compress(pairs, accepted):
        print(f"{capture} was taken for {scan}.")
    return [counted("Real", "other pages of like paper accepted", accepted, False)] if pairs else []


def rates(real, share):
    errors, refused, accepted = [], [], []
    for seed in range(1000, 1000 + part_of(PAGES, share)):  # these did not tune the method
        rng = np.random.default_rng(seed)
        layers = page(rng)
        scan, (picture, truth) = levels(made.scan(layers, seed)), photograph(layers, rng)
        places = lattice(*(np.arange(0.0, side, 4) for side in picture.shape[1::-1]))
        places = places[within(truth(places), SHAPE[::-1])]
        x, y = np.rint(truth(places)).astype(int).T
        places = places[sum(coverage for coverage, _ in layers)[y, x] > 0.3]
        alignment = aligned(scan, picture)
        refused.append(alignment is None)
        if alignment is not None:
            errors.append(np.percentile(np.hypot(*(to_scan(alignment, places) - truth(places)).T), 90))
        accepted.append(aligned(scan, photograph(page(rng), rng)[0]) is not None)
    rows = (
        *(real_rows(real.path) if real else ()),
        counted("Simulated", "captures of the page refused", refused, True),
        counted("Simulated", "other copies of the form accepted", accepted, True),
    )
    source = (
        "The simulated captures did not tune the method. They are at any turn, half to 1.5 times the size, "
        "tilted, and curled by up to 6 px; some are flipped or luminescent. Nine tenths of the ink lay "
        f"within {np.median(errors):.2f} px of its place on the median page, "
        f"and {max(errors):.2f} px on the worst."
    )
    return {"alignment": Rates({}, TUNED if real and real.about.tuned else "", source, rows)}


def speed():
    pages = [page(np.random.default_rng(seed)) for seed in range(12)]
    scan, band = (
        cv2.resize(np.vstack([np.hstack(parts[i : i + 2]) for i in range(0, 12, 2)]), (4680, 7488))
        for parts in ([made.scan(one) for one in pages], [made.band(one, 850) for one in pages])
    )
    homography = np.array([[0.03, 0.95, 50], [-0.97, 0.02, 4600], [2e-6, 4e-6, 1]])
    scan, capture = levels(scan), levels(cv2.warpPerspective(band, homography, (7488, 4680))[..., None])
    start = time.process_time()
    alignment = align(scan, capture)
    seconds, places = time.process_time() - start, lattice(np.arange(500, 7000, 99), np.arange(500, 4200, 99))
    worst = np.hypot(*(to_scan(alignment, places) - project(np.linalg.inv(homography), places)).T).max()
    print(f"a 35 MP pair: {seconds:.1f} s of processor time; error at worst {worst:.2f} px")


if __name__ == "__main__":
    with repeatable():
        speed()
