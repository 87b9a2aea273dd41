"""The optional steps that look at a pixel's neighbours: fringes, then colour noise, then uneven paper."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from inksplit.basics import Array, Pixels, Progress, Refusal, unwatched
from inksplit.methods.cleaning.fringes import REACH, measure_shifts, shift_back
from inksplit.methods.paper import map_paper

WINDOWS = (8, 10_000)  # the least and greatest `even_paper`
RADII = (0.3, 20.0)  # the least and greatest `denoise`
REVISION = 2
MOST_CELLS = 500_000  # of the paper's map
FLAT = 0.01  # changes of brightness below this are noise, which colour need not follow


@dataclass(frozen=True)
class Cleaning:
    even_paper: int = 0  # the size of the paper estimate's window, in pixels
    denoise: float = 0.0  # the radius over which colour is smoothed, in pixels
    fringes: bool = False

    def __post_init__(self) -> None:
        for value, (least, most), name in (
            (self.even_paper, WINDOWS, "window for evening the paper"),
            (self.denoise, RADII, "colour-noise radius"),
        ):
            if value != 0 and not least <= value <= most:
                raise Refusal(
                    f"The {name} cannot be {value}; give {least:g} to {most:g} pixels, or 0 for none."
                )


@dataclass(frozen=True)
class Step:
    """One fitted step, which works on whole rows of an Image."""

    record: str  # what it does, in words
    apply: Callable[[Array, int], Array] = lambda strip, _top: strip  # given the strip and its first row
    reach: int = 0  # rows that it needs above and below


def _fringe_step(pixels: Array, channel: int, name: str) -> Step:
    shifts = measure_shifts(pixels, channel)
    if len(shifts) < 3:
        return Step(f"Colour fringes: there were too few edges, so {name} was not moved.")
    shift = np.median(shifts, axis=0).round(2) + 0.0
    spread = np.median(np.linalg.norm(shifts - shift, axis=1))
    found = (
        f"Colour fringes: {name} lay {shift[0]:+.2f} px right of green and {shift[1]:+.2f} px below it "
        f"(the median of {len(shifts)} areas, half of them within {spread:.2f} px of that)"
    )
    if np.linalg.norm(shift) < max(0.05, 4 * spread / np.sqrt(len(shifts))):
        return Step(f"{found}. That is too little to be sure of, so it was not moved.")

    def apply(strip: Array, _top: int) -> Array:
        strip[..., channel] = shift_back(strip[..., channel], shift)
        return strip

    return Step(f"{found}. It was moved back by Lanczos interpolation.", apply, REACH)


def _noise_step(radius: float) -> Step:
    """A guided filter (He, Sun and Tang, 2010): a plain blur would bleed a stroke's colour into the paper."""
    reach = int(np.ceil(3 * radius))

    def local(values: Array) -> Array:
        return cv2.GaussianBlur(values, (2 * reach + 1, 2 * reach + 1), radius)

    def apply(strip: Array, _top: int) -> Array:
        red, green, blue = cv2.split(strip)
        brightness = (red + green + blue) / 3
        mean = local(brightness)
        variance = local(brightness * brightness) - mean * mean + FLAT**2
        tints = []
        for tint in (red - brightness, blue - brightness):
            usual = local(tint)
            slope = (local(tint * brightness) - usual * mean) / variance
            tints.append(usual + slope * (brightness - mean))
        return cv2.merge([brightness + tints[0], brightness - tints[0] - tints[1], brightness + tints[1]])

    record = (
        "Colour noise: each pixel kept its brightness, the mean of R, G and B. Its colour was read from a "
        f"straight line of colour against brightness, fitted to its neighbours (Gaussian, {radius:g} px)."
    )
    return Step(record, apply, reach)


def _cell_means(pixels: Array, cell: int, progress: Progress) -> Array:
    rows = []
    for top in range(0, len(pixels), cell):
        progress(top / len(pixels))
        band = pixels[top : top + cell].mean(0, dtype=np.float32)[None]
        band = np.pad(band, ((0, 0), (0, -band.shape[1] % cell), (0, 0)), "edge")
        rows.append(cv2.resize(band, (band.shape[1] // cell, 1), interpolation=cv2.INTER_AREA))
    return np.vstack(rows) / np.float32(np.iinfo(pixels.dtype).max)


def _paper_step(pixels: Array, window: int, progress: Progress) -> Step:
    height, width = pixels.shape[:2]
    cell = max(2, window // 16, int(np.ceil(np.sqrt(height * width / MOST_CELLS))))
    paper = map_paper(_cell_means(pixels, cell, progress), cell, window=window)
    # Leave room for the paper's grain, so that lightening a shadow does not clip it.
    rows = range(0, height, height // 64 + 1)
    grain = np.vstack(
        [(pixels[row] / paper.over((0, row, width, row + 1))[0])[:: width // 2000 + 1] for row in rows]
    )
    grain /= np.iinfo(pixels.dtype).max
    median, upper = np.quantile(grain[grain.min(1) >= min(0.8, grain.min(1).max())], [0.5, 0.9], axis=0)
    room = np.maximum(median + 4 * (upper - median), 1)
    target = (paper.usual * min(1, (1 / room / paper.usual).min())).astype(np.float32)
    gains = target / paper.colours

    def apply(strip: Array, top: int) -> Array:
        return strip * (target / paper.over((0, top, width, top + len(strip))))

    record = (
        f"Uneven paper: the paper's colour was estimated in a {window} px window, from the "
        f"{paper.bare.mean():.0%} of the page that showed it bare. Each value was multiplied by between "
        f"{gains.min():.3f} and {gains.max():.3f} to bring the paper to RGB "
        f"({', '.join(f'{255 * v:.1f}' for v in target)}) of 255."
    )
    return Step(record, apply)


def fit_steps(pixels: Pixels, cleaning: Cleaning, progress: Progress = unwatched) -> list[Step]:
    """Measure an RGB page for the steps that `cleaning` asks for, in the order in which they apply."""
    steps = []
    if cleaning.fringes:
        steps += [_fringe_step(pixels, 0, "red"), _fringe_step(pixels, 2, "blue")]
    if cleaning.denoise:
        steps.append(_noise_step(cleaning.denoise))
    if cleaning.even_paper:
        steps.append(_paper_step(pixels, cleaning.even_paper, progress))
    return steps
