"""The colours that a chart covers, as a convex solid bounded by flat faces."""

from dataclasses import dataclass

import numpy as np

from inksplit.basics import Array

_FACES = 48
_MARGIN = 0.03  # about 3 units of L*, so that noise on a patch at the edge is not called outside


@dataclass(frozen=True, eq=False)
class Gamut:
    centre: Array  # (3,)
    faces: Array  # (faces, 3): each outward normal over its distance from the centre

    def score(self, points: Array) -> Array:
        """Distance from the centre, as a multiple of the distance to the boundary that way."""
        faces, centre = self.faces.astype(points.dtype), self.centre.astype(points.dtype)
        parts = np.array_split(points - centre, len(points) // 4096 + 1)
        return np.concatenate([(faces @ part.T).max(0) for part in parts])

    def nearest(self, points: Array) -> Array:
        """Points outside, drawn towards the centre as far as the boundary."""
        centre = self.centre.astype(points.dtype)
        return centre + (points - centre) / np.maximum(self.score(points), 1)[:, None]


def fit_gamut(points: Array) -> Gamut:
    height = 1 - (2 * np.arange(_FACES) + 1) / _FACES
    turn, ring = np.arange(_FACES) * np.pi * (3 - 5**0.5), np.sqrt(1 - height**2)
    evenly = np.c_[ring * np.cos(turn), ring * np.sin(turn), height]
    # A chart is long from black to white and thin across, so spread the faces over its own shape.
    normals = evenly @ np.linalg.inv(np.linalg.cholesky(np.cov(points.T) + 1e-6 * np.eye(3)))
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    centre = points.mean(0)
    return Gamut(centre, normals / (((points - centre) @ normals.T).max(0) + _MARGIN)[:, None])
