"""Ever smaller copies of a page, so that any zoom draws about a screenful of pixels."""

import cv2

from inksplit.basics import Array

SMALLEST = 256


def halve(pixels: Array) -> Array:
    """Each pixel is the mean of four. An odd last row or column is left out, so the grids stay aligned."""
    height, width = pixels.shape[0] // 2, pixels.shape[1] // 2
    return cv2.resize(pixels[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA)


def pyramid(pixels: Array) -> tuple[Array, ...]:
    levels = [pixels]
    while max(levels[-1].shape[:2]) > SMALLEST and min(levels[-1].shape[:2]) > 1:
        levels.append(halve(levels[-1]))
    return tuple(levels)
