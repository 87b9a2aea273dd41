"""A first set of marks for the examiner to check: bare paper, and the two main inks where each is alone."""

import cv2
import numpy as np

from inksplit.basics import BACKGROUND, DESIRED, UNDESIRED, Array, Refusal, unwatched
from inksplit.methods.cleaning.paper import map_paper
from inksplit.methods.removal.hues import DISTINCT, main_inks
from inksplit.methods.samples import FEWEST, draw

MOST_PIXELS = 2_000_000  # a larger view is reduced
LIFT = 0.1  # added before taking densities; it keeps the hue of a dark or clipped ink steady
FAINTEST = 0.04  # depth
PUREST = 0.35  # the share of each ink that is marked
SQUARES = 16  # of paper


def _blur(values: Array, radius: float) -> Array:
    return cv2.GaussianBlur(values.astype(np.float32, copy=False), (0, 0), radius)


def _around(mask: Array, radius: float) -> Array:
    """The share of each pixel's wide surroundings that lies in the mask."""
    size = (2 * int(radius) + 1,) * 2
    return cv2.blur(cv2.blur(mask.astype(np.float32), size), size)


def _grown(mask: Array, radius: int) -> Array:
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1,) * 2)
    return cv2.dilate(mask.astype(np.uint8), disc) > 0


def _length(vectors: Array) -> Array:
    return np.sqrt(np.einsum("...i,...i", vectors, vectors))


def _without_specks(mask: Array) -> Array:
    _, parts, stats, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8))
    return mask & (stats[:, cv2.CC_STAT_AREA] >= FEWEST)[parts.astype(np.intp)]


