"""Showing where a capture does not reach."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from inksplit.basics import Box, Pixels, Plane, Progress, Refusal
from inksplit.case.work import Work
from inksplit.colour.table import full_scale
from inksplit.engine.bands import Stack
from inksplit.engine.renderers import Renderer
from inksplit.engine.result import Result
from inksplit.engine.sources import Sources, mask_of

PITCH = 12  # pixels between the lines of the hatching
PROBES = 500  # pixels of an ink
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


def require_reach(work: Work, roles: Collection[str], sources: Sources, progress: Progress) -> None:
    """Refuse an ink in one of these roles that is painted only beyond a capture, where all reads as paper."""
    playing = {use.ink for use in work.analysis.uses if use.role in roles and use.role != "paper"}
    for page in work.pages if work.analysis.bands.captures else ():
        source = sources.of(page, work.analysis, progress)
        for ink in (each for each in work.inks if each.id in playing):
            mask = mask_of([ink], page, source.size)
            if source.stack and mask and not source.stack.at(mask.points(PROBES))[1].any():
                raise Refusal(
                    f"{ink.name} is painted only where a capture does not reach; paint it within every "
                    "capture, or leave that capture out."
                )


def within_reach(result: Result) -> Result:
    """The result, hatched wherever one of its captures does not reach."""
    stack = result.source.stack
    if not stack:
        return result
    return replace(result, picture=HatchedRenderer(result.picture.page, result.picture, stack))
