"""The difference in colour between two lots of ink at matched darkness, and what one pen could explain."""

from dataclasses import dataclass

import numpy as np

from inksplit.basics import Array
from inksplit.methods.comparison.entries import Ink, joined
from inksplit.methods.comparison.shades import COLOUR_AXES, LUMA, RIDGE

STRETCH = 6.0  # side of the squares that cut writing into stretches, in stroke widths
FEWEST_STRETCHES, MOST_STRETCHES = 4, 150

# The parts of the one-pen limit; docs/compare.md explains each.
PRESSURE = 1.6  # times the Beer-Lambert prediction
SAMPLING, FEW, WITHIN = 2.6, 8, 0.35
FLOOR, HUE, STRENGTH = 0.0045, 0.004, 0.08
HIDDEN_THINNING, THINNING_ERROR = 0.9, 0.3
UNSHARED_ALONG, UNSHARED_ACROSS, UNSHARED_FLOOR = 0.7, 0.06, 0.032
PAPER, PAPER_FLOOR, BLOWN = 1.4, 0.02, 0.03


@dataclass(frozen=True)
class Contrast:
    """One pen is taken to give differences within the ellipse `limit`, slid anywhere along `pressure`."""

    a: Array  # (N, 2) colour of each stretch, from the colour midway between the entries
    b: Array
    difference: Array  # A less B
    within: Array  # 2 x 2 covariance of the stretches within an entry
    pressure: Array  # the greatest difference that the entries' unequal weight could make
    limit: Array  # 2 x 2
    accuracy: float  # on held-out stretches
    shared_cores: float  # overlap of the two histograms of core darkness

    @property
    def ratio(self) -> float:
        """Above 1 where the difference lies beyond the one-pen limit."""
        toward = np.linalg.solve(self.limit, self.pressure)
        explained = np.clip(toward @ self.difference / (toward @ self.pressure + 1e-12), 0, 1)
        return mahalanobis(self.difference - explained * self.pressure, self.limit)

    @property
    def separation(self) -> float:
        """The difference in standard deviations of the stretches within an entry."""
        return mahalanobis(self.difference, self.within)


def mahalanobis(vector: Array, covariance: Array) -> float:
    return float(np.sqrt(vector @ np.linalg.solve(covariance, vector)))


def matching(a: Array, b: Array, bins: int = 12) -> tuple[Array, Array]:
    """Weights on 0-1 that give two lots of darknesses one histogram. Their mean is the overlap."""
    cells = [(values * bins).astype(int).clip(0, bins - 1) for values in (a, b)]
    shares = [np.bincount(cell, minlength=bins) / len(cell) for cell in cells]
    common = np.minimum(*shares)
    return common[cells[0]] / shares[0][cells[0]], common[cells[1]] / shares[1][cells[1]]


def regress(design: Array, values: Array, weight: Array, ridge: Array) -> Array:
    """Weighted least squares; the weights sum to 1."""
    weighted = design.T * weight.astype(np.float64)
    return np.linalg.solve(weighted @ design + np.diag(ridge), weighted @ values)


def without_strays(ink: Ink) -> Ink:
    """Leave out pixels far from the entry's own colour, such as a printed line under the brush."""
    design = ink.terms[:, :4].astype(np.float64)
    rest = ink.colour - np.median(ink.colour, 0)
    for bound in (2.5, 2.5, 3.5, 3.5):  # standard deviations; strict while the fit is still rough
        spread = np.maximum(1.4826 * np.median(np.abs(rest), 0), 0.004)
        kept = ((rest / spread) ** 2).sum(1) < bound**2
        rest = ink.colour - design @ regress(design, ink.colour, kept / kept.sum(), RIDGE[:4])
    return ink.only(kept)


def stretch_numbers(ink: Ink, side: float) -> Array:
    cell = (ink.points - ink.points.min(0)) // round(side)
    numbers = np.unique(cell[:, 0] << 32 | cell[:, 1], return_inverse=True)[1]
    return numbers if numbers.max() < MOST_STRETCHES else stretch_numbers(ink, 2 * side)


def stretches(ink: Ink, values: Array, weights: Array, width: float) -> tuple[Array, Array, Array]:
    """Mean value, centre and weight of each stretch, leaving out scraps."""
    number = stretch_numbers(ink, STRETCH * width)
    total = np.bincount(number, weights)
    kept = total > 0.25 * np.average(total, weights=total)
    sums = np.stack([np.bincount(number, weights * column) for column in np.c_[values, ink.points].T], 1)
    means = sums[kept] / total[kept, None]
    return means[:, :-2], means[:, -2:], total[kept] / total[kept].sum()


def scatter(colours: Array, weights: Array) -> Array:
    offsets = colours - weights @ colours
    return (offsets.T * weights) @ offsets / max(1 - weights @ weights, 0.1)


