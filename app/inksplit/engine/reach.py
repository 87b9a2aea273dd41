"""Showing where a capture does not reach."""

from dataclasses import dataclass, replace

import numpy as np

from inksplit.basics import Box, Pixels, Plane
from inksplit.colour.table import full_scale
from inksplit.engine.bands import Stack
from inksplit.engine.renderers import Renderer
from inksplit.engine.result import Result

PITCH = 12  # pixels between the lines of the hatching
GROUND, LINE = 0.72, 0.55  # of white


def hatched(pixels: Pixels, reached: Plane, box: Box) -> Pixels:
    """The pixels of a box, with grey hatching in place of those that are not reached."""
    if reached.all():
        return pixels
    y, x = np.nonzero(~reached)
    shades = np.where((x + box[0] + y + box[1]) % PITCH < 2, LINE, GROUND) * full_scale(pixels)
    pixels = pixels.copy()
    np.atleast_3d(pixels)[y, x] = shades[:, None]
    return pixels


@dataclass(frozen=True, eq=False)
class HatchedRenderer(Renderer):
    picture: Renderer
    stack: Stack

    @property
    def margin(self) -> int:
        return self.picture.margin

    def render(self, box: Box, shrink: int = 1) -> Pixels:
        return hatched(self.picture.render(box, shrink), self.stack.reached(box, shrink), box)


def within_reach(result: Result) -> Result:
    """The result, hatched wherever one of its captures does not reach."""
    stack = result.source.stack
    if not stack:
        return result
    return replace(result, picture=HatchedRenderer(result.picture.page, result.picture, stack))
