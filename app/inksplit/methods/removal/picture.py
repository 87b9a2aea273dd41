"""A page with its cover taken away.

A pixel is changed only near signs of the cover, so a third ink that merely looks like an overlap is safe
elsewhere. The page is drawn in fixed blocks, so no pixel depends on the box in which it is asked for.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

import cv2
import numpy as np

from inksplit.basics import Array, Box, Colours, Image, Plane, Points
from inksplit.methods.removal.marks import BROAD, REACH
from inksplit.methods.removal.overlap import Grid, Overlap, ramp
from inksplit.methods.removal.page import Evened, lengths, power_of_two, whole

BLOCK = 256  # pixels; small enough to stay in the processor's cache
NEAR = (0.005, 0.015)  # the shares of its surroundings that are cover, over which a pixel comes to be redrawn
NOWHERE: Box = (0, 0, 0, 0)

Draw = Callable[[Box, int], Image]


def block_side(margin: float) -> int:
    """Large enough for its margin to cost little."""
    return max(BLOCK, power_of_two(8 * margin))


def _cut(image: Array, box: Box, within: Box) -> Array:
    """The part `box` of a picture of `within`."""
    return image[box[1] - within[1] : box[3] - within[1], box[0] - within[0] : box[2] - within[0]]


def _every(image: Image, step: int) -> Image:
    """One pixel in so many, each way."""
    return image[::step].take(np.arange(0, image.shape[1], step), axis=1)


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

    def _near_cover(self, block: Box, shrink: int) -> tuple[Image, Box, Plane | None]:
        """A block's colours, the box that is near the cover, and how far each of its pixels is to be redrawn.

        That runs from 0 to 1, and is None if all are 1. The box may be empty.
        """
        page = self.evened.page
        if self.model.only:
            return page.read(block, shrink), block, None
        every = min(power_of_two(min(self.model.widths) / shrink / 2), 16)  # pixels between those tested
        reach = max(round(self.margin / shrink / every), 1)
        rim, (width, height) = every * (reach + 1), whole(page, shrink)[2:]
        left, top = max(block[0] - rim, 0), max(block[1] - rim, 0)
        wide = left, top, min(block[2] + rim, width), min(block[3] + rim, height)
        around = page.read(wide, shrink)
        colours, tested = _cut(around, block, wide), _every(around, every)
        box = left // every, top // every, left // every + tested.shape[1], top // every + tested.shape[0]
        signs = self._look_up(self.model.drawing[1], tested, box, shrink * every)
        near = ramp(cv2.blur(signs, (2 * reach + 1,) * 2), NEAR)
        if near.min() == 1:
            return colours, block, None
        x, y, across, down = cv2.boundingRect((near > 0).view(np.uint8))
        # Enlarging spreads each value by less than one step.
        steps = np.array([[x - 1, y - 1], [x + across + 1, y + down + 1]])
        corners = np.clip(every * steps + (left, top), block[:2], block[2:])
        if not across or (corners[0] == corners[1]).any():
            return colours, NOWHERE, None
        part = cast(Box, tuple(corners.ravel().tolist()))
        return colours, part, _cut(cv2.resize(near, None, fx=every, fy=every), part, wide)

    def _change(self, ratios: Image, white: Image) -> Image:
        """To the scan's channels, if the cover is near. It overwrites `ratios`."""
        found, channels = self.model.drawing[0].at(self.model.places(ratios)), self.channels
        change = _scaled(ratios[..., :channels], cv2.extractChannel(found, 3))
        change += cv2.cvtColor(found, cv2.COLOR_RGBA2RGB)[..., :channels]
        change *= white[..., :channels]
        return change

    def _redrawn(self, block: Box, shrink: int) -> Image:
        colours, part, near = self._near_cover(block, shrink)
        if part == NOWHERE:
            return colours
        change = self._change(*self._ratios(_cut(colours, part, block), part, shrink))
        result = colours.copy()
        _cut(result, part, block)[..., : self.channels] += change if near is None else _scaled(change, near)
        return result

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
            colours, part, near = self._near_cover(block, shrink)
            blind, foreign, sure, _ = cv2.split(self._look_up(self.model.doubts, colours, block, shrink))
            beside = np.zeros(blind.shape, bool)
            if part != NOWHERE:
                _cut(beside, part, block)[:] = True if near is None else near > 0.5
            # Reducing blends a plainly read stroke with its cover, which is no cause for doubt.
            if shrink > 1:
                blind *= cv2.dilate(sure, np.ones((3, 3), np.uint8)) < 1
            return np.dstack([(blind > 1) & beside, foreign > 1, beside])

        return self._in_blocks(draw, box, shrink)


def _scaled(image: Image, by: Plane) -> Image:
    """In place. NumPy is slow to spread a plane over a short last axis."""
    image *= cv2.cvtColor(by, cv2.COLOR_GRAY2RGB) if image.shape[2] == 3 else by[..., None]
    return image
