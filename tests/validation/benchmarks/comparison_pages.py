"""Seeded simulated pages of two lines, with the troubles that can make one pen look like two."""

import cv2
import numpy as np

from inksplit.methods.comparison.entry import read_entry
from inksplit.methods.comparison.strokes import Page
from validation.simulation import captures
from validation.simulation.handwriting import write
from validation.simulation.marks import clouds, pen
from validation.simulation.optics import AGED_PAPER, CAMERA, INKS, SCANNER, WHITE_PAPER, render

SHAPE = (300, 640)
WORDS = ("seven hundred", "two thousand", "Paid in full", "14 March 2019", "ninety", "450.00", "and parts")
PENS = ("blue", "similar-blue", "black", "violet", "red", "green")
TROUBLES = ("pressure", "shadow", "watermark", "JPEG")


def troubled_page(seed, troubles, pens=None):
    """An 8-bit page of two lines, in one pen unless `pens` names two, and where each line's ink lies."""
    rng = np.random.default_rng(seed)
    pens = pens or (PENS[seed % len(PENS)],) * 2
    pressures = (
        [rng.uniform(0.45, 0.75), rng.uniform(1.1, 1.5)]
        if "pressure" in troubles
        else rng.uniform(0.9, 1.1, 2)
    )
    width = rng.uniform(3, 6.5)
    lines = [
        pen(SHAPE, write(rng.choice(WORDS), (30, baseline), 28, rng), rng, width, pressure)
        for baseline, pressure in zip((85, 215), rng.permutation(pressures))
    ]
    layers = [(line, INKS[name]) for line, name in zip(lines, pens)]
    y, x = np.mgrid[: SHAPE[0], : SHAPE[1]]
    lower = 0.5 + 0.5 * np.tanh((y - rng.uniform(120, 190) + rng.uniform(-0.1, 0.1) * x) / rng.uniform(3, 50))
    lighting = 1 - rng.uniform(0.2, 0.65) * lower if "shadow" in troubles else 1.0
    if "watermark" in troubles:
        pattern = np.clip(3 * clouds(SHAPE, rng.uniform(6, 80), rng) + rng.uniform(0, 3), 0, 1) * lower
        tint = INKS[rng.choice(["coffee", "green", "red", "blue", "black"])]
        layers.append((rng.uniform(0.05, 0.3) * pattern, tint / tint.max()))
    device, paper = (SCANNER, CAMERA)[rng.integers(2)], (WHITE_PAPER, AGED_PAPER)[rng.integers(2)]
    rgb = np.rint(255 * render(layers, device, seed, paper, lighting)).astype(np.uint8)
    return through_jpeg(rgb, rng) if "JPEG" in troubles else rgb, lines[0] > 0.2, lines[1] > 0.2


def through_jpeg(rgb, rng):
    packed = cv2.imencode(".jpg", rgb[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(40, 96))])[1]
    return cv2.imdecode(packed, cv2.IMREAD_COLOR_RGB)


def patchy_page(seed):
    """The hardest case known: one ink in two even thicknesses that cover the paper patchily, through JPEG.

    Neither line then shows how the ink's colour follows its thickness.
    """
    rng = np.random.default_rng(seed)
    ink = np.array([(30, 40, 150), (25, 25, 35), (170, 30, 40), (20, 100, 60), (60, 40, 130)][seed % 5])
    paper = np.array([242, 240, 230])
    rgb, inked = paper + rng.normal(0, 2, (*SHAPE, 3)), []
    for baseline, thickness in ((85, rng.uniform(0.5, 1.1)), (215, rng.uniform(1, 1.4))):
        line = pen(
            SHAPE, write(rng.choice(WORDS), (30, baseline), 28, rng), rng, rng.uniform(4, 9), streaks=0
        )
        cover = np.clip(np.minimum(1.5 * line, 1) * (0.85 + 0.15 * clouds(SHAPE, 15, rng)), 0, 1)
        rgb += cv2.GaussianBlur(cover, (0, 0), 0.7)[..., None] * paper * ((ink / paper) ** thickness - 1)
        inked.append(line > 0.2)
    return through_jpeg(np.rint(rgb).clip(0, 255).astype(np.uint8), rng), inked[0], inked[1]


def captured_page(seed, inks=None):
    """A scan with infrared reflectance and luminescence, in one ink unless `inks` gives two.

    The lines differ in pressure, and the captures are vignetted, blurred and up to half a pixel out of line.
    """
    rng = np.random.default_rng(seed)
    visible = INKS[rng.choice(["black", "blue"])]
    own = captures.Ink(visible, rng.choice([760, 820, 860, 900, np.inf]), glow=rng.choice([0, 0.1, 0.7]))
    width = rng.uniform(3, 6.5)
    lines = [
        pen(SHAPE, write(rng.choice(WORDS), (30, baseline), 28, rng), rng, width, rng.uniform(0.55, 1.4))
        for baseline in (85, 215)
    ]
    layers = list(zip(lines, inks or (own, own)))
    bands = [captures.scan(layers, seed)]
    for luminescence in (False, True):
        band = captures.band(layers, 850, seed, luminescence, rng.uniform(0, 0.7), rng.uniform(0.6, 1.6))
        moved = np.c_[np.eye(2), rng.uniform(-0.5, 0.5, 2)]
        bands.append(cv2.warpAffine(band, moved, SHAPE[::-1], borderMode=cv2.BORDER_REPLICATE))
    return np.rint(255 * np.dstack(bands)).astype(np.uint8), lines[0] > 0.2, lines[1] > 0.2


def page_of(pixels, scan_bands=3):
    """An array of whole numbers, or of floats on 0-1, as the methods take a page."""
    full = np.iinfo(pixels.dtype).max if pixels.dtype.kind == "u" else 1

    def read(box, shrink):
        left, top, right, bottom = (side * shrink for side in box)
        part = pixels[top:bottom, left:right].astype(np.float32) / full
        size = (right - left) // shrink, (bottom - top) // shrink
        return np.atleast_3d(cv2.resize(part, size, interpolation=cv2.INTER_AREA)) if shrink > 1 else part

    names = tuple(f"capture {number + 1}" for number in range(pixels.shape[2] - scan_bands))
    return Page(pixels.shape[1::-1], read, scan_bands, names)


def brushed(pixels, *lines):
    """The entries under a loose brush."""
    painted = (cv2.dilate(line.astype(np.uint8), np.ones((9, 9), np.uint8)) for line in lines)
    return [read_entry(page_of(pixels), np.argwhere(mask)[:, ::-1]) for mask in painted]
