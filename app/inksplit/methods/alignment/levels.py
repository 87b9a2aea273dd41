"""A picture as a pyramid: itself, then ever smaller copies, each pixel the mean of four."""

from collections.abc import Sequence
from typing import Protocol

import cv2
import numpy as np

from inksplit.basics import Array, Box, Pixels, Plane, Points, Size


class Level(Protocol):
    """Pixels, or something that works them out as it is cut."""

    @property
    def shape(self) -> tuple[int, ...]: ...

    def __getitem__(self, part: tuple[slice, slice], /) -> Array: ...


Levels = Sequence[Level]


def size_of(level: Level) -> Size:
    return level.shape[1], level.shape[0]


def level_within(levels: Levels, pixels: float) -> int:
    """The largest level that has no more than so many pixels."""
    small = (index for index, level in enumerate(levels) if level.shape[0] * level.shape[1] <= pixels)
    return next(small, len(levels) - 1)


def level_for(levels: Levels, step: float) -> int:
    """The level to sample every `step` pixels: samples fall under 1.5 of its own apart, and skip none."""
    return int(np.clip(np.floor(np.log2(max(step, 1) / 0.75)), 0, len(levels) - 1))


def to_level(places: Points, level: int) -> Points:
    """Places on the whole picture, in a level's pixels. A negative level goes the other way."""
    return (places + 0.5) / 2.0**level - 0.5


def cut(level: Level, box: Box) -> Pixels:
    """A box of a level. Beyond the level's edge, the edge is repeated."""
    width, height = size_of(level)
    left, top = min(max(box[0], 0), width - 1), min(max(box[1], 0), height - 1)
    right, bottom = max(min(box[2], width), left + 1), max(min(box[3], height), top + 1)
    part = level[top:bottom, left:right].reshape(bottom - top, right - left, -1)
    if (left, top, right, bottom) == box:
        return part
    rows, columns = np.arange(box[1] - top, box[3] - top), np.arange(box[0] - left, box[2] - left)
    return part.take(rows, 0, mode="clip").take(columns, 1, mode="clip")


def grey(pixels: Pixels) -> Plane:
    """The mean of the bands, as float32 in the file's own units."""
    bands = pixels.shape[2]
    return cv2.transform(pixels.astype(np.float32), np.full((1, bands), 1 / bands))
