"""Tell inks apart among pixels, by hue, the direction of their optical density, and not by darkness.

Where two inks overlap their densities add, so the overlap's hue lies between theirs.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from inksplit.basics import Array, Colours, Points, Values, Vector
from inksplit.methods.removal.curves import WIDTH, Curve, Grain, radius, squares
from inksplit.methods.removal.page import beside, lengths
from inksplit.methods.removal.tracing import trace
from inksplit.methods.samples import FEWEST, draw

HUE = 0.04  # radians: how far one ink's hue usually strays
DISTINCT = 3 * HUE  # a further ink's hue is this far from those found, and from their mixtures
RAREST = 0.02  # the least share of the ink under a brush, or on the page, that counts as an ink
PALEST = 0.08  # of the palest known ink's density; paler marks are JPEG's ripples or the paper's own
CORE = 0.5  # the strength above which a pixel is in a stroke, and not on its edge
MOST_INKS = 4  # further ones under a brush, or unpainted
MAIN_LEVELS, MINOR_LEVELS = 12, 6


@dataclass(frozen=True, eq=False)
class Ink:
    curve: Curve
    hue: Vector
    brush: int | None  # the brush that it was found under, if any
    removed: bool
    share: float  # of the ink under that brush, or on the page
    main: bool = False  # whether it is what the brush was chiefly painted for


def pens(inks: list[Ink]) -> list[Ink]:
    """Without the further curves of a cover whose colour varies, which are given that cover's very hue."""
    return [ink for number, ink in enumerate(inks) if all(ink.hue is not each.hue for each in inks[:number])]


@dataclass(frozen=True, eq=False)
class Inked:
    """The pixels, among some that were read, which differ from the paper."""

    points: Points
    ratios: Colours
    hues: Colours
    amounts: Values  # the length of each density
    area: int  # how many were read
    _distances: dict[Curve, Values] = field(default_factory=dict)

    @staticmethod
    def among(points: Points, ratios: Colours, grain: Grain) -> "Inked":
        inked = squares(ratios - 1, grain.scatter) > (radius(ratios.shape[1]) + 1) ** 2
        density = grain.density(ratios[inked])
        amounts = np.maximum(lengths(density), 1e-9)
        return Inked(points[inked], ratios[inked], density / amounts[:, None], amounts, len(ratios))

    def __getitem__(self, chosen: Values | slice) -> "Inked":
        parts = self.points, self.ratios, self.hues, self.amounts
        points, ratios, hues, amounts = (each[chosen] for each in parts)
        return Inked(points, ratios, hues, amounts, self.area)

    def __len__(self) -> int:
        return len(self.points)

    def of(self, ink: Ink, more: float = 0.0) -> Values:
        """Which lie in the ink's cloud of colours, or up to `more` standard deviations outside it."""
        if ink.curve not in self._distances:
            self._distances[ink.curve] = ink.curve.place(self.ratios)[1]
        return self._distances[ink.curve] < radius(len(ink.hue) - 1) + more

    def cores(self, ink: Ink, rivals: list[Ink] | None = None) -> Values:
        """Which hold a fair amount of this ink alone, and could not be one of its rivals."""
        cores = self.of(ink) & (ink.curve.strength(self.ratios) > CORE)
        for rival in rivals or ():
            cores &= ~self.of(rival)
        return cores

    def share(self, chosen: Values) -> float:
        """Of their ink, not of their area."""
        return float(self.amounts @ chosen / max(self.amounts.sum(), 1e-9))


def _near(centres: Colours, hues: Colours, width: float) -> Array:
    """(centres, hues) Gaussian weights."""
    return np.exp(np.maximum((centres @ hues.T - 1) / width**2, -30))


def commonest(
    pixels: Inked, weights: Values, width: float = HUE, others: Sequence[Inked] = ()
) -> tuple[Vector, Values]:
    """The hue about which most weight gathers, found by mean shift, and which pixels have it.

    A hue counts for less where it is as common under the `others`, onto whose ink a brush may stray.
    """
    some = draw(np.flatnonzero(weights > 0), 1500)
    hues, weight = pixels.hues[some].astype(np.float64), weights[some]
    total = np.cumsum(weight)
    tried = hues[np.minimum(np.searchsorted(total, np.linspace(0, total[-1], 30)), len(hues) - 1)]
    for _ in range(3):
        near = _near(tried, hues, width) * weight
        tried = near @ hues
        tried /= np.maximum(lengths(tried), 1e-30)[:, None]
    own = near.sum(1) / total[-1]
    theirs = sum(_near(tried, draw(each.hues, 1000), width).mean(1) for each in others)
    hue = tried[np.argmax(own**2 / (own + theirs))]
    angles = np.where(weights > 0, lengths(pixels.hues - hue), np.inf)
    return hue, angles <= max(width, np.sort(angles)[min(FEWEST, len(some)) - 1])


