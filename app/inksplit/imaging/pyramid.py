"""Ever smaller copies of a page, so that any zoom draws about a screenful of pixels."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from inksplit.basics import Array, Box, Pixels, Size

SMALLEST = 256


def halve(pixels: Array) -> Array:
    """Each pixel is the mean of four. An odd last row or column is left out, so the grids stay aligned."""
    height, width = pixels.shape[0] // 2, pixels.shape[1] // 2
    half = cv2.resize(pixels[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA)
    return half.reshape(height, width, *pixels.shape[2:])  # OpenCV drops the axis of a single band


@dataclass(frozen=True, eq=False)
class Halved:
    """The half-size level, worked out as it is cut: stored, it would be three quarters of the pyramid."""

    pixels: Array

    @property
    def shape(self) -> tuple[int, int]:
        return self.pixels.shape[0] // 2, self.pixels.shape[1] // 2

    def __getitem__(self, part: tuple[slice, slice]) -> Array:
        rows, columns = (slice(2 * side.start, 2 * side.stop) for side in part)
        return halve(self.pixels[rows, columns])


Level = Array | Halved


@dataclass(frozen=True, eq=False)
class Pyramid:
    """A page's pixels. The smaller copies are made when one is first asked for."""

    pixels: Pixels

    @property
    def size(self) -> Size:
        return self.size_at(1)

    def size_at(self, shrink: int) -> Size:
        return self.pixels.shape[1] // shrink, self.pixels.shape[0] // shrink

    @cached_property
    def levels(self) -> tuple[Level, ...]:
        """Each half the size of the one before, down to about SMALLEST pixels."""
        levels: list[Level] = [self.pixels]
        while max(levels[-1].shape[:2]) > SMALLEST and min(levels[-1].shape[:2]) > 1:
            last = levels[-1]
            if isinstance(last, Halved):
                height, width = last.shape
                bands = (last[top : top + 64, 0:width] for top in range(0, height - 1, 64))
                levels.append(np.concatenate([halve(band) for band in bands]))
            else:
                levels.append(Halved(last) if last is self.pixels else halve(last))
        return tuple(levels)

    def cut(self, box: Box, shrink: int = 1) -> Pixels:
        """`shrink` is that of one of the levels, and `box` is in that level's pixels."""
        level = self.pixels if shrink == 1 else self.levels[shrink.bit_length() - 1]
        return level[box[1] : box[3], box[0] : box[2]]