def held_out_accuracy(colours: Array, centres: Array, weights: Array, in_a: Array, width: float) -> float:
    """Linear discriminant analysis of each stretch, fitted without it and the stretches that touch it."""
    right = np.zeros(len(colours))
    for number, centre in enumerate(centres):
        others = weights * (np.abs(centres - centre).max(1) > STRETCH * width)
        lots = others * in_a, others * ~in_a
        if all(lot.any() for lot in lots):
            mean_a, mean_b = (lot @ colours / lot.sum() for lot in lots)
            rest = colours - np.where(in_a[:, None], mean_a, mean_b)
            within = (rest.T * others) @ rest / others.sum() + (FLOOR / 3) ** 2 * np.eye(2)
            side = (colours[number] - (mean_a + mean_b) / 2) @ np.linalg.solve(within, mean_a - mean_b)
            right[number] = (side > 0) == in_a[number]
        else:
            right[number] = 0.5
    return float(weights @ right / weights.sum())


def paper_change(a: Ink, b: Ink) -> Array:
    """The log ratio of the paper beneath the two, in each channel."""
    return np.log(a.paper).mean(0, dtype=np.float64) - np.log(b.paper).mean(0, dtype=np.float64)


def share_of_paper(darkness: float, colour: Array) -> Array:
    return np.linalg.solve(np.vstack([LUMA, COLOUR_AXES]), np.r_[1 - darkness, colour]).clip(0.02, 0.99)


def thinning(share: Array, power: float) -> Array:
    """How colour per unit darkness changes when a layer that passes `share` of the light is thinned.

    By the Beer-Lambert law the thinner layer passes share ** power. That is more colourful than a heavy
    stroke's edge, a mixture with paper, of the same darkness: matching darkness does not remove pressure.
    """
    thinned = share**power
    return COLOUR_AXES @ (thinned / (1 - thinned @ LUMA) - share / (1 - share @ LUMA))


def one_pen_limit(a: Ink, b: Ink, darkness: float, colour: Array, shared_cores: float) -> tuple[Array, Array]:
    """Pressure's reach, and the part of the ellipse that more writing would not shrink."""
    cores = [ink.only(ink.darkness >= np.quantile(ink.darkness, 0.75)) for ink in (a, b)]
    shares = [share_of_paper(core.darkness.mean(), core.colour.mean(0)) for core in cores]
    heavy, light = sorted(shares, key=lambda share: share @ LUMA)
    power = float(np.log(light @ LUMA) / np.log(heavy @ LUMA))
    # Predicted from both ends, since JPEG and clipping spoil the colour of the darkest cores.
    shift = darkness * (thinning(heavy, power) - thinning(light, 1 / power)) / 2
    change, unshared = paper_change(a, b), (1 - shared_cores) ** 3
    axes = np.array(
        [
            np.hypot(STRENGTH, UNSHARED_ALONG * unshared) * colour,
            THINNING_ERROR * shift,
            darkness * thinning(heavy, HIDDEN_THINNING),
            # Dividing by the paper is right for a clear ink. This is its error for an opaque one.
            PAPER * COLOUR_AXES @ (share_of_paper(darkness, colour) * change),
        ]
    )
    hue = np.hypot(HUE, UNSHARED_ACROSS * unshared) * np.linalg.norm(colour)
    radii = np.array([FLOOR, hue, UNSHARED_FLOOR * unshared, PAPER_FLOOR * change @ LUMA])
    return PRESSURE * (shift if light is shares[0] else -shift), axes.T @ axes + (radii @ radii) * np.eye(2)


def contrast(a: Ink, b: Ink, width: float, blown: float = 0.0) -> Contrast | None:
    """None where too few stretches have a darkness in common.

    `blown` is the share of the paper that is clipped to white, where it may hide a tint.
    """
    weights = matching(a.darkness, b.darkness)
    if not weights[0].any():
        return None
    both, in_a = joined([a, b]), np.arange(len(a) + len(b)) < len(a)
    weight = np.concatenate([w / w.sum() / 2 for w in weights])
    fit = regress(np.c_[both.terms, in_a - 0.5], both.colour, weight, np.r_[RIDGE, RIDGE[0]])
    rest = both.colour - both.terms @ fit[:-1]
    colours, centres, sizes = zip(
        stretches(a, rest[in_a], weights[0], width), stretches(b, rest[~in_a], weights[1], width)
    )
    counts = [len(size) for size in sizes]
    if min(counts) < FEWEST_STRETCHES:
        return None
    scatters = [scatter(*entry) for entry in zip(colours, sizes)]
    within = np.average(scatters, axis=0, weights=counts) + 1e-8 * np.eye(2)
    # A short entry may look steadier than it is, so its scatter is averaged with the common one.
    error = sum((own + within) / 2 * (size @ size) for own, size in zip(scatters, sizes))
    shared_cores = float(matching(a.core, b.core, 24)[0].mean())
    pressure, limit = one_pen_limit(a, b, weight @ both.darkness, weight @ both.colour, shared_cores)
    limit += SAMPLING**2 * (1 + FEW / sum(counts)) * error + WITHIN**2 * within
    return Contrast(
        a=colours[0],
        b=colours[1],
        difference=sizes[0] @ colours[0] - sizes[1] @ colours[1],
        within=within,
        pressure=pressure,
        limit=limit + (BLOWN * blown) ** 2 * np.eye(2),
        accuracy=held_out_accuracy(
            np.vstack(colours), np.vstack(centres), np.hstack(sizes), np.repeat([True, False], counts), width
        ),
        shared_cores=shared_cores,
    )
