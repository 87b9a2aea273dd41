"""Where no method can see, judged from the palette of the two inks. Scores above 1 are flagged."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from inksplit.basics import Array
from inksplit.methods.removal.curves import distances
from inksplit.methods.removal.palette import (
    HEAVIER_COVER,
    Palette,
    fit_palette,
    least,
    outer,
    quadrics,
    terms,
)
from inksplit.methods.removal.purity import purified
from inksplit.methods.samples import Samples

VISIBLE = 3.0  # standard deviations by which a covered stroke must differ from the cover alone
EXPLAINED = 5.0  # standard deviations within which a colour belongs to a swatch
RARE = 0.01  # a thickness of cover that is rarer than this is not taken to explain a stroke away
DRIFT, LIGHTING = 0.01, 0.03  # how much an ordinary page differs from the painted part: by channel; overall


@dataclass(frozen=True)
class Limits:
    palette: Palette
    contrast: Array  # of an average stroke under each level of the cover, in standard deviations

    def blind(self, rgb: Array) -> Array:
        """The cover is too dense, clipped or like the desired ink for a stroke to show above the noise."""
        by_level = VISIBLE / np.maximum(self.contrast, VISIBLE / 2)
        by_level[0] = 0  # no cover
        score = np.clip(2 - self.unexplained(rgb), 0, 1)  # nothing is claimed about foreign colours
        near = np.flatnonzero(score)
        score[near] *= self.palette.average(rgb[near], np.broadcast_to(by_level, self.palette.shares.shape))[
            :, 0
        ]
        return score

    def unexplained(self, rgb: Array) -> Array:
        """Neither ink, their overlap nor the paper has this colour."""
        return least(terms(rgb - self.palette.paper), self._tolerances) / EXPLAINED

    @cached_property
    def _tolerances(self) -> Array:
        swatches = self.palette.swatches
        scatter = self.palette.scatter + DRIFT**2 * np.eye(3) + LIGHTING**2 * outer(swatches, swatches)
        return quadrics(swatches - self.palette.paper, scatter)[0]


def fit_limits(samples: Samples) -> Limits:
    palette = fit_palette(purified(samples))
    stroke = np.linalg.norm(palette.desired_curve - samples.desired.mean(0), axis=1).argmin()
    # A stroke must differ from every thickness of the cover, not only from the one that lies over it.
    offsets = palette.swatches[stroke, :, None] - palette.swatches[0]
    scatter = (palette.scatter[stroke, :, None] + palette.scatter[0]) / 2
    apart = distances(offsets[..., None, :], scatter)[..., 0]
    covers = palette.shares[0]
    rival = covers > RARE * covers[:, None]
    rival[:, -HEAVIER_COVER:] &= covers[-HEAVIER_COVER:] > RARE * covers[1:].sum()
    np.fill_diagonal(rival, True)
    return Limits(palette, np.sqrt(np.where(rival, apart, np.inf).min(1)))