def _seed(pixels: Inked, chosen: Values) -> Colours:
    """The paler of a stroke's pixels are its edges, and are followed from its core."""
    amounts = pixels.amounts[chosen]
    return pixels.ratios[chosen][amounts >= 0.5 * (amounts @ amounts) / amounts.sum()]


def commonest_ink(
    pixels: Inked, brush: int | None, removed: bool, grain: Grain, others: Sequence[Inked] = ()
) -> Ink:
    hue, chosen = commonest(pixels, pixels.amounts, HUE, others)
    curve = trace(_seed(pixels, chosen), pixels.ratios, pixels.ratios[:0], None, grain, MAIN_LEVELS)
    return Ink(curve, hue, brush, removed, pixels.share(curve.holds(pixels.ratios)), True)


def furthest_ink(
    pixels: Inked, brush: int | None, kept: list[Ink], page: Inked, reach: float, grain: Grain
) -> Ink:
    """The ink whose hue is furthest from the kept ones, though it be pale and a minority: the cover alone."""
    angles = np.array([lengths(pixels.hues - ink.hue) for ink in kept])
    angle = angles.min(0)
    weights = pixels.amounts * angle**3 + 1e-12  # the angle counts most, since overlaps may be commoner
    hue, chosen = commonest(pixels, weights, max(HUE, 0.1 * float(weights @ angle / weights.sum())))
    rival = kept[angles[:, chosen].mean(1).argmin()].curve.stroke
    seed = _seed(pixels, chosen)
    # Only the page near this ink can tell how it goes on: pale ruling elsewhere would pass for its edges.
    like = (lengths(page.hues - hue) < DISTINCT) & (
        page.amounts > CORE * lengths(grain.density(seed.mean(0)))
    )
    near = page.ratios[beside(page.points, page.points[like], reach)]
    curve = trace(seed, pixels.ratios, near, rival, grain, MAIN_LEVELS)
    return Ink(curve, hue, brush, True, pixels.share(curve.holds(pixels.ratios)), True)


def off_mixtures(pixels: Inked, inks: list[Ink]) -> Values:
    """The angle from each hue to the nearest of the inks', or of those that a cover makes with another."""
    shares, ends = np.linspace(0, 1, 9)[:, None], [ink.hue for ink in inks]
    mixed = [shares * cover.hue + (1 - shares) * end for cover in inks if cover.removed for end in ends]
    hues = np.vstack(ends + mixed).astype(np.float32)
    hues /= np.maximum(lengths(hues), 1e-9)[:, None]
    return np.sqrt(np.maximum(2 - 2 * (hues @ pixels.hues.T).max(0), 0))


def covered(pixels: Inked, inks: list[Ink]) -> Points:
    """Where a cover lies alone."""
    kept = [ink for ink in inks if not ink.removed]
    cores = [pixels.cores(ink, kept) for ink in inks if ink.removed]
    return pixels.points[np.any(cores, axis=0)] if cores else pixels.points[:0]


def strange(pixels: Inked, inks: list[Ink], removed: bool, reach: float, grain: Grain) -> Values:
    """Which pixels none of the inks accounts for. A mixture counts only within `reach` of a cover."""
    blur = 2 * WIDTH * grain.size / pixels.amounts  # what the paper's grain does to a hue
    held = [pixels.of(ink, 0.3) for ink in inks]
    mixed = np.any([off_mixtures(pixels, inks) < DISTINCT + blur, *held], axis=0)
    mixed &= beside(pixels.points, covered(pixels, inks), reach)
    return ~np.any([mixed, *(each for each, ink in zip(held, inks) if removed or not ink.removed)], axis=0)


def further_inks(
    pixels: Inked, brush: int | None, removed: bool, inks: list[Ink], reach: float, grain: Grain
) -> list[Ink]:
    """The inks among these pixels that are not yet known, the commonest first."""
    found: list[Ink] = []
    left = pixels.amounts > PALEST * min(lengths(grain.density(ink.curve.stroke)) for ink in inks)
    # Pale ruling must be found to be kept, but is not to be removed for lying under a brush.
    weights = pixels.amounts if removed else np.sqrt(pixels.amounts)
    weights = weights / max(weights.sum(), 1e-9)
    while len(found) < MOST_INKS and len(pixels):
        left &= strange(pixels, inks + found, removed, reach, grain)
        if left.sum() < FEWEST or weights @ left < RAREST:
            break
        hue, chosen = commonest(pixels, weights * left)
        ratios = pixels.ratios[left]
        curve = trace(_seed(pixels, chosen), ratios, ratios[:0], None, grain, MINOR_LEVELS)
        if (share := float(weights[left] @ curve.holds(ratios))) < RAREST:
            break
        found.append(Ink(curve, hue, brush, removed, share))
    return found
