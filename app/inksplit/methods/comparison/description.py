"""An ink described by a straight line: how its tint changes with its darkness.

Pressure moves a pen along its line, so two inks are compared by the gap between their lines. A line follows
from weighted sums over pieces. The sums of two lots of writing add, which makes it cheap to describe every
way of dividing an entry, or of grouping a page.
"""

from dataclasses import dataclass, fields

import numpy as np

from inksplit.basics import Array, Values
from inksplit.methods.comparison.pieces import COLOUR, Pieces

STRAY = 8.0  # standard deviations from its entry's line at which a piece counts for nothing
STEADIEST = 0.01  # added to the spread of darkness, so that perfectly even ink has a level line
ROUNDING = 0.001  # the least spread of tint: about that of 8-bit rounding over one piece


@dataclass(frozen=True)
class Description:
    """Of one lot of writing or, along the leading axes of every field, of many."""

    count: Array  # pieces, allowing for their unequal weights (Kish's effective number)
    darkness: Array  # mean
    spread: Array  # variance of the darkness
    tint: Array  # (..., K) mean
    slope: Array  # (..., K) of tint against darkness
    variance: Array  # (..., K) of the pieces' tints about the line
    covariance: Array  # likewise, between the two coordinates of colour
    paper: Array  # (..., K + 1): log of the paper beside it, as lightness and then as a tint

    def __getitem__(self, rows: Array | int) -> "Description":
        return Description(*(getattr(self, field.name)[rows] for field in fields(self)))

    def tint_at(self, darkness: Values) -> Array:
        return self.tint + self.slope * (darkness - self.darkness)[..., None]


def weights(pieces: Pieces) -> Values:
    """The inverse of each piece's variance, which falls a little faster than its amount of ink grows."""
    return (pieces.length * pieces.darkness) ** 1.5


def moments(pieces: Pieces, trust: Values | float = 1.0) -> Array:
    """A row for each piece. `describe` takes the sum of any rows."""
    weight = weights(pieces) * trust
    darkness, tint = pieces.darkness[:, None], pieces.tint
    scalars = np.c_[np.ones(len(pieces)), weight, darkness, darkness**2, tint[:, 0] * tint[:, 1]]
    return weight[:, None] * np.c_[scalars, tint, darkness * tint, tint**2, pieces.paper]


def describe(total: Array) -> Description:
    """The weighted least-squares line, from summed rows of `moments`."""
    weight = np.maximum(total[..., 0], 1e-9)
    means = total / weight[..., None]
    _, own_weight, darkness, darkness_squared, colours = np.moveaxis(means[..., :5], -1, 0)
    size = (total.shape[-1] - 6) // 4
    tint, product, tint_squared, paper = np.split(means[..., 5:], [size, 2 * size, 3 * size], -1)
    count = weight / np.maximum(own_weight, 1e-9)
    spread = np.maximum(darkness_squared - darkness**2, 0) + STEADIEST**2
    slope = (product - darkness[..., None] * tint) / spread[..., None]
    unbiased = count / np.maximum(count - 2, 1)  # the line took two degrees of freedom
    variance = np.maximum(tint_squared - tint**2 - slope**2 * spread[..., None], 0) * unbiased[..., None]
    covariance = (colours - tint[..., COLOUR].prod(-1) - slope[..., COLOUR].prod(-1) * spread) * unbiased
    return Description(count, darkness, spread, tint, slope, variance + ROUNDING**2, covariance, paper)


def trust_in(pieces: Pieces) -> Values:
    """Tukey's biweight: 1 on the entry's own line, and 0 for strays such as print under the brush."""
    steadiness = np.sqrt(weights(pieces) / weights(pieces).mean())[:, None]
    rest = pieces.tint - np.median(pieces.tint, 0)
    for _ in range(3):
        deviation = 1.4826 * np.median(np.abs(rest) * steadiness, 0) + ROUNDING
        squares = (rest * steadiness / deviation) ** 2
        distance = squares[:, COLOUR].sum(1) + squares[:, 2:].sum(1) / max(squares.shape[1] - 2, 1)
        trust = np.maximum(1 - distance / STRAY**2, 0) ** 2
        rest = pieces.tint - describe(moments(pieces, trust).sum(0)).tint_at(pieces.darkness)
    return trust


def entry_moments(pieces: Pieces) -> Array:
    """The summed moments of an entry, without its strays."""
    return moments(pieces, trust_in(pieces) if len(pieces) else 1.0).sum(0)
