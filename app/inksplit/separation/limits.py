"""Where no method can see. Scores above 1 are flagged."""

from dataclasses import dataclass

import numpy as np

from inksplit.basics import Array
from inksplit.separation.samples import STEP, Samples, density


@dataclass(frozen=True)
class Limits:
    paper: Array
    inks: Array
    noise: float

    def blind(self, rgb: Array) -> Array:
        """The cover is too dense or clipped for the desired ink to show above the noise."""
        amounts = (density(rgb) - density(self.paper)) @ np.linalg.pinv(self.inks)
        change = np.linalg.norm(np.maximum(rgb, 0) * (1 - np.exp(-self.inks[0])), axis=1)
        return np.clip(amounts[:, 1], 0, 1) * 3 * self.noise / (change + self.noise / 2)

    def unexplained(self, rgb: Array) -> Array:
        """Neither ink, their overlap nor the paper has this colour."""
        offsets = density(rgb) - density(self.paper)
        left = offsets - offsets @ np.linalg.pinv(self.inks) @ self.inks
        return np.linalg.norm(left * rgb, axis=1) / (0.05 + 4 * self.noise)


def fit_limits(samples: Samples) -> Limits:
    inks = np.array([density(ink).mean(0) for ink in (samples.desired, samples.undesired)])
    noise = max(float(samples.background.std(0).mean()), STEP)
    return Limits(samples.paper, inks - density(samples.paper), noise)
