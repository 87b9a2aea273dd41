"""In a chain, an overlap pass leaves alone the inks that later passes are to remove.

Otherwise it would redraw them as desired ink, and no later pass could tell them from the writing.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from inksplit.basics import Array, in_brackets
from inksplit.methods.removal.purity import LIFT, densities
from inksplit.methods.samples import Samples

HANDOVER = (0.4, 0.6)  # of the way from a later cover's hue to this pass's own


@dataclass(frozen=True)
class Sparing:
    paper: Array
    plane: Array  # (2, 3), at right angles to the desired ink: writing beneath a cover changes no hue here
    hues: Array  # angles in that plane: this pass's cover, then the later ones

    def share(self, rgb: Array) -> Array:
        """How much of the pass's change each colour gets, from 0 to 1."""
        x, y = self.plane @ densities(rgb, self.paper).T
        own, *later = np.abs((np.arctan2(y, x) - self.hues[:, None] + np.pi) % (2 * np.pi) - np.pi)
        nearest = np.min(later, axis=0)
        return np.interp(nearest / (nearest + own + 1e-9), HANDOVER, (0, 1)).astype(np.float32)


def fit_sparing(samples: Samples, later: Sequence[Array]) -> Sparing:
    """`later` holds the colours under each later pass's undesired brush."""
    paper = samples.paper
    plane = np.linalg.svd(densities(samples.desired, paper).mean(0, dtype=np.float64)[None])[2][1:]
    x, y = plane @ np.transpose([densities(ink, paper).mean(0) for ink in (samples.undesired, *later)])
    return Sparing(paper, plane, np.arctan2(y, x))


def explain(sparing: Sparing) -> list[str]:
    return [
        f"This pass leaves the inks of later passes for them. A colour c has the densities ln((P + {LIFT}) "
        f"/ (c + {LIFT})), where P = {in_brackets(sparing.paper)}. Their dot products with "
        f"{in_brackets(sparing.plane[0])} and {in_brackets(sparing.plane[1])} are x and y, and its hue is "
        "atan2(y, x). The hues of this pass's cover and then of the later ones are "
        f"{in_brackets(sparing.hues)}. With a as the angle to this cover's hue and b to the nearest later "
        f"one's, the pass's change is made in full where b / (a + b) is over {HANDOVER[1]}, not at all "
        f"under {HANDOVER[0]}, and in proportion between."
    ]