def _paper_marks(bare: Array) -> Array:
    """Squares of bare paper, spread over the view, and as large as will fit."""
    size = max(min(bare.shape) // 12, 2)
    while size >= 2:
        rows, columns = bare.shape[0] // size, bare.shape[1] // size
        squares = bare[: rows * size, : columns * size].reshape(rows, size, columns, size)
        found = np.argwhere(squares.all((1, 3)))
        if len(found) >= SQUARES // 2:
            marks = np.zeros_like(bare)
            for top, left in size * draw(found, max(SQUARES, 4000 // size**2)):
                marks[top : top + size, left : left + size] = True
            return marks
        size = size * 2 // 3
    return bare


def _pure_marks(own: Array, other: Array, depth: Array) -> Array:
    """The part of an ink that has least of any other around it, with the edges of its strokes."""
    # Mottling, show-through and ruling can share an ink's hue, but are much fainter.
    own = own & (depth > 0.5 * np.quantile(depth[own], 0.6))
    scale = max(own.shape) / 100
    company = _around(other, 3) + _around(other, scale) + 0.2 * _around(other, 4 * scale)
    company /= company + _around(own, scale) + 1e-6
    share = min(max(PUREST, 600 / own.sum()), 1)
    pure = own & (company <= max(np.quantile(company[own], share), 0.003))
    return pure | (_grown(pure, 2) & ~_grown(other, 2))


def _covers(ink: Array, hue: Array) -> float:
    """Scribbles and stains are more crowded than writing. Other covers are rarer and more coloured."""
    crowding = max(_around(ink, max(ink.shape) / 40)[ink].mean(), 0.25)
    return float(np.log(crowding) - 0.1 * np.log(ink.mean() + 1e-9) + 0.5 * np.linalg.norm(hue - hue.mean()))


def _hues(density: Array) -> Array:
    return density.astype(np.float64) / np.maximum(_length(density), 1e-9)[:, None]


def _inks(cores: Array, density: Array, depth: Array, noise: float) -> list[Array]:
    """The marks for each main ink, the likely cover last."""
    hue, deep = _hues(density[cores]), depth[cores].astype(np.float64)
    # The rim of a view is where the scanner's lid and the sheet's edge show.
    rim = min(cores.shape) // 25 + 1
    inner = np.zeros_like(cores)
    inner[rim:-rim, rim:-rim] = True
    chosen = draw(np.flatnonzero(inner[cores] | (inner[cores].mean() < 0.5)), 12_000)
    curves = main_inks(hue[chosen], deep[chosen], noise)
    offsets = np.array([curve.offsets(hue, deep) for curve in curves])

    def pixels(among_cores: Array) -> Array:
        mask = np.zeros_like(cores)
        mask[cores] = among_cores
        return mask

    owns = []
    for offset, rival in zip(offsets, offsets[::-1]):
        gap = _length(offset - rival)  # zero where there is one ink
        lean = np.einsum("ij,ij->i", offset, offset - rival) / np.maximum(gap, 1e-9)
        # Only a lean towards the other ink tells of overlap.
        own = (_length(offset) < 0.1 + 3 * noise / deep + np.maximum(-lean, 0) / 2) & (lean <= gap / 4)
        if own.sum() >= 2 * FEWEST:
            owns.append(own & (lean <= max(4 * np.median(np.abs(lean[own])), 0.02)))
    marks = [_pure_marks(pixels(own), pixels(~own), depth) for own in owns]
    if len(marks) < 2:
        return marks
    # JPEG and fringes move colour about within a stroke. A second ink still differs over whole strokes.
    wide = _hues(_blur(density, 3)[cores])
    first, second = (np.median(wide[own & mark[cores]], axis=0) for own, mark in zip(owns, marks))
    if np.linalg.norm(first - second) < DISTINCT:
        return [_pure_marks(cores, np.zeros_like(cores), depth)]
    nearest = _length(offsets).argmin(0)
    swap = _covers(pixels(nearest == 0), first) > _covers(pixels(nearest == 1), second)
    return marks[::-1] if swap else marks


def suggest_marks(rgb: Array) -> Array:
    """Labels for (h, w, 3) colours on about 0-1. Which ink is the cover is only a guess."""
    height, width = rgb.shape[:2]
    if min(height, width) < 16:
        raise Refusal("The view is too small to suggest marks in; zoom out.")
    if (scale := (MOST_PIXELS / (height * width)) ** 0.5) < 1:
        rgb = cv2.resize(rgb, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    rgb = np.maximum(rgb, 0, dtype=np.float32)
    white = max(float(rgb.max()), 1)
    paper = map_paper((rgb * (65535 / white)).astype(np.uint16), max(max(rgb.shape) // 10, 16), unwatched)
    local = paper.rows(0, *rgb.shape[:2]) * white
    density = _blur(np.log((local + LIFT) / (rgb + LIFT)), 0.8)
    depth, dark = _length(density), density @ np.ones(3, np.float32) > 0

    # Ink only darkens, so what is lighter than the paper shows the paper's own scatter.
    pooled = _blur(density, 1.2)  # evens out fringes and JPEG's coarse colour
    light = ~dark if not dark.all() else depth <= np.median(depth)
    floor = max(FAINTEST, 4 * float(np.median(depth[light])))
    tints = draw(pooled[light], 20_000)
    noise = float(np.median(_length(tints - tints.mean(1, keepdims=True))))
    inked = _without_specks(dark & (depth > floor))
    cores = _without_specks(
        inked & (depth > 1.3 * floor) & (depth > 0.6 * cv2.dilate(depth, np.ones((7, 7))))
    )
    if not cores.any():
        raise Refusal("No ink stands out from the paper in this view; move to the writing, or paint by hand.")

    inks = _inks(cores, pooled, depth, noise)
    labels = np.zeros(cores.shape, np.uint8)
    shade = _length(np.log((local + LIFT) / (paper.usual * white + LIFT)))
    bare = (
        ~_grown(inked, 3)
        & (_length(pooled) < floor)
        & (shade < max(floor, np.quantile(shade[::8, ::8], 0.4)))
    )
    labels[_paper_marks(bare)] = BACKGROUND
    if not inks or np.count_nonzero(labels) < FEWEST:
        raise Refusal("Paper and ink cannot be told apart in this view; bring some bare paper into it.")
    for label, marks in zip((DESIRED, UNDESIRED), inks):
        labels[marks] = label
    return cv2.resize(labels, (width, height), interpolation=cv2.INTER_NEAREST_EXACT)
