"""From loosely painted pixels to samples of paper and ink. Colours are (N, 3) floats on about 0-1."""

from dataclasses import dataclass, replace

import numpy as np

from inksplit.basics import Array, Refusal

FEWEST = 12  # pixels; fewer say nothing about a colour's spread
STEP = 1 / 255
CLEAR_OF_PAPER = 3.0  # in units of the paper's own scatter


@dataclass(frozen=True)
class InkTest:
    """Tells the ink under one brush from the paper under it."""

    paper: Array
    axis: Array  # a colour is ink where (colour - paper) . axis > 1

    def passes(self, rgb: Array) -> Array:
        return (rgb - self.paper) @ self.axis > 1


@dataclass(frozen=True)
class Samples:
    background: Array
    desired: Array  # only the pixels that count as ink
    undesired: Array

    @property
    def paper(self) -> Array:
        return self.background.mean(0, dtype=np.float64)

    def swapped(self) -> "Samples":
        return replace(self, desired=self.undesired, undesired=self.desired)


def density(rgb: Array) -> Array:
    """Natural-log optical density. It goes on straight below black, where calibrated colours may lie."""
    return -np.log(np.maximum(rgb, 0) + STEP) - np.minimum(rgb, 0) / STEP


def from_density(values: Array) -> Array:
    return np.exp(-np.maximum(values, -3)) - STEP  # the bound, far above white, keeps the result finite


def otsu(values: Array) -> tuple[float, float]:
    """Otsu's (1979) threshold, and the mean of the values below it."""
    ordered = np.sort(values).astype(np.float64)
    count = np.arange(1, len(ordered))
    total = np.cumsum(ordered)
    low, high = total[:-1] / count, (total[-1] - total[:-1]) / count[::-1]
    best = int(np.argmax(count * count[::-1] * (high - low) ** 2))
    return float(ordered[best] + ordered[best + 1]) / 2, float(low[best])


def ink_test(background: Array, brush: Array, name: str) -> InkTest:
    """Split the brush's pixels by their distance from the paper, along the ink's direction."""
    for painted, what in ((background, "background"), (brush, name)):
        if len(painted) < FEWEST:
            raise Refusal(f"The {what} mask has fewer than {FEWEST} pixels; paint more of it.")
    paper = background.mean(0, dtype=np.float64)
    offsets = brush - paper
    toward = np.linalg.norm(offsets, axis=1) @ offsets
    toward /= max(np.linalg.norm(toward), 1e-12)
    depth = offsets @ toward
    scatter = max(1.4826 * np.median(np.abs((background - paper) @ toward)), STEP / 2)
    cut, lighter = otsu(depth)
    # A stain or a highlighter fills the brush: its lighter half is ink too.
    filled = np.quantile(depth, 0.1) > max(CLEAR_OF_PAPER * scatter, 0.25 * cut) and lighter > 0.4 * cut
    floor = CLEAR_OF_PAPER * scatter
    test = InkTest(paper, toward / (floor if filled else max(cut, floor)))
    if np.count_nonzero(test.passes(brush)) < max(FEWEST, 0.02 * len(brush)):
        raise Refusal(f"The {name} mask covers nothing that differs from the paper; paint over the ink.")
    return test


def gather(background: Array, desired: Array, undesired: Array) -> Samples:
    """All the ink under each brush, whatever its hue."""
    inks = (
        brush[ink_test(background, brush, name).passes(brush)]
        for brush, name in ((desired, "desired"), (undesired, "undesired"))
    )
    return Samples(background, *inks)


def draw(colours: Array, count: int) -> Array:
    """A repeatable draw: pixels evenly spaced through the mask."""
    if len(colours) <= count:
        return colours
    return colours[(2 * np.arange(count) + 1) * len(colours) // (2 * count)]
