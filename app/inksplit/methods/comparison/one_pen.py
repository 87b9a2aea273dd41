"""How far apart two lots of writing in one pen can lie: the model behind every finding, table and map.

The gap between two lines, at equal darkness, is taken to be normal about zero. Its covariance is a sum of
causes, whose sizes are fitted to pairs known to be in one pen. The program that fits them, and measures how
often the model errs, is tests/validation/benchmarks/comparison.py.
"""

from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np

from inksplit.basics import Array
from inksplit.methods.comparison.description import Description
from inksplit.methods.comparison.pieces import COLOUR, OPPONENTS
from inksplit.methods.comparison.strokes import LUMA

REVISION = 2  # of the whole method; the measured error rates name the one that they belong to

# The share of one-pen pairs that the model puts beyond the limit: on one page, and from page to page.
BEYOND, BEYOND_ACROSS = 1 / 1000, 1 / 300
# Real coloured pens showed at least 0.47 of the Beer-Lambert slope, and simulated even films none.
EVEN_FILM = 0.3


@dataclass(frozen=True)
class Variation:
    """How one pen's tint varies. Except for the first three, each is a standard deviation."""

    # Fitted to real writing, by maximum likelihood.
    gain: float  # whole entries follow pressure this many times as steeply as their pieces do
    sampling: float  # times the variance of a mean of independent pieces, since neighbours are alike
    pages: float  # times the three sizes for place, from page to page
    pressure: float  # as a share of the shift that was allowed for unequal darkness
    place: float  # from place to place on a page
    blueness: float  # likewise, and further, in blueness, which follows the paper most
    strength: float  # likewise, as a share of the tint itself
    paper: float  # in any direction, for each unit of log difference between the papers
    paper_tint: float  # along the difference in the papers' tint, for each unit of it
    # Troubles that the real writing lacks: the least that covers each on simulated pages.
    stain: float  # as `paper_tint`, but on one page, where a stain may lie over the ink
    bend: float  # of the line, for each unit of the squared log ratio of the darknesses
    film: float  # the difference in darkness that an even film's hidden thickness may be worth
    # Assumed, for want of real captures of known pens: about ten times what simulated ones need.
    capture: float  # from place to place in a capture, as a share of the ink's darkness or of its tint


ONE_PEN = Variation(
    gain=1.1,
    sampling=2.18,
    pages=5.73,
    pressure=0.239,
    place=0.000682,
    blueness=0.00091,
    strength=0.00379,
    paper=0.0553,
    paper_tint=0.0767,
    stain=0.35,
    bend=0.0647,
    film=0.385,
    capture=0.02,
)
# Profiles leave some of the difference between devices. These cover a simulated scanner and camera.
TWO_DEVICES = replace(ONE_PEN, place=0.004, strength=0.015)


@dataclass(frozen=True)
class Gap:
    """Between two lines, or between many pairs of them."""

    difference: Array  # (..., K): A less B at equal darkness
    colour: Array  # (..., 2, 2): covariance of the differences in colour that one pen gives
    captures: Array  # (..., K - 2): their variance in each capture

    def distances(self) -> Array:
        """(..., K - 1) in standard deviations: Mahalanobis's in colour, and then each capture's own."""
        colour = self.difference[..., COLOUR]
        square = colour[..., None, :] @ np.linalg.solve(self.colour, colour[..., None])
        return np.sqrt(np.concatenate([square[..., 0], self.difference[..., 2:] ** 2 / self.captures], -1))


def common_slope(a: Description, b: Description) -> Array:
    """The one slope that best fits both lots, as in an analysis of covariance."""
    weight_a, weight_b = ((lot.count * lot.spread)[..., None] for lot in (a, b))
    return (weight_a * a.slope + weight_b * b.slope) / np.maximum(weight_a + weight_b, 1e-12)


def thickening(darkness: Array, colour: Array) -> Array:
    """(..., 2): the slope of colour against darkness for a clear layer that thickens.

    By the Beer-Lambert law, a layer that passes t absorbs -t ln t more for each further share of thickness.
    """
    darkness = np.maximum(darkness, 0.01)[..., None]
    absorbed = darkness * (1 + colour @ np.linalg.inv(np.vstack([LUMA, OPPONENTS]))[:, 1:].T)
    passed = np.clip(1 - absorbed, 0.02, 0.99)
    more = -passed * np.log(passed)
    return (more @ OPPONENTS.T / (more @ LUMA)[..., None] - colour) / darkness


