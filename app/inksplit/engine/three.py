"""Three chosen bands as a page of their own, for the methods and plots that take no more."""

from dataclasses import dataclass, replace

import numpy as np

from inksplit.basics import Array, Box, Pixels, Points
from inksplit.colour.table import to_floats, to_integers
from inksplit.engine.bands import Band
from inksplit.engine.sources import MOST_SAMPLES, Source, grid_over
from inksplit.imaging.pyramid import Pyramid

PAPER = 0.85  # of white, to which each band's paper is brought
GLOWING_PAPER = 0.4  # or to this, to leave room for ink that is lighter than the paper


@dataclass(frozen=True, eq=False)
class ThreePyramid(Pyramid):
    """Each band over its own paper, worked out as it is cut. `pixels` gives only the size and depth."""

    whole: Source

    @property
    def bands(self) -> tuple[Band, ...]:
        return tuple(self.whole.bands[place] for place in self.whole.three_places)

    def as_pixels(self, shares: Array) -> Array:
        """From values over their paper's."""
        values = shares * np.float32(GLOWING_PAPER if any(band.luminescent for band in self.bands) else PAPER)
        return to_integers(values, self.pixels.dtype) if values.size else values.astype(self.pixels.dtype)

    def cut(self, box: Box, shrink: int = 1) -> Pixels:
        whole, overview = self.whole, self.whole.overview
        assert whole.stack
        rows, columns = (
            np.minimum(np.arange(start, stop) * shrink // overview.shrink, side - 1)
            for start, stop, side in zip(box[1::-1], box[:1:-1], overview.paper.shape)
        )
        shares = np.ones((len(rows), len(columns), 3), np.float32)
        for channel, place in enumerate(whole.three_places):
            if place < whole.channels:
                values, reached = to_floats(whole.page.cut(box, shrink)[..., place]), np.array(True)
            else:
                values, reached = whole.stack.band(place - whole.channels, box, shrink)
            paper = overview.paper[..., place].take(rows, 0).take(columns, 1)
            np.divide(values, paper, out=shares[..., channel], where=reached)
        return self.as_pixels(shares)


class ThreeSource(Source):
    page: ThreePyramid

    @property
    def channels(self) -> int:
        return 3

    @property
    def bands(self) -> tuple[Band, ...]:
        return self.page.bands

    def at(self, points: Points) -> Array:
        whole = self.page.whole
        return self.page.as_pixels(
            (whole.read_at(points) / whole.paper_at(points)).take(whole.three_places, 1)
        )

    def spread(self, box: Box | None = None, most: int = MOST_SAMPLES) -> Array:
        return self.at(grid_over(box or (0, 0, *self.size), most))


def three_of(source: Source) -> Source:
    mixed = ThreePyramid(source.pixels, source.uncalibrated)
    return ThreeSource(replace(source.scan, icc=None), mixed, mixed)
