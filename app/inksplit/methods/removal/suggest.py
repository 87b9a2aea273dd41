"""A first set of marks for the examiner to check: bare paper, and the two main inks where each is alone."""

from dataclasses import replace
from itertools import combinations, permutations

import cv2
import numpy as np

from inksplit.basics import BACKGROUND, DESIRED, UNDESIRED, Array, Image, Plane, Points, Refusal
from inksplit.methods.removal.curves import Grain
from inksplit.methods.removal.finding import MOST_AROUND, grain_of, paper_of
from inksplit.methods.removal.inks import (
    DISTINCT,
    HUE,
    MOST_INKS,
    RAREST,
    Ink,
    Inked,
    commonest_ink,
    furthest_ink,
    off_mixtures,
)
from inksplit.methods.removal.marks import REACH
from inksplit.methods.removal.page import Evened, Held, lengths, stroke_width, whole
from inksplit.methods.samples import FEWEST, draw

MOST_PIXELS = 2_000_000  # a larger view is reduced
FAINTEST = 0.2  # the least density of a stroke
PUREST = 0.35  # the share of each ink that is marked
SQUARES = 16  # of paper


def _around(mask: Array, radius: float) -> Array:
    """The share of each pixel's wide surroundings that lies in the mask."""
    size = (2 * int(radius) + 1,) * 2
    return cv2.blur(cv2.blur(mask.astype(np.float32), size), size)


def _grown(mask: Array, radius: int) -> Array:
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1,) * 2)
    return cv2.dilate(mask.astype(np.uint8), disc) > 0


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


def _pure_marks(own: Plane, other: Plane) -> Plane:
    """The part of an ink that has least of any other around it, with the edges of its strokes."""
    scale = max(own.shape) / 100
    company = _around(other, 3) + _around(other, scale) + 0.2 * _around(other, 4 * scale)
    company /= company + _around(own, scale) + 1e-6
    share = min(max(PUREST, 600 / own.sum()), 1)
    pure = own & (company <= max(np.quantile(company[own], share), 0.003))
    return pure | (_grown(pure, 2) & ~_grown(other, 2))


def _covers(ink: Ink, cores: Points, evened: Evened) -> float:
    """Scribbles, markers and stains are broader than writing. Other covers are rarer and more coloured."""
    colour = lengths(ink.hue - ink.hue.mean())
    return float(np.log(stroke_width(evened, cores)) - 0.1 * np.log(len(cores)) + colour)


def _merit(pair: tuple[Ink, Ink], cores: Inked) -> float:
    """Two inks should account for the strokes, alone or overlapping, and neither should be a mere trace."""
    explained = off_mixtures(cores, [replace(ink, removed=True) for ink in pair]) < 2 * HUE
    first, second = (np.mean(lengths(cores.hues - ink.hue) < HUE) for ink in pair)
    apart = lengths(pair[0].hue - pair[1].hue)
    return float(explained.mean() ** 2 * np.sqrt(first * second) * min(apart, 2 * DISTINCT))


def _two_inks(cores: Inked, reach: float, grain: Grain) -> list[Ink]:
    """The two inks that best account for the strokes, or the only one."""
    cores = cores[draw(np.arange(len(cores)), MOST_AROUND)]
    inks, left = [commonest_ink(cores, None, False, grain)], np.ones(len(cores), bool)
    for _ in range(MOST_INKS):
        left &= ~cores.of(inks[-1]) & (lengths(cores.hues - inks[-1].hue) > 1.5 * HUE)
        if left.sum() < max(2 * FEWEST, RAREST / 4 * len(cores)):
            break
        inks.append(furthest_ink(cores[left], None, inks, cores[:0], reach, grain))
    if len(inks) == 1:  # two like pens can pass for one broad cloud, so look at its two sides
        second = furthest_ink(cores, None, inks, cores[:0], reach, grain)
        first = furthest_ink(cores, None, [second], cores[:0], reach, grain)
        if min(cores.share(cores.cores(a, [b])) for a, b in permutations((first, second))) > 10 * RAREST:
            return [first, second]
    return list(max(combinations(inks, 2), key=lambda pair: _merit(pair, cores), default=inks))


def suggest_marks(rgb: Image) -> Plane:
    """Labels for (h, w, 3) colours on about 0-1. Which ink is the cover is only a guess."""
    height, width = rgb.shape[:2]
    if min(height, width) < 16:
        raise Refusal("The view is too small to suggest marks in; zoom out.")
    if (scale := (MOST_PIXELS / (height * width)) ** 0.5) < 1:
        rgb = cv2.resize(rgb, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    page = Held(cv2.GaussianBlur(rgb.astype(np.float32), (0, 0), 1))  # evens out fringes and JPEG's colour
    evened = Evened(page, paper_of(page, None))
    grain, sheet = grain_of(evened), evened.paper.sheet(page.size)
    ratios = evened.ratios(page.image, evened.white.over(whole(page, 1)))
    depth = lengths(grain.density(ratios)) * (ratios @ np.ones(3, np.float32) < 3)
    floor = max(FAINTEST, 10 * grain.size)
    inked = _without_specks(sheet & (depth > floor))
    strokes = _without_specks(
        inked & (depth > 1.3 * floor) & (depth > 0.6 * cv2.dilate(depth, np.ones((7, 7))))
    )
    cores = Inked.among(np.argwhere(strokes)[:, ::-1], ratios[strokes], grain)
    if len(cores) < 2 * FEWEST:
        raise Refusal("No ink stands out from the paper in this view; move to the writing, or paint by hand.")

    inks, owns = _two_inks(cores, REACH * stroke_width(evened, cores.points), grain), []
    for ink in inks:
        own = np.zeros_like(strokes)
        x, y = cores.points[cores.cores(ink, [each for each in inks if each is not ink])].T
        own[y, x] = True
        if len(x) >= FEWEST:
            owns.append((_covers(ink, np.column_stack([x, y]), evened), own))
    labels = np.zeros(strokes.shape, np.uint8)
    labels[_paper_marks(sheet & ~_grown(inked, 3) & (lengths(ratios - 1) < 4 * grain.size))] = BACKGROUND
    if not owns or np.count_nonzero(labels) < FEWEST:
        raise Refusal("Paper and ink cannot be told apart in this view; bring some bare paper into it.")
    for label, (_, own) in zip((DESIRED, UNDESIRED), sorted(owns, key=lambda pair: pair[0])):
        labels[_pure_marks(own, strokes & ~_grown(own, 1))] = label
    return cv2.resize(labels, (width, height), interpolation=cv2.INTER_NEAREST_EXACT)
