"""A page as removal reads it: every colour as a ratio to the paper beside it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

import cv2
import numpy as np

from inksplit.basics import Array, Box, Colours, Image, Points, Values
from inksplit.colour.srgb import OFFSET
from inksplit.methods.paper import PaperMap
from inksplit.methods.samples import draw

MOST_CAPTURES = 9  # bands; more are averaged with their neighbours
LIFTED = 2.5  # stroke widths: a mark narrower than this is no part of the ground
GOLDEN = (5**0.5 - 1) / 2


class Page(Protocol):
    """The scan's own channels come first among the bands, then any aligned captures."""

    @property
    def size(self) -> tuple[int, int]: ...

    @property
    def channels(self) -> int:
        """3, or 1 for a grey scan."""

    def read(self, box: Box, shrink: int = 1) -> Image:
        """A box of the page reduced `shrink` times, a power of two. The box is in reduced pixels."""

    def at(self, points: Points) -> Colours: ...


@dataclass(frozen=True, eq=False)
class Held:
    """A page whose every pixel is at hand."""

    image: Image
    channels: int = 3

    @property
    def size(self) -> tuple[int, int]:
        return self.image.shape[1], self.image.shape[0]

    def read(self, box: Box, shrink: int = 1) -> Image:
        left, top, right, bottom = (side * shrink for side in box)
        part, size = self.image[top:bottom, left:right], (box[2] - box[0], box[3] - box[1])
        if shrink == 1:
            return part
        bands = np.moveaxis(part, 2, 0)
        return np.dstack([cv2.resize(band, size, interpolation=cv2.INTER_AREA) for band in bands])

    def at(self, points: Points) -> Colours:
        return self.image[points[:, 1], points[:, 0]]


def lengths(vectors: Array) -> Values:
    return np.sqrt(np.einsum("...i,...i", vectors, vectors))


def whole(page: Page, shrink: int) -> Box:
    return 0, 0, page.size[0] // shrink, page.size[1] // shrink


def power_of_two(most: float) -> int:
    """The greatest that is no more than `most`, or 1."""
    return 1 << max(int(most).bit_length() - 1, 0)


@dataclass(frozen=True, eq=False)
class Evened:
    """A page divided by its paper. With the sRGB curve's offset added, a shadow leaves the ratio as it is."""

    page: Page
    paper: PaperMap
    ground: PaperMap | None = None  # one more band: see `with_ground`

    @cached_property
    def _grouping(self) -> Array | None:
        channels, bands = self.page.channels, len(self.paper.usual)
        if bands - channels <= MOST_CAPTURES:
            return None
        captures = np.arange(bands - channels) * MOST_CAPTURES // (bands - channels)
        members = np.r_[:channels, channels + captures][:, None] == np.arange(channels + MOST_CAPTURES)
        return (members / members.sum(0)).astype(np.float32)

    @cached_property
    def white(self) -> PaperMap:
        """What colours are divided by, once the offset is added to them."""
        return replace(self.paper, colours=self.paper.colours + np.float32(OFFSET))

    def ratios(self, colours: Array, white: Array, ground: Array | None = None) -> Array:
        ratios = colours + np.float32(OFFSET)
        ratios /= white
        if self._grouping is not None:
            ratios = ratios @ self._grouping
        return ratios if ground is None else np.concatenate([ratios, ground], -1)

    def at(self, points: Points) -> Colours:
        ground = self.ground.at(points) if self.ground else None
        return self.ratios(self.page.at(points), self.white.at(points), ground)

    def with_ground(self, width: float) -> "Evened":
        """With one more band: the page's lightness once strokes of this width are lifted off by a closing.

        A stain shows in it and writing does not, much as in an infrared picture of an ink that clears.
        """
        cell = power_of_two(min(width / 2, self.paper.cell))
        box, channels = whole(self.page, cell), self.page.channels
        shade = np.empty(box[:1:-1], np.float32)
        for top in range(0, box[3], 64):  # in strips, to spare memory
            strip = 0, top, box[2], min(top + 64, box[3])
            ratios = self.ratios(self.page.read(strip, cell), self.white.over(strip, cell))
            shade[top : top + 64] = ratios[..., :channels] @ np.full(channels, 1 / channels, np.float32)
        disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (round(LIFTED * width / cell) | 1,) * 2)
        ground = cv2.morphologyEx(cv2.blur(shade, (3, 3)), cv2.MORPH_CLOSE, disc)
        return replace(self, ground=replace(self.paper, colours=ground[..., None], cell=cell))

    def around(self, points: Points, steps: Array) -> Array:
        """(points, steps, bands): the ratios at each of these (x, y) steps from each point."""
        starts = points + np.outer(np.arange(len(points)), (GOLDEN, 2**0.5)) % 1  # anywhere within the pixel
        moved = np.clip((starts[:, None] + steps).astype(np.intp), 0, np.subtract(self.page.size, 1))
        return self.at(moved.reshape(-1, 2)).reshape(len(points), len(steps), -1)


def stroke_width(evened: Evened, cores: Points) -> float:
    """The width in pixels, at half their depth, of the broader strokes through these points."""
    cores, reaches = draw(cores, 120), 2 ** (np.arange(-1, 24) / 3)
    turns = np.arange(8) * np.pi / 4
    steps = reaches[:, None, None] * np.column_stack([np.cos(turns), np.sin(turns)])
    centres, around = evened.at(cores) - 1, evened.around(cores, steps.reshape(-1, 2)) - 1
    depths = np.einsum("nsb,nb->ns", around, centres / lengths(centres)[:, None] ** 2)
    inside = np.logical_and.accumulate(depths.reshape(len(cores), -1, 8) > 0.5, axis=1)
    edges = (np.r_[0, reaches] + np.r_[reaches, reaches[-1]]) / 2
    rays = edges[inside.sum(1)]
    widths = np.sort((rays[:, :4] + rays[:, 4:]).min(1))
    width = max(widths[len(widths) // 2 : 9 * len(widths) // 10 + 1].mean(), 1)
    return float(2 ** (round(3 * np.log2(width)) / 3))  # no finer than was measured, so that it is steady


def lattice(box: Box, most: int) -> tuple[Points, float]:
    """About `most` evenly spread pixels of a box, and their spacing."""
    left, top, right, bottom = box
    spacing = max(np.sqrt((right - left) * (bottom - top) / most), 1)
    rows, columns = (max(round(side / spacing), 1) for side in (bottom - top, right - left))
    row, column = np.indices((rows, columns)).reshape(2, -1)
    # Each row and column starts elsewhere, so as not to keep step with ruling.
    x, y = (column + row * GOLDEN % 1) / columns, (row + column * GOLDEN % 1) / rows
    return np.column_stack([left + x * (right - left), top + y * (bottom - top)]).astype(np.intp), spacing


def beside(points: Points, others: Points, reach: float) -> Values:
    """Which points have several of the `others` within about `reach` pixels."""
    if not len(points) or not len(others):
        return np.zeros(len(points), bool)
    corner = np.minimum(points.min(0), others.min(0))
    (x, y), (across, down) = (((each - corner) / reach).astype(np.intp).T for each in (points, others))
    width, height = max(x.max(), across.max()) + 1, max(y.max(), down.max()) + 1
    counts = np.bincount(down * width + across, minlength=width * height).reshape(height, width)
    near = cv2.boxFilter(
        counts.astype(np.float32), -1, (3, 3), normalize=False, borderType=cv2.BORDER_CONSTANT
    )
    return near[y, x] >= 3
