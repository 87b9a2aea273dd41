"""Every stroke shown by the entry whose ink it resembles."""

import cv2
import numpy as np

from inksplit.basics import Array
from inksplit.methods.comparison.contrast import Contrast, matching, regress, scatter, stretches
from inksplit.methods.comparison.entries import Ink, joined
from inksplit.methods.comparison.result import Comparison, Palette
from inksplit.methods.comparison.shades import TERMS, Shades, Strokes, lightness_of, measure

COLOUR_A, COLOUR_B, COLOUR_NEITHER = "#0072B2", "#E69F00", "#606060"
LEAST_POOLING, MOST_POOLING = 4.0, 9.0  # radius in stroke widths
STRAY = 6.0  # a pixel this many standard deviations from both inks is kept out of the pool
NEITHER = 6.0  # so far from both, a pooled colour resembles neither
THINNEST = 0.35  # pixels; zoomed out further, a stroke's colour is lost in the paper's
CONTRAST, RELIEF = 0.45, 0.12  # greatest steps from mid grey


def whitening(covariance: Array) -> Array:
    return np.linalg.cholesky(np.linalg.inv(covariance))


def fit_palette(a: Ink, b: Ink, width: float, shrink: int) -> Palette:
    both, side = joined([a, b]), np.r_[np.ones(len(a)), -np.ones(len(b))]
    weight = np.concatenate([(w + 0.2) / (w + 0.2).sum() / 2 for w in matching(a.darkness, b.darkness)])
    design = np.c_[both.terms[:, :TERMS], both.terms[:, :3] * side[:, None]]
    # Where only one ink is seen, the step between them carries on as it was.
    fit = regress(design, both.colour, weight, np.r_[np.full(TERMS + 1, 1e-6), 1e-4, 1e-4])
    rest = both.colour - design @ fit
    pixels = scatter(rest, weight) + 0.004**2 * np.eye(2)
    means, _, weights = stretches(both, rest, weight, width)
    pooled = scatter(means, weights) + pixels / 20 + 0.002**2 * np.eye(2)
    return Palette(shrink, fit[:-3], fit[-3:], whitening(pooled), whitening(pixels))


def pooling_radius(contrast: Contrast | None, width: float) -> float:
    """Pooling blurs the join between two inks, so inks that are far apart get less of it."""
    separation = max(contrast.separation, 1) if contrast else 1
    return width * float(np.clip(25 / separation, LEAST_POOLING, MOST_POOLING))


def reach(strokes: Strokes, pooling_px: float) -> int:
    """The surround that makes tiles seamless, down to an eighth of full size."""
    needs = {
        shrink: strokes.shrunk(shrink).surround + max(round(pooling_px / shrink), 2)
        for shrink in (1, 2, 4, 8)
    }
    return max((need - 1) * shrink + 1 for shrink, need in needs.items())


def votes(shades: Shades, palette: Palette) -> tuple[Array, Array]:
    """Each ink pixel's (along, across, weight); pooled, along / weight is 1 for A and -1 for B."""
    basis = shades.terms.T
    offset = shades.colour.T - palette.middle.T.astype(np.float32) @ basis
    half = palette.half.T.astype(np.float32) @ basis[:3]
    stray, metric = palette.stray.T.astype(np.float32), palette.metric.T.astype(np.float32)
    nearest = np.minimum(*(((stray @ (offset + step)) ** 2).sum(0) for step in (half, -half)))
    kept = nearest < STRAY**2
    offset, half = metric @ offset, metric @ half
    along, across = (offset * half).sum(0), offset[0] * half[1] - offset[1] * half[0]
    return np.stack([along, across, (half * half).sum(0)], 1) * kept[:, None], ~kept


def sides(shades: Shades, palette: Palette, radius: int, shown: Array) -> tuple[Array, Array]:
    """For the pixels `shown`: 1 for A to -1 for B, and whether they resemble either."""
    rows, strays = votes(shades, palette)
    pool = np.zeros((*shades.bare.shape, 3), np.float32)
    pool.reshape(-1, 3)[shades.index] = rows
    for part in (radius // 2, radius - radius // 2):  # two boxes make a tent
        cv2.blur(pool, (2 * part + 1,) * 2, pool)
    along, across, weight = pool.reshape(-1, 3).take(shown, 0).T
    side, across = along / np.maximum(weight, 1e-6), across / np.maximum(weight, 1e-6)
    step = float(np.linalg.norm(palette.half[0] @ palette.metric))
    near = across**2 + np.maximum(np.abs(side) - 1, 0) ** 2 < max(NEITHER / max(step, 1e-6), 1) ** 2
    stray = np.zeros(shades.bare.shape, np.int16)
    stray.reshape(-1)[shades.index] = 2 * strays - 1
    outvoted = cv2.boxFilter(stray, -1, (5, 5), normalize=False).take(shown) > 0
    return np.clip(side, -1, 1), near & ~outvoted & (weight > 1e-6)


def srgb(name: str) -> Array:
    return np.frombuffer(bytes.fromhex(name[1:]), np.uint8).astype(np.float32) / 255


def resemblance(comparison: Comparison, rgb: Array, shrink: int = 1, colours: bool = False) -> Array:
    """Float32 on 0-1: grey with A lighter and B darker than the paper, or sRGB with A blue and B orange.

    Ink that resembles neither, and all ink unless a difference was found, is drawn in relief in the grey
    picture and grey in the coloured one.
    """
    rgb, strokes = np.ascontiguousarray(rgb, np.float32), comparison.strokes.shrunk(shrink)
    shades = measure(rgb, strokes) if comparison.palettes and strokes.width > THINNEST else None
    lightness = shades.lightness if shades else lightness_of(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), strokes)
    paler = strokes.faintest / comparison.strokes.faintest
    fade = np.interp(
        1 - np.arange(256) / 255, [comparison.texture * paler, comparison.depth * paler], [0, 1]
    ).astype(np.float32)
    if colours:
        table = 1 - fade[:, None] * (1 - srgb(COLOUR_NEITHER))
        picture = cv2.LUT(cv2.cvtColor(lightness, cv2.COLOR_GRAY2RGB), table[None])
    else:
        relief = np.diag(np.array([-RELIEF, 0, RELIEF], np.float32))
        picture = cv2.filter2D(cv2.LUT(lightness, fade), -1, relief, delta=0.5)
    if shades is None or not len(shades.index):
        return picture
    palette = min(comparison.palettes, key=lambda palette: abs(np.log(palette.shrink / shrink)))
    shown = np.flatnonzero(shades.bare == 0)
    side, known = sides(shades, palette, round(comparison.pooling_px / shrink), shown)
    shown, side = shown[known], side[known]
    amount = fade.take(lightness.take(shown))
    if colours:
        inks = np.stack([srgb(COLOUR_B), srgb(COLOUR_NEITHER), srgb(COLOUR_A)])
        ramp = 1 - cv2.resize(inks[None], (3 * 85, 1), interpolation=cv2.INTER_LINEAR)[0]
        picture.reshape(-1, 3)[shown] = 1 - amount[:, None] * ramp.take((127.5 + 127 * side).astype(int), 0)
    else:
        picture.reshape(-1)[shown] = 0.5 + CONTRAST * amount * np.clip(1.5 * side, -1, 1)
    return picture
