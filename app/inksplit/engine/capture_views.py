"""Pictures of a page's captures, as 8-bit sRGB. They are for looking: no result is computed from them."""

from collections.abc import Callable

import numpy as np

from inksplit.basics import Box, Pixels
from inksplit.colour.table import to_integers
from inksplit.engine.bands import Layer
from inksplit.engine.reach import hatched
from inksplit.engine.screen import viewer
from inksplit.engine.sources import Source

Draw = Callable[[Box, int], Pixels]  # of a box of the page, at a shrink


def draw_scan(source: Source) -> Draw:
    show = viewer(source.scan.icc)
    return lambda box, shrink: show(source.original.cut(box, shrink))


def draw_capture(layer: Layer, stretched: bool = False) -> Draw:
    """A capture in its place, hatched where it does not reach. `stretched` makes its brightest near white."""
    picture = layer.picture
    show = viewer(picture.scan.icc)
    gain = max(0.92 / (picture.brightest * picture.brightening), 1) if stretched else 1

    def draw(box: Box, shrink: int) -> Pixels:
        values, reached = layer.read(box, shrink)
        return hatched(show(to_integers(gain * values, np.dtype(np.uint8))), reached, box)

    return draw


def draw_three(source: Source) -> Draw:
    """A source's chosen three bands as red, green and blue, each evened against its paper."""
    stack, page, show = source.stack, source.three.page, viewer(None)
    assert stack
    return lambda box, shrink: hatched(show(page.cut(box, shrink)), stack.reached(box, shrink), box)
