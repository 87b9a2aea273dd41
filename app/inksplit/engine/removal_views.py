"""The pictures of a separation."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from inksplit.basics import Array, Box, Image, Pixels, Progress
from inksplit.case.work import Levels
from inksplit.engine.passes import Working
from inksplit.engine.renderers import Renderer, TableRenderer, finished
from inksplit.engine.sources import Source
from inksplit.imaging.strips import STRIP
from inksplit.methods.removal.model import Recoloured
from inksplit.methods.removal.picture import Uncovered, block_side

COLOUR_VIEWS = ("undesired-removed", "desired-removed")
AMOUNT_SHADE = 0.75  # how far an average stroke darkens an amount view, leaving room for heavier ones
GREY_SHADE = 0.4  # and how far it takes a view on grey from the middle
Left = Uncovered | Recoloured  # what a pass leaves of a page


@dataclass(frozen=True, eq=False)
class Drawn(Renderer):
    """For a picture that finds its own neighbours."""

    draw: Callable[[Box, int], Image]
    reach: int = 0
    levels: Levels = field(default_factory=Levels)

    @property
    def margin(self) -> int:
        return self.reach

    def strips(self, progress: Progress) -> Iterator[Pixels]:
        """Block by block, since a block's floats stay in the processor's cache."""
        side = block_side(self.reach)
        blocks_down = math.ceil(STRIP / (side * self.size[0]))  # so that no strip cuts through a block
        return self._in_pieces(side, blocks_down * side, progress)

    def render(self, box: Box, shrink: int = 1) -> Pixels:
        image, channels = self.draw(box, shrink), self.page.pixels.shape[2]
        if image.shape[2] != channels:
            image = image.mean(2, keepdims=True).repeat(channels, 2)
        return finished(np.ascontiguousarray(image), self.levels, self.page.pixels.dtype)


def doubts_of(seers: Sequence[Uncovered], box: Box, shrink: int) -> Array:
    """Any pass may be blind, but only the last can leave a colour unexplained."""
    *earlier, doubts = (each.doubts(box, shrink) for each in seers)
    for each in earlier:
        doubts[..., 0] |= each[..., 0]
    return doubts


def _shade(amounts: Array, view: str) -> Array:
    """One grey band, from the amounts of the desired ink, of the undesired and of the rest."""
    desired, undesired, rest = np.moveaxis(amounts, -1, 0)[..., None]
    if view in ("residual", "false-colour"):
        return 0.5 + GREY_SHADE * (rest if view == "residual" else desired - undesired)
    return 1 - AMOUNT_SHADE * (desired if view == "desired-amount" else undesired)


def picture_of(
    source: Source, left: Left, seers: Callable[[], list[Uncovered]], view: str, levels: Levels
) -> Renderer:
    """A view of the last pass. `source` is the page's own, whatever bands the passes were given."""
    own = isinstance(left, Uncovered) or not source.stack  # whether its colours are the scan's

    def draw(box: Box, shrink: int) -> Image:
        if view in COLOUR_VIEWS:
            colours = left.read(box, shrink)[..., : left.channels]
            return source.to_output(colours) if own else colours
        if view == "limits":
            blind, unexplained, _ = np.moveaxis(doubts_of(seers(), box, shrink), 2, 0)
            return 1 - np.maximum(blind, unexplained / 2, dtype=np.float32)[..., None]
        return _shade(left.amounts(box, shrink), view)

    if isinstance(left, Recoloured) and isinstance(left.page, Working) and own and view != "limits":
        if view in COLOUR_VIEWS:
            shown = source.colours.then(left.remove).then(source.to_output)
        else:
            shown = source.colours.then(lambda rgb: _shade(left.measure(rgb), view).repeat(3, 1))
        return TableRenderer(source.page, shown.table, levels)
    draw((0, 0, 1, 1), 1)  # so that its grids are made, or refused, here and not at the first paint
    return Drawn(source.page, draw, left.margin, levels)
