"""A cleaned copy of a page."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from inksplit.basics import Box, Pixels, Progress
from inksplit.colour.table import full_scale
from inksplit.engine.renderers import Renderer
from inksplit.imaging.pyramid import Pyramid
from inksplit.imaging.strips import in_strips
from inksplit.methods.cleaning.steps import Cleaning, Step, fit_steps

MEASURING = 0.2  # of the time


@dataclass(frozen=True, eq=False)
class CleaningRenderer(Renderer):
    """The steps are measured in the scan's own pixels, so they work on whole rows at full size."""

    steps: list[Step]

    @property
    def margin(self) -> int:
        return sum(step.reach for step in self.steps)

    def render(self, box: Box, shrink: int = 1) -> Pixels:
        left, top, right, bottom = (shrink * edge for edge in box)
        pixels, first = self.page.pixels, max(top - self.margin, 0)
        white = np.float32(full_scale(pixels))
        rows = pixels[first : bottom + self.margin] / white
        for step in self.steps:
            rows = step.apply(rows, first)
        wanted = rows[top - first : bottom - first : shrink, left:right:shrink]
        return np.rint(np.clip(wanted, 0, 1) * white).astype(pixels.dtype)

    def strips(self, progress: Progress) -> Iterator[Pixels]:
        return in_strips(self.render, (0, 0, *self.size), progress, 8 * self.margin + 1)


def cleaned(page: Pyramid, cleaning: Cleaning, progress: Progress) -> tuple[Pixels, tuple[str, ...]]:
    """The pixels, and what each step did, in words for the record."""
    steps = fit_steps(page.pixels, cleaning, lambda share: progress(MEASURING * share))
    renderer, pixels, top = CleaningRenderer(page, steps), np.empty_like(page.pixels), 0
    for strip in renderer.strips(lambda share: progress(MEASURING + (1 - MEASURING) * share)):
        pixels[top : top + len(strip)] = strip
        top += len(strip)
    return pixels, tuple(step.record for step in steps)
