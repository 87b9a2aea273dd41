"""Simulated pages of two lines, each in a named pen, for tests of comparisons, tables and ink maps."""

from functools import cache

import numpy as np
import tifffile

import pages
from validation.simulation.handwriting import write
from validation.simulation.marks import pen, printed
from validation.simulation.optics import INKS, SCANNER, render

SHAPE = (330, 560)
BLUES = ("blue", "similar-blue")
LINES = [((30, y), (480, y)) for y in (140, 260)]  # the middle of each, to paint along
BRUSH = 80


@cache
def written(pens, seed=0, device=SCANNER):
    """8-bit pixels, and where each line's ink lies."""
    rng = np.random.default_rng(seed)
    lines = [pen(SHAPE, write("nine hundred", (30, y + 20), 28, rng), rng) for (_, y), _ in LINES]
    heading = printed(SHAPE, "OFFICIAL RECEIPT", (280, 50), 32), INKS["black"]
    rgb = render([*zip(lines, (INKS[name] for name in pens)), heading], device, seed)
    return np.rint(255 * rgb).astype(np.uint8), [line > 0.6 for line in lines]


def scan_of(path, pens=BLUES, seed=0, model=None, device=SCANNER):
    tags = [(272, "s", 0, model)] if model else []
    tifffile.imwrite(path, written(pens, seed, device)[0], photometric="rgb", extratags=tags)
    return path


def masks_of(path):
    labels = np.zeros(SHAPE, np.uint8)
    labels[:12], labels[85:190], labels[205:310] = 1, 2, 3
    return pages.write_masks(path, labels)
