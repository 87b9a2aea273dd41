"""An ink's curve: the colours that it takes from bare paper to its heaviest, and their scatter.

Colours are ratios to the paper. A colour's depth is its mean departure from the paper over the bands.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from inksplit.basics import Array, Colours, Matrix, Values, Vector
from inksplit.colour.srgb import GAMMA
from inksplit.methods.removal.page import lengths

WIDTH = 3.0  # of a cloud of colours along one direction, in standard deviations
# A saturated ink can be zero in a file's red, green or blue, but not in these broader bands of light.
BROAD = np.array([[0.72, 0.24, 0.04], [0.08, 0.84, 0.08], [0.02, 0.14, 0.84]])
DARK = 0.004  # of the paper's light; keeps the density of black finite
DOUBT = 0.1  # the error allowed where a curve is continued, as a share of the distance continued
_NARROW = np.linalg.inv(BROAD)
_ONWARD = np.linspace(0, 3, 46)[:, None] ** 2  # multiples of a step in density, closer together at first


@dataclass(frozen=True, eq=False)
class Grain:
    """What every ink on a page shares."""

    scatter: Matrix  # the bare paper's covariance
    black: Vector  # where the file's values clip
    channels: int  # how many of the bands are the scan's own

    @cached_property
    def size(self) -> float:
        return float(np.sqrt(np.trace(self.scatter)))

    def _mixed(self, values: Array, matrix: Matrix) -> Array:
        if self.channels == 3:
            values[..., :3] = values[..., :3] @ matrix.T.astype(values.dtype)
        return values

    def light(self, ratios: Array) -> Array:
        """The share of the paper's light that is returned, in broad bands."""
        return (self._mixed(np.maximum(ratios, 0) ** GAMMA, BROAD) + DARK) / (1 + DARK)

    def ratios(self, light: Array) -> Array:
        """The inverse of `light`, clipped as the file is."""
        narrow = self._mixed(light * (1 + DARK) - DARK, _NARROW)
        return np.maximum(np.maximum(narrow, 0) ** (1 / GAMMA), self.black)

    def density(self, ratios: Array) -> Array:
        """Natural-log optical density above the paper's. Its direction is an ink's hue."""
        return -np.log(self.light(ratios))

    def course(self, start: Vector, through: Vector, axis: Vector, depths: Values) -> Colours:
        """The colours at these depths, if density goes on changing as it does from `start` to `through`."""
        first, second = self.density(np.array([start, through]))
        path = self.ratios(np.exp(-np.clip(first + _ONWARD * (second - first), -20, 20))) * np.sign(axis)
        path = np.maximum.accumulate(path) * np.sign(axis)  # a band that has clipped stays so
        reached = (path - 1) @ axis
        return np.array([np.interp(depths, reached, band) for band in path.T]).T


@dataclass(frozen=True, eq=False)
class Curve:
    colours: Colours  # (levels, bands) at equal steps of depth; level 0 is the paper
    scatter: Array  # (levels, bands, bands) covariances
    shares: Values  # of the ink's painted pixels at each level
    axis: Vector  # depth is (colour - 1) . axis

    @cached_property
    def depths(self) -> Values:
        return (self.colours - 1) @ self.axis

    @cached_property
    def stroke(self) -> Vector:
        """The colour of an average stroke. Its pale edges count for little."""
        weights = self.shares * self.depths**2
        return weights @ self.colours / weights.sum()

    def strength(self, ratios: Array) -> Array:
        """Depth, where an average stroke's is 1."""
        return (ratios - 1) @ (self.axis / ((self.stroke - 1) @ self.axis)).astype(ratios.dtype)

    @cached_property
    def _segments(self) -> tuple[Colours, Array]:
        return np.gradient(self.colours, axis=0), np.linalg.inv(self.scatter)

    def place(self, ratios: Colours) -> tuple[Array, Values]:
        """The level nearest to each colour's depth, and its distance from there in standard deviations."""
        last, (steps, inverses) = len(self.colours) - 1, self._segments
        places = np.clip((ratios - 1) @ (self.axis * last / self.depths[-1]), 0, last + 0.5)
        levels = np.minimum(np.rint(places).astype(np.intp), last)
        offsets = ratios - self.colours.take(levels, 0) - (places - levels)[:, None] * steps.take(levels, 0)
        pulls = np.einsum("nij,nj->ni", inverses.take(levels, 0), offsets)
        return levels, np.sqrt(np.einsum("ni,ni->n", pulls, offsets))

    def holds(self, ratios: Colours, more: float = 0.0) -> Values:
        """Which colours lie in the ink's cloud, or up to `more` standard deviations outside it."""
        return self.place(ratios)[1] < radius(len(self.axis) - 1) + more

    def resampled(self, levels: int, heavier: int, grain: Grain) -> "Curve":
        """At so many levels, with a few more for ink heavier than any that was seen."""
        blend = blending(np.linspace(0, len(self.colours) - 1, levels + 1), np.arange(len(self.colours)))
        colours, scatter = blend @ self.colours, np.tensordot(blend, self.scatter, 1)
        depths = self.depths[-1] * (1 + np.arange(1, heavier + 1) / levels)
        more = grain.course(self.colours[max(len(self.colours) - 4, 0)], colours[-1], self.axis, depths)
        doubt = np.multiply.outer((DOUBT * lengths(more - colours[-1])) ** 2, np.eye(len(self.axis)))
        shares = np.r_[blend @ self.shares, np.zeros(heavier)]
        return Curve(
            np.r_[colours, more], np.r_[scatter, scatter[-2] + doubt], shares / shares.sum(), self.axis
        )


def blending(wanted: Values, known: Values) -> Array:
    """The matrix that interpolates from values at the `known` places to those at the `wanted`."""
    return np.array([np.interp(wanted, known, row) for row in np.eye(len(known))]).T


def radius(dimensions: int) -> float:
    """The Mahalanobis distance that holds about as much of a normal cloud as WIDTH does in one dimension."""
    return WIDTH - 1 + max(dimensions, 1) ** 0.5


def squares(offsets: Colours, scatter: Matrix) -> Values:
    """Squared Mahalanobis distances."""
    return np.einsum("ni,ni->n", offsets @ np.linalg.inv(scatter).astype(offsets.dtype), offsets)


def cloud(colours: Colours, least: float) -> tuple[Vector, Matrix]:
    """Mean and covariance, grown from the closest half to leave out strays. No deviation is under `least`."""
    colours = colours.astype(np.float64)
    apart = lengths(colours - np.median(colours, axis=0))
    kept = colours[apart <= np.median(apart)]
    for _ in range(4):
        centre = kept.mean(0)
        scatter = (kept - centre).T @ (kept - centre) / len(kept) + least**2 * np.eye(len(centre))
        kept = colours[squares(colours - centre, scatter) < radius(len(centre)) ** 2]
    return centre, scatter
