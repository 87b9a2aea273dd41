"""Ever smaller copies of a page, so that any zoom draws about a screenful of pixels."""

from dataclasses import dataclass

import cv2
import numpy as np

from inksplit.basics import Array

SMALLEST = 256


def halve(pixels: Array) -> Array:
    """Each pixel is the mean of four. An odd last row or column is left out, so the grids stay aligned."""
    height, width = pixels.shape[0] // 2, pixels.shape[1] // 2
    return cv2.resize(pixels[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA)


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


def pyramid(pixels: Array) -> tuple[Level, ...]:
    levels: list[Level] = [pixels]
    while max(levels[-1].shape[:2]) > SMALLEST and min(levels[-1].shape[:2]) > 1:
        last = levels[-1]
        if isinstance(last, Halved):
            height, width = last.shape
            bands = (last[top : top + 64, 0:width] for top in range(0, height - 1, 64))
            levels.append(np.concatenate([halve(band) for band in bands]))
        else:
            levels.append(Halved(last) if last is pixels else halve(last))
    return tuple(levels)
