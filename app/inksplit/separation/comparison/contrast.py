"""The difference in colour between two lots of ink at matched darkness, and what one pen could explain."""

from dataclasses import dataclass

import numpy as np

from inksplit.basics import Array
from inksplit.separation.comparison.entries import Ink, joined
from inksplit.separation.comparison.shades import COLOUR_AXES, LUMA, terms

STRETCH = 6.0  # side of the squares that cut writing into stretches, in stroke widths
FEWEST_STRETCHES = 4
BINS = 12  # of darkness, and of the darkness around

# What one pen may differ by between two places, as semi-axes of an ellipse in colour; see docs/compare.md.
SAMPLING = 3.0  # standard errors
FLOOR = 0.005
HUE = 0.008  # of the ink's colourfulness
STRENGTH = 0.08  # of the ink's colourfulness, along its own colour
PRESSURE = 0.2
PAPER_TINT = 0.2
PAPER_LIGHT = 0.2


@dataclass(frozen=True)
class Contrast:
    a: Array  # (N, 2) colour of each stretch, from the colour midway between the entries
    b: Array
    difference: Array  # A less B
    allowance: Array  # 2 x 2; one pen's differences d are taken to keep d' allowance^-1 d below 1
    accuracy: float  # on held-out stretches

    @property
    def ratio(self) -> float:
        return float(np.sqrt(self.difference @ np.linalg.solve(self.allowance, self.difference)))


def matching(a: Ink, b: Ink) -> tuple[Array, Array]:
    """Weights on 0-1 that leave both with the same spread of darkness, in a pixel and around it."""
    cells = [
        (ink.darkness * BINS).astype(int).clip(0, BINS - 1) * BINS
        + (ink.around * BINS).astype(int).clip(0, BINS - 1)
        for ink in (a, b)
    ]
    shares = [np.bincount(cell, minlength=BINS**2) / max(len(cell), 1) for cell in cells]
    common = np.minimum(*shares)
    return common[cells[0]] / shares[0][cells[0]], common[cells[1]] / shares[1][cells[1]]


def stretch_numbers(ink: Ink, width: float) -> Array:
    cell = (ink.points - ink.points.min(0)) // round(STRETCH * width)
    return np.unique(cell[:, 0] << 32 | cell[:, 1], return_inverse=True)[1]


def stretches(ink: Ink, values: Array, weights: Array, width: float) -> tuple[Array, Array, Array]:
    """Mean value, centre and weight of each stretch, leaving out scraps."""
    number = stretch_numbers(ink, width)
    total = np.bincount(number, weights)
    kept = total > 0.25 * np.average(total, weights=total)
    sums = np.stack([np.bincount(number, weights * column) for column in np.c_[values, ink.points].T], 1)
    means = sums[kept] / total[kept, None]
    return means[:, :-2], means[:, -2:], total[kept] / total[kept].sum()


def scatter(colours: Array, weights: Array) -> Array:
    offsets = colours - weights @ colours
    return (offsets.T * weights) @ offsets / max(1 - weights @ weights, 0.1)


def held_out_accuracy(
    colours: Array, centres: Array, weights: Array, in_a: Array, metric: Array, gap: float
) -> float:
    """Each stretch goes to the nearer entry, whose mean is taken without it and the stretches touching it."""
    apart = np.abs(centres[:, None] - centres).max(2) > gap
    distances = []
    for entry in (in_a, ~in_a):
        others = apart * (weights * entry)
        total = others.sum(1, keepdims=True)
        offsets = colours - others @ colours / np.maximum(total, 1e-12)
        distances.append(np.where(total[:, 0] > 0, ((offsets @ metric) * offsets).sum(1), np.inf))
    right = np.where(in_a, distances[0] < distances[1], distances[1] < distances[0])
    return float(weights @ right / weights.sum())


def paper_change(a: Ink, b: Ink) -> tuple[float, Array]:
    """The log ratio of the paper beneath the two: in lightness, and on the colour axes."""
    change = np.log(a.paper).mean(0, dtype=np.float64) - np.log(b.paper).mean(0, dtype=np.float64)
    return float(change @ LUMA), COLOUR_AXES @ change


def outer(vector: Array) -> Array:
    return np.outer(vector, vector)


def contrast(a: Ink, b: Ink, width: float) -> Contrast | None:
    """None where too few stretches have a darkness in common."""
    weights = matching(a, b)
    if not weights[0].any():
        return None
    both, in_a = joined([a, b]), np.arange(len(a) + len(b)) < len(a)
    weight = np.concatenate([w / w.sum() / 2 for w in weights])
    design = np.vstack([terms(both.darkness, both.around), in_a - 0.5])
    fit = np.linalg.solve(
        (design * weight) @ design.T + 1e-7 * np.eye(len(design)), (design * weight) @ both.colour
    )
    rest = both.colour - design[:-1].T @ fit[:-1]
    (colours_a, centres_a, weights_a), (colours_b, centres_b, weights_b) = (
        stretches(a, rest[in_a], weights[0], width),
        stretches(b, rest[~in_a], weights[1], width),
    )
    if min(len(weights_a), len(weights_b)) < FEWEST_STRETCHES:
        return None
    scatters = scatter(colours_a, weights_a), scatter(colours_b, weights_b)
    within = np.average(scatters, axis=0, weights=[len(weights_a), len(weights_b)])
    # A short entry may look steadier than it is, so it is given at least half the common scatter.
    error = sum((own + within) / 2 * (w @ w) for own, w in zip(scatters, (weights_a, weights_b)))
    colour = weight @ both.colour
    light, tint = paper_change(a, b)
    unmatched = 1 - weights[0].mean()
    systematic = (
        (FLOOR**2 + HUE**2 * (colour @ colour)) * np.eye(2)
        + outer(colour) * (STRENGTH**2 + (PRESSURE * unmatched) ** 2 + (PAPER_LIGHT * light) ** 2)
        + outer(PAPER_TINT * tint)
    )
    accuracy = held_out_accuracy(
        np.r_[colours_a, colours_b],
        np.r_[centres_a, centres_b],
        np.r_[weights_a, weights_b],
        np.arange(len(weights_a) + len(weights_b)) < len(weights_a),
        np.linalg.inv(within + systematic / 9),
        STRETCH * width,
    )
    difference = weights_a @ colours_a - weights_b @ colours_b
    return Contrast(colours_a, colours_b, difference, SAMPLING**2 * error + systematic, accuracy)
