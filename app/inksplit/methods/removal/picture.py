"""A page with its cover taken away.

A pixel is changed only near signs of the cover, so a third ink that merely looks like an overlap is safe
elsewhere. The page is drawn in fixed blocks, so no pixel depends on the box in which it is asked for.
"""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from inksplit.basics import Array, Box, Colours, Image, Plane, Points
from inksplit.methods.removal.marks import BROAD, REACH
from inksplit.methods.removal.overlap import Grid, Overlap, ramp
from inksplit.methods.removal.page import Evened, lengths, power_of_two, whole

BLOCK = 256  # pixels; small enough to stay in the processor's cache
NEAR = (0.005, 0.015)  # the shares of its surroundings that are cover, over which a pixel comes to be redrawn

Draw = Callable[[Box, int], Image]


def block_side(margin: float) -> int:
    """Large enough for its margin to cost little."""
    return max(BLOCK, power_of_two(8 * margin))


def _cut(image: Array, box: Box, within: Box) -> Array:
    """The part `box` of a picture of `within`."""
    return image[box[1] - within[1] : box[3] - within[1], box[0] - within[0] : box[2] - within[0]]


@dataclass(frozen=True, eq=False)
class Uncovered:
    """It is a Page itself, so another pass can follow."""

    evened: Evened
    model: Overlap

    @property
    def size(self) -> tuple[int, int]:
        return self.evened.page.size

    @property
    def channels(self) -> int:
        return self.evened.page.channels

    @property
    def margin(self) -> int:
        """How far the cover's signs reach, in pixels."""
        writing, cover = self.model.widths
        return round(REACH * min(writing, BROAD * cover))

    def _ratios(self, colours: Image, box: Box, shrink: int) -> tuple[Image, Image]:
        """And the white that they are ratios to."""
        evened, white = self.evened, self.evened.white.over(box, shrink)
        return evened.ratios(
            colours, white, evened.ground.over(box, shrink) if evened.ground else None
        ), white

    def _look_up(self, grid: Grid, colours: Image, box: Box, shrink: int) -> Image:
        return grid.at(self.model.places(self._ratios(colours, box, shrink)[0]))

    def _near_cover(self, block: Box, shrink: int) -> tuple[Image, Plane | float]:
        """A block's colours, and how far each pixel is to be redrawn, from 0 to 1."""
        page = self.evened.page
        if self.model.only:
            return page.read(block, shrink), 1.0
        every = min(power_of_two(min(self.model.widths) / shrink / 2), 16)  # pixels between those tested
        reach, (width, height) = max(round(self.margin / shrink / every), 1), whole(page, shrink)[2:]
        rim = every * (reach + 1)
        left, top = max(block[0] - rim, 0), max(block[1] - rim, 0)
        colours = page.read(
            wide := (left, top, min(block[2] + rim, width), min(block[3] + rim, height)), shrink
        )
        tested = colours[::every].take(np.arange(0, colours.shape[1], every), axis=1)
        box = left // every, top // every, left // every + tested.shape[1], top // every + tested.shape[0]
        signs = self._look_up(self.model.drawing[1], tested, box, shrink * every)
        near = ramp(cv2.blur(signs, (2 * reach + 1,) * 2), NEAR)
        least, most, *_ = cv2.minMaxLoc(near)
        if most == 0 or least == 1:
            return _cut(colours, block, wide), least
        return _cut(colours, block, wide), _cut(cv2.resize(near, None, fx=every, fy=every), block, wide)

    def _change(self, ratios: Image, white: Image) -> Image:
        """To the scan's channels, if the cover is near. It overwrites `ratios`."""
        found, channels = self.model.drawing[0].at(self.model.places(ratios)), self.channels
        change = _scaled(ratios[..., :channels], cv2.extractChannel(found, 3))
        change += cv2.cvtColor(found, cv2.COLOR_RGBA2RGB)[..., :channels]
        change *= white[..., :channels]
        return change

    def _redrawn(self, block: Box, shrink: int) -> Image:
        colours, near = self._near_cover(block, shrink)
        if isinstance(near, float) and not near:
            return colours
        result = self._change(*self._ratios(colours, block, shrink))
        if not isinstance(near, float):
            _scaled(result, near)
        result += colours[..., : self.channels]
        captures = colours[..., self.channels :]
        return np.dstack([result, captures]) if captures.size else result

    def _in_blocks(self, draw: Draw, box: Box, shrink: int) -> Image:
        side = block_side(self.margin / shrink)
        (width, height), rows = whole(self.evened.page, shrink)[2:], []
        for top in range(box[1] - box[1] % side, box[3], side):
            row = []
            for left in range(box[0] - box[0] % side, box[2], side):
                block = left, top, min(left + side, width), min(top + side, height)
                part = max(left, box[0]), max(top, box[1]), min(block[2], box[2]), min(block[3], box[3])
                row.append(_cut(draw(block, shrink), part, block))
            rows.append(np.hstack(row) if len(row) > 1 else row[0])
        return np.vstack(rows) if len(rows) > 1 else rows[0]

    def read(self, box: Box, shrink: int = 1) -> Image:
        """The scan's channels without the cover, then any captures as they were."""
        return self._in_blocks(self._redrawn, box, shrink)

    def at(self, points: Points) -> Colours:
        """For fitting. Only the blocks in which one of the points could change by much are drawn."""
        if not len(points):
            return self.evened.page.at(points)
        found = self.evened.page.at(points)
        change = self._change(self.evened.at(points)[None], self.evened.white.at(points)[None])[0]
        changing = np.flatnonzero(lengths(change) > self.model.chart.grain.size)
        blocks, which = np.unique(points[changing] // BLOCK, axis=0, return_inverse=True)
        for number, (left, top) in enumerate((BLOCK * blocks).tolist()):
            block = self.read((left, top, min(left + BLOCK, self.size[0]), min(top + BLOCK, self.size[1])))
            chosen = changing[which.ravel() == number]
            found[chosen] = block[points[chosen, 1] - top, points[chosen, 0] - left]
        return found

    def amounts(self, box: Box, shrink: int = 1) -> Image:
        """Of the inks to keep, of the cover, and of what neither accounts for."""

        def draw(block: Box, shrink: int) -> Image:
            return self._look_up(self.model.amounts, self.evened.page.read(block, shrink), block, shrink)

        return self._in_blocks(draw, box, shrink)[..., :3]

    def doubts(self, box: Box, shrink: int = 1) -> Array:
        """Three truths for each pixel: it cannot see there; no ink explains the colour; the cover is near."""

        def draw(block: Box, shrink: int) -> Array:
            colours, near = self._near_cover(block, shrink)
            blind, foreign, sure, _ = cv2.split(self._look_up(self.model.doubts, colours, block, shrink))
            beside = np.broadcast_to(near > 0.5, blind.shape)
            if (
                shrink > 1
            ):  # reducing blends a plainly read stroke with its cover, which is no cause for doubt
                blind *= cv2.dilate(sure, np.ones((3, 3), np.uint8)) < 1
            return np.dstack([(blind > 1) & beside, foreign > 1, beside])

        return self._in_blocks(draw, box, shrink)


def _scaled(image: Image, by: Plane) -> Image:
    """In place. NumPy is slow to spread a plane over a short last axis."""
    image *= cv2.merge([by] * image.shape[2]).reshape(image.shape)
    return image
