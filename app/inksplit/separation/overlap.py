"""Removal that redraws the desired ink along its own colour curve."""

from dataclasses import dataclass

import numpy as np

from inksplit.basics import Array, Refusal
from inksplit.separation.samples import Samples, density, from_density


@dataclass(frozen=True)
class Overlap:
    paper: Array
    desired: Array
    unmix: Array

    def remove(self, rgb: Array) -> Array:
        return from_density(density(self.paper) + np.maximum(self.amount(rgb), 0)[:, None] * self.desired)

    def amount(self, rgb: Array) -> Array:
        return (density(rgb) - density(self.paper)) @ self.unmix[:, 0]

    def residual(self, rgb: Array) -> Array:
        return (density(rgb) - density(self.paper)) @ self.unmix[:, 2]


def fit_overlap(samples: Samples) -> Overlap:
    desired, cover = (
        density(ink).mean(0) - density(samples.paper) for ink in (samples.desired, samples.undesired)
    )
    normal = np.cross(desired, cover)
    if np.linalg.norm(normal) < 1e-4 * np.linalg.norm(desired) * np.linalg.norm(cover):
        raise Refusal(
            "The two inks have the same colour under their masks; paint each ink where it is alone."
        )
    normal *= np.linalg.norm(desired) / np.linalg.norm(normal)
    return Overlap(samples.paper, desired, np.linalg.inv([desired, cover, normal]))


def explain(model: Overlap) -> list[str]:
    return ["Each colour's optical density is split by `unmix`, and only the desired ink's part is drawn."]