def hidden_thickening(darkness: Array, colour: Array, slope: Array) -> Array:
    """`thickening`, in so far as the writing does not show it.

    An even film is darker only where it covers more, so its darkness says nothing of its thickness.
    """
    expected = thickening(darkness, colour)
    shown = (slope * expected).sum(-1) / ((expected**2).sum(-1) + 1e-12)
    return np.clip(1 - shown / EVEN_FILM, 0, 1)[..., None] * expected


def gap(a: Description, b: Description, across: Array | bool = False, pen: Variation = ONE_PEN) -> Gap:
    """`across` says whether the two are on different pages."""
    across = np.asarray(across)[..., None]
    slope, darker = common_slope(a, b), (a.darkness - b.darkness)[..., None]
    tint, paper = (a.tint + b.tint) / 2, a.paper - b.paper
    shift, pages = pen.gain * slope * darker, np.where(across, pen.pages, 1)
    film = pen.film * hidden_thickening((a.darkness + b.darkness) / 2, tint[..., COLOUR], slope[..., COLOUR])
    # Thickness hides in a coloured film; in a black one, it shows as darkness.
    film *= np.hypot(np.linalg.norm(tint[..., COLOUR], axis=-1, keepdims=True), 3 * darker)
    # A short entry may look steadier than it is, so each is given the mean of the two scatters.
    sampling = pen.sampling / 2 * (1 / np.maximum(a.count, 1) + 1 / np.maximum(b.count, 1))[..., None]
    scatter = sampling * (a.variance + b.variance)
    heavier = np.log(np.maximum(a.darkness, 0.01) / np.maximum(b.darkness, 0.01))[..., None]
    # Causes that act in one direction, and then the variance of those that act in any.
    stained = np.where(across, 0, pen.stain)
    directed = [pen.pressure * shift, pages * pen.strength * tint, stained * paper[..., :1] * tint]
    stain = np.hypot(pen.paper_tint, stained) * paper[..., 1:3]
    undirected = (
        (pages * pen.place) ** 2
        + (pen.bend * heavier**2) ** 2
        + pen.paper**2 * (paper[..., :3] ** 2).sum(-1, keepdims=True)
        + (film**2).sum(-1, keepdims=True) / 9  # a third as far across as along
    )
    blueness = pages * pen.blueness * np.array([0, 1])
    axes = np.stack(
        np.broadcast_arrays(stain, film, blueness, *(cause[..., COLOUR] for cause in directed)), -1
    )
    colour = axes @ axes.swapaxes(-1, -2) + (scatter[..., COLOUR] + undirected)[..., None] * np.eye(2)
    colour += (sampling * (a.covariance + b.covariance)[..., None])[..., None] * (1 - np.eye(2))
    captures = scatter + sum(cause**2 for cause in directed) + undirected
    captures += (pages * pen.capture) ** 2 * (1 + tint**2) + (pen.stain * paper[..., 1:] * tint) ** 2
    return Gap(a.tint - b.tint - shift, colour, captures[..., 2:])


def limits(captures: int, across: Array | bool = False) -> Array:
    """The one-pen limit in standard deviations, for colour and then for each capture.

    The first is a quantile of chi with two degrees of freedom. The others widen with their number
    (Bonferroni), so that two hundred bands give no more false differences than one.
    """
    colour = np.sqrt(-2 * np.log(np.where(across, BEYOND_ACROSS, BEYOND)))[..., None]
    return np.where(np.arange(1 + captures), -NormalDist().inv_cdf(BEYOND / 2 / max(captures, 1)), colour)


def ratios(a: Description, b: Description, across: Array | bool = False, pen: Variation = ONE_PEN) -> Array:
    """(..., 1 + captures): the gap over the one-pen limit, in colour and then in each capture."""
    return gap(a, b, across, pen).distances() / limits(a.tint.shape[-1] - 2, across)
