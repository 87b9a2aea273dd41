"""Error rates on seeded simulated pages.

python -m validation.benchmarks.comparison [PAGES [FIRST_SEED]]
"""

import sys
from collections import Counter
from functools import partial

import cv2
import numpy as np

from inksplit.basics import Array
from inksplit.methods.comparison.finding import Painted, compare_entries
from validation.simulation.handwriting import write
from validation.simulation.marks import clouds, pen
from validation.simulation.optics import AGED_PAPER, CAMERA, INKS, SCANNER, WHITE_PAPER, render

SHAPE = (300, 640)
WORDS = ("seven hundred", "two thousand", "Paid in full", "14 March 2019", "ninety", "450.00", "and parts")
PENS = ("blue", "similar-blue", "black", "violet", "red", "green")
TROUBLES = ("pressure", "shadow", "watermark", "JPEG")


def page(
    seed: int, troubles: tuple[str, ...], pens: tuple[str, str] | None = None
) -> tuple[Array, Array, Array]:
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


def through_jpeg(rgb: Array, rng: np.random.Generator) -> Array:
    packed = cv2.imencode(".jpg", rgb[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(40, 96))])[1]
    return cv2.imdecode(packed, cv2.IMREAD_COLOR_RGB)


def patchy_page(seed: int) -> tuple[Array, Array, Array]:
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


def painted(rgb: Array, a: Array, b: Array) -> Painted:
    def loosely(ink: Array) -> Array:
        return np.argwhere(cv2.dilate(ink.astype(np.uint8), np.ones((9, 9), np.uint8)))[:, ::-1]

    return Painted(
        read=lambda box: rgb[box[1] : box[3], box[0] : box[2]].astype(np.float32) / 255,
        clipped=lambda points: np.isin(rgb[points[:, 1], points[:, 0]], (0, 255)).any(1),
        size=(rgb.shape[1], rgb.shape[0]),
        paper=np.argwhere(np.ones((12, 400)))[:, ::-1],
        a=loosely(a),
        b=loosely(b),
        control=np.empty((0, 2), int),
    )


def main(pages: int = 200, first_seed: int = 30_000) -> None:
    blues = ("blue", "similar-blue")
    kinds = {f"one pen, {trouble}": partial(page, troubles=(trouble,)) for trouble in TROUBLES} | {
        "one pen, all four": partial(page, troubles=TROUBLES),
        "two pens": partial(page, troubles=(), pens=blues),
        "two pens, all four": partial(page, troubles=TROUBLES, pens=blues),
        "one pen, patchy": patchy_page,
    }
    for number, (name, make) in enumerate(kinds.items()):
        seeds = range(first_seed + number * pages, first_seed + (number + 1) * pages)
        found = [compare_entries(painted(*make(seed)), 300) for seed in seeds]
        largest = max((one.contrast.ratio for one in found if one.contrast), default=0)
        print(
            f"{name}:",
            dict(Counter(one.finding for one in found)),
            f"largest ratio {largest:.2f}",
            flush=True,
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
