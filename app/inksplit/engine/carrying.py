"""What a batch needs to know of another page: its paper, and whether the painted inks explain it."""

from collections.abc import Sequence

import numpy as np

from inksplit.basics import Colours, Vector
from inksplit.engine.passes import Fit

INK = 0.12  # a pixel this far from the paper's colour is not paper
MOST_UNEXPLAINED = 0.1  # of the pixels that are not paper, beyond the share on the painted page


def find_paper(colours: Colours, painted: Vector | None = None) -> Vector:
    """The commonest light colour: the middle of the lighter half, moved to where its neighbours crowd.

    The `painted` paper takes its place where most of the page is something else.
    """
    lightness = colours.sum(1)
    paper = np.median(colours[lightness >= np.median(lightness)], axis=0)
    for _ in range(5):
        distance = np.linalg.norm(colours - paper, axis=1)
        paper = colours[distance <= max(INK / 2, distance.min())].mean(0, dtype=np.float64)
    paper = np.maximum(paper, 0.01)
    return painted if painted is not None and np.linalg.norm(paper - painted) > INK else paper


def through(fits: Sequence[Fit], rgb: Colours) -> Colours:
    for fit in fits:
        rgb = fit.remove(rgb)
    return rgb


def unexplained(fits: Sequence[Fit], colours: Colours, paper: Vector) -> float:
    """The share of a page's ink that is none of the last pass's inks."""
    inked = colours[np.linalg.norm(colours - paper, axis=1) > INK]
    if not fits or len(inked) < 2e-4 * len(colours):
        return 0.0
    return float(np.mean(fits[-1].limits.unexplained(through(fits[:-1], inked)) > 1))
