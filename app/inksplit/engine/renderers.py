"""The one way that a picture is asked for, whether by the canvas, an export or a report."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from inksplit.basics import Array, Box, Pixels, Progress, Size
from inksplit.case.work import Levels
from inksplit.colour.table import ColourTable, remembering, to_integers, without_alpha
from inksplit.imaging.pyramid import Pyramid
from inksplit.imaging.strips import cut, grown, in_strips

PIECE = 512  # pixels; the least side of a piece that is rendered with a margin


def finished(values: Array, levels: Levels, dtype: np.dtype) -> Pixels:
    """Floats on 0 to 1, stretched by `levels`, then rounded and clipped to a file's depth."""
    if levels != Levels():
        values = np.clip((values - np.float32(levels.black)) / np.float32(levels.white - levels.black), 0, 1)
        if levels.gamma != 1:
            values = values ** np.float32(1 / levels.gamma)
    return to_integers(values, dtype)


@dataclass(frozen=True, eq=False)
class Renderer(ABC):
    """A picture of a page's size and depth. No pixel of it depends on the box in which it is asked for."""

    page: Pyramid

    @property
    def size(self) -> Size:
        return self.page.size

    @property
    def margin(self) -> int:
        """How far from a pixel, at full size, the page can alter it."""
        return 0

    @abstractmethod
    def render(self, box: Box, shrink: int = 1) -> Pixels:
        """RGB or grey. `shrink` is a power of two, and `box` is in pixels of the page so reduced."""

    def strips(self, progress: Progress) -> Iterator[Pixels]:
        """The whole picture from the top, at full size."""
        if not self.margin:
            return in_strips(self.render, (0, 0, *self.size), progress)
        side = max(PIECE, 4 * self.margin)
        # A whole strip with its margin would fill the memory.
        return self._in_pieces(2 * side, side, progress)

    def _in_pieces(self, width: int, rows: int, progress: Progress) -> Iterator[Pixels]:
        """Strips of at least so many `rows`, each rendered in pieces of this `width`."""

        def strip(box: Box) -> Pixels:
            left, top, right, bottom = box
            pieces = [(x, top, min(x + width, right), bottom) for x in range(left, right, width)]
            return np.hstack([self.render(piece) for piece in pieces])

        return in_strips(strip, (0, 0, *self.size), progress, rows)


@dataclass(frozen=True, eq=False)
class TableRenderer(Renderer):
    """For a function of each pixel's own colour, which is looked up in a table."""

    table: ColourTable
    levels: Levels = field(default_factory=Levels)
    grey: bool = False  # only the first channel is given

    def _recolour(self, pixels: Pixels) -> Pixels:
        return self.table.apply(pixels, lambda rgba: without_alpha(finished(rgba, self.levels, pixels.dtype)))

    def render(self, box: Box, shrink: int = 1) -> Pixels:
        picture = self._recolour(self.page.cut(box, shrink))
        return np.ascontiguousarray(picture[..., 0]) if self.grey else picture

    def strips(self, progress: Progress) -> Iterator[Pixels]:
        if self.grey or self.page.pixels.dtype != np.uint8:
            return super().strips(progress)
        recall = remembering(self._recolour)
        return in_strips(lambda box: recall(self.page.cut(box)), (0, 0, *self.size), progress)


@dataclass(frozen=True, eq=False)
class NeighbourRenderer(Renderer):
    """For work that looks at neighbours. It is done on a larger box, whose rim is then cut off."""

    reach: int
    draw: Callable[[Box, int], Array]  # floats on 0 to 1, for a box and a shrink
    levels: Levels = field(default_factory=Levels)

    @property
    def margin(self) -> int:
        return self.reach

    def render(self, box: Box, shrink: int = 1) -> Pixels:
        wide = grown(box, -(-self.reach // shrink), self.page.size_at(shrink))
        x, y = wide[:2]
        wanted = cut(self.draw(wide, shrink), (box[0] - x, box[1] - y, box[2] - x, box[3] - y))
        return finished(np.ascontiguousarray(wanted), self.levels, self.page.pixels.dtype)
