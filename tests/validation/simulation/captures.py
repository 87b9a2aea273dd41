"""Pages seen in more than colour: infrared and luminescence pictures, and a camera that is held askew."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from inksplit.basics import BACKGROUND, DESIRED, UNDESIRED, Array
from validation.simulation.handwriting import scribble, write
from validation.simulation.marks import clouds, pen, printed, ruled
from validation.simulation.optics import GLARE, INKS, MIXING, SCANNER, WAVELENGTHS, render
from validation.simulation.pages import SHAPE, Stroke

PAPER = 0.8  # of full scale, in a reflectance picture
PAPER_GLOW = 0.1  # in a luminescence picture
EXCITATION = 520  # nm


@dataclass(frozen=True, eq=False)
class Ink:
    """The shapes are plausible, not measured."""

    visible: Array  # absorbance from 400 to 700 nm
    clears_at: float = np.inf  # nm at which half of the absorbance at 700 nm is gone; never, for carbon
    residue: float = 0.02  # the share that never goes
    glow: float = 0.0  # infrared luminescence, where the paper's is PAPER_GLOW

    def absorbance(self, wavelength: float) -> float:
        left = 1 / (1 + np.exp((wavelength - self.clears_at) / 22))
        return np.interp(wavelength, WAVELENGTHS, self.visible) * (self.residue + (1 - self.residue) * left)


CARBON = Ink(INKS["black"])  # the three blacks are one colour to a scanner
DYE = Ink(INKS["black"], 780)
GLOWING_DYE = Ink(INKS["black"], 800, glow=0.7)
BLUE = Ink(INKS["blue"], 760, glow=0.3)
PENCIL = Ink(np.full(len(WAVELENGTHS), 0.5))

Layers = Sequence[tuple[Array, Ink]]  # coverage maps and their inks


def scan(layers: Layers, seed: int = 0) -> Array:
    """(H, W, 3) from a flatbed scanner."""
    return render([(coverage, ink.visible) for coverage, ink in layers], SCANNER, seed)


def band(
    layers: Layers,
    wavelength: float,
    seed: int = 0,
    luminescence: bool = False,
    vignetting: float = 0.35,
    blur: float = 0.9,
    noise: float = 0.006,
) -> Array:
    """(H, W, 1) float32 on 0-1, in the scan's frame. `vignetting` is the light lost in the corners.

    The paper's grain is not the scan's, so that alignment has only the marks to go by. The seed and the
    wavelength alone decide grain and noise, so a page without one layer is that page's exact truth.
    """

    def passed(nm: float) -> Array:
        depth = sum((np.maximum(coverage, 0) * ink.absorbance(nm)) ** MIXING for coverage, ink in layers)
        return np.exp(-(depth ** (1 / MIXING)))

    light = PAPER * (GLARE + (1 - GLARE) * passed(wavelength))
    if luminescence:
        glow = sum(ink.glow * np.tanh(2 * coverage) for coverage, ink in layers)
        light = (PAPER_GLOW * np.sqrt(passed(EXCITATION)) + glow) * passed(wavelength)
    rng = np.random.default_rng([seed, int(wavelength), luminescence])
    y, x = np.meshgrid(*(np.linspace(-1, 1, side) for side in light.shape), indexing="ij", sparse=True)
    light = light * (1 - vignetting * (x**2 + y**2) / 2) * (1 + 0.012 * clouds(light.shape, 2.5, rng))
    grey = (cv2.GaussianBlur(light.astype(np.float32), (0, 0), blur) + 0.004) ** (1 / 2.2)
    return np.clip(grey + noise * rng.standard_normal(grey.shape, np.float32), 0, 1)[..., None]


def photograph(
    picture: Array,
    turn: float = 0,
    scale: float = 1,
    tilt: float = 0,
    curl: float = 0,
    flip: bool = False,
    margin: float = 0.05,
) -> tuple[Array, Callable[[Array], Array]]:
    """The picture on a dark table, and the true way from (N, 2) places on the photograph to the page's.

    `turn` is in degrees, `tilt` the share by which the far edge is shorter, and `curl` the greatest
    displacement in pixels. A negative `margin` shows only the middle of the page.
    """
    height, width = picture.shape[:2]
    cos, sin = np.cos(np.radians(turn)), np.sin(np.radians(turn))
    size = np.abs([[cos, sin], [sin, cos]]) @ (width, height) * scale * (1 + 2 * margin)

    def to_page(places: Array) -> Array:
        x, y = ((places - size / 2) @ np.array([[cos, -sin], [sin, cos]]) / scale).T
        depth = 1 + tilt * (x / width + 0.5 * y / height)
        u, v = (-x if flip else x) / depth / width + 0.5, y / depth / height + 0.5
        lift = curl * np.sin(5 * u + 1) * (0.6 + 0.4 * np.cos(3 * v))
        return np.column_stack([u * width + 0.5 * lift, v * height + lift])

    columns, rows = size.astype(int)
    grid = np.mgrid[:rows, :columns][::-1].reshape(2, -1).T
    where = to_page(grid).reshape(rows, columns, 2).astype(np.float32)
    if scale < 1:
        picture = cv2.GaussianBlur(picture, (0, 0), 0.4 / scale)
    taken = cv2.remap(picture, where, None, cv2.INTER_CUBIC, borderValue=(0.12,) * 3)
    return np.clip(taken, 0, 1).reshape(rows, columns, -1), to_page


def black_over_black(
    writing: Ink = CARBON, cover: Ink = DYE, seed: int = 0
) -> tuple[Layers, tuple[Stroke, ...]]:
    """A form's print, writing and a scribble, in that order, with the three strokes that mark them."""
    rng = np.random.default_rng(seed)
    words = write("Paid in full on 3 May to", (90, 200), 31, rng)
    words += write("Marsh and Sons", (150, 335), 34, rng) + write("account 40718", (150, 465), 34, rng)
    words += write("by bank transfer", (90, 590), 31, rng)
    loops = []
    for pitch in (15, 18, 21, 26):
        loops += scribble((140, 262, 1060, 350), pitch, rng) + scribble((140, 394, 860, 482), pitch, rng)
    form = printed(SHAPE, "P A Y M E N T   N O T E", (600, 80), 40, 600) + ruled(SHAPE, [104], 70, 1130)
    form += printed(SHAPE, "Office copy", (1040, 605), 26)
    layers = [
        (0.6 * form, CARBON),
        (pen(SHAPE, words, rng, pressure=0.85), writing),
        (pen(SHAPE, loops, rng, width=5.5), cover),
    ]
    strokes = (
        (BACKGROUND, 44, ((920, 440), (1020, 490), (1120, 520))),
        (DESIRED, 44, ((100, 184), (420, 180), (760, 183))),
        (UNDESIRED, 56, ((860, 306), (950, 302), (1040, 305))),
    )
    return layers, strokes
