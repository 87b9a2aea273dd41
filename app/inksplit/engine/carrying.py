"""A separation's inks carried to another page, as a batch does. That page's own paper is found afresh."""

from collections.abc import Sequence

import numpy as np

from inksplit.basics import Vector
from inksplit.engine.passes import Fit
from inksplit.methods.removal.checks import unexplained_share
from inksplit.methods.removal.finding import MOST_AROUND, paper_of
from inksplit.methods.removal.inks import Inked
from inksplit.methods.removal.model import Recoloured
from inksplit.methods.removal.page import Evened, Page, lattice, lengths, whole
from inksplit.methods.removal.picture import Uncovered

MOST_UNEXPLAINED = 0.1  # of the pixels that are not paper, beyond the share on the painted page
INK = 0.12  # a pixel this far from the paper, as a share of its value, is not merely rougher paper


def paper_gain(own: Page, other: Page) -> Vector:
    """What brings the other page's paper to this one's, band by band."""
    return (paper_of(own, None).usual / paper_of(other, None).usual).astype(np.float32)


def carried(fits: Sequence[Fit], page: Page) -> list[tuple[Uncovered | Recoloured, Uncovered]]:
    """For each pass: what it leaves of the page, and the overlap model's view of what it was given."""
    passes: list[tuple[Uncovered | Recoloured, Uncovered]] = []
    for fit in fits:
        own, after = fit.uncovered, fit.after
        evened = Evened(page, paper_of(page, None))
        if own.model.ground:
            evened = evened.with_ground(own.model.widths[0])
        uncovered = Uncovered(evened, own.model)
        if isinstance(after, Recoloured):
            page = left = Recoloured(page, after.model, after.other, paper_gain(fit.before, page))
            passes.append((left, uncovered))
        else:
            page = uncovered
            passes.append((uncovered, uncovered))
    return passes


def unexplained(uncovered: Uncovered) -> float:
    """The share of the ink on a sheet that is none of the model's inks."""
    evened, cell = uncovered.evened, uncovered.evened.paper.cell
    points = lattice(whole(evened.page, 1), MOST_AROUND)[0]
    sheet = evened.paper.sheet(whole(evened.page, cell)[2:])
    x, y = np.minimum(points // cell, np.subtract(sheet.shape[::-1], 1)).T
    pixels = Inked.among(points[sheet[y, x]], evened.at(points[sheet[y, x]]), uncovered.model.chart.grain)
    inked = pixels.points[lengths(pixels.ratios - 1) > INK]
    return unexplained_share(uncovered, inked) if len(inked) > 2e-4 * len(points) else 0.0
