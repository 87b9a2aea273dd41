"""The colours that a chart covers, as a convex solid bounded by flat faces."""

from dataclasses import dataclass

import numpy as np

from inksplit.basics import Array, Colours, Values, Vector

_FACES = 48  # a fixed number, unlike a convex hull's, so that every profile is as quick to apply
_MARGIN = 0.03  # about 3 units of L*, so that noise on a patch at the edge is not called outside
_LEAST_VARIANCE = 1e-6  # keeps a flat chart's covariance invertible
_BATCH = 4096  # points at a time, which keeps the work in the processor's cache


@dataclass(frozen=True, eq=False)
class Gamut:
    centre: Vector
    faces: Array  # (faces, 3): each outward normal over its distance from the centre

    def __post_init__(self) -> None:
        if (self.centre.shape, self.faces.shape) != ((3,), (_FACES, 3)):
            raise ValueError("the gamut has the wrong size")

    def relative_distance(self, points: Colours) -> Values:
        """Distance from the centre, as a multiple of the distance to the boundary that way."""
        faces, centre = self.faces.astype(points.dtype), self.centre.astype(points.dtype)
        parts = np.array_split(points - centre, len(points) // _BATCH + 1)
        return np.concatenate([(faces @ part.T).max(0) for part in parts])

    def drawn_inside(self, points: Colours) -> Colours:
        """The points, with those outside drawn towards the centre as far as the boundary."""
        centre = self.centre.astype(points.dtype)
        return centre + (points - centre) / np.maximum(self.relative_distance(points), 1)[:, None]


def _even_directions(count: int) -> Array:
    """Unit vectors on a Fibonacci spiral: equal steps in height, each turned by the golden angle."""
    height = 1 - (2 * np.arange(count) + 1) / count
    turn, ring = np.arange(count) * np.pi * (3 - 5**0.5), np.sqrt(1 - height**2)
    return np.c_[ring * np.cos(turn), ring * np.sin(turn), height]


def fit_gamut(points: Colours) -> Gamut:
    """The solid whose faces lie just beyond the furthest of `points` (on about 0-1) in each direction."""
    # A chart is long from black to white and thin across, so spread the faces over its own shape.
    shape = np.linalg.cholesky(np.cov(points.T) + _LEAST_VARIANCE * np.eye(3))
    normals = _even_directions(_FACES) @ np.linalg.inv(shape)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    centre = points.mean(0)
    return Gamut(centre, normals / (((points - centre) @ normals.T).max(0) + _MARGIN)[:, None])
