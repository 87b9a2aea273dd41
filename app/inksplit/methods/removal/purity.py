"""An examiner cannot see where the hidden writing lies, so the cover's brush often runs over it.

Left in, those pixels would teach the overlap model that covered writing is merely heavy cover.
"""

from dataclasses import replace

import numpy as np

from inksplit.basics import Array, Refusal
from inksplit.methods.removal.palette import CLIPPED
from inksplit.methods.samples import CLEAR_OF_PAPER, STEP, Samples, draw, ink_test

LIFT = 0.04  # keeps the densities of nearly black channels from swamping the rest
SLICES, THINNEST = 10, 3
WIDTH = 3.0  # of the band of pure ink, in its own standard deviations
NARROWEST = 0.15  # and at least this much of an average stroke of the other ink
TAINTED = 0.05  # a share of a brush's pixels


def densities(rgb: Array, paper: Array) -> Array:
    return np.log((np.maximum(paper, 0) + LIFT) / (np.maximum(rgb, 0) + LIFT), dtype=np.float32)


def _lowest_cluster(values: Array) -> tuple[float, float]:
    """Its middle and half-width. It grows from below until it meets a gap; its lower half gives its width."""
    ordered, count = np.sort(values), len(values) // 4
    for _ in range(12):
        middle = ordered[count // 2]
        width = WIDTH * max(middle - ordered[count // 6], STEP)
        count = int(ordered.searchsorted(middle + width))
    return middle, width


def alone(background: Array, brush: Array, other: Array) -> Array:
    """Which of a brush's pixels hold none of the `other` ink.

    In density, the other ink moves a colour along its own direction and hardly at all across it. So in each
    slice across that direction, the pixels without it are the lowest cluster along it.
    """
    paper = background.mean(0, dtype=np.float64).astype(np.float32)
    values, along = densities(brush, paper), densities(draw(other, 2000), paper).mean(0)
    stroke = np.linalg.norm(along) + 1e-9
    along /= stroke
    grain = np.linalg.norm(densities(draw(background, 2000), paper).std(0))
    inked = np.einsum("ni,ni->n", values, values) > (CLEAR_OF_PAPER * grain) ** 2
    if len(drawn := draw(np.flatnonzero(inked), 6000)) < 20 * SLICES:
        return np.ones(len(brush), bool)
    across = values[drawn].mean(0)
    across -= along * (along @ across)
    x, y = values @ (across / (np.linalg.norm(across) + 1e-9)), values @ along
    slices = np.array_split(drawn[np.argsort(x[drawn], kind="stable")], SLICES)
    places = np.array([x[part[len(part) // 2]] for part in slices])
    lows = np.array([np.sort(y[part])[len(part) // 5] for part in slices])
    y -= np.median((lows / np.maximum(places, 1e-6))[THINNEST:]) * np.maximum(x, 0)
    middles, widths = np.transpose([_lowest_cluster(y[part]) for part in slices])
    # The thinnest slices may hold little but the other ink, so they are held to the course of the rest.
    middles[:THINNEST] = np.minimum(middles[:THINNEST], max(middles[THINNEST], 0))
    widths = np.maximum(np.minimum(widths, 2 * np.median(widths)), NARROWEST * stroke)
    pure = ~inked | (y < np.interp(x, places, middles + widths))
    # Clipping also lifts a colour off the band. Under an otherwise clean brush, that is all it means.
    clipped = np.minimum(np.minimum(brush[:, 0], brush[:, 1]), brush[:, 2]) < CLIPPED
    return pure if np.mean(~pure & ~clipped) > TAINTED else pure | clipped


def purified(samples: Samples) -> Samples:
    """The samples without the pixels under the cover's brush that also hold the desired ink."""
    brush = samples.undesired_brush[alone(samples.background, samples.undesired_brush, samples.desired)]
    try:
        ink = brush[ink_test(samples.background, brush, "undesired").passes(brush)]
    except Refusal:
        return samples
    return replace(samples, undesired=ink, undesired_brush=brush)
