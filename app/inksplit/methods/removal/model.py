"""A method that is a function of one pixel's colour, and a page seen through one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from inksplit.basics import Array, Box, Colours, Image, Points, Values, Vector
from inksplit.methods.removal.page import Page


class Model(Protocol):
    """Takes (N, 3) unclipped colours."""

    def remove(self, rgb: Colours) -> Colours:
        """The colours without the undesired ink."""

    def amount(self, rgb: Colours) -> Values:
        """How much desired ink there is: 0 on paper, 1 in an average painted stroke."""

    def residual(self, rgb: Colours) -> Values:
        """The signed part of each colour that neither ink accounts for, on the scale of `amount`."""


@dataclass(frozen=True, eq=False)
class Recoloured:
    """It is a Page itself, so another pass can follow."""

    page: Page
    model: Model
    other: Callable[[], Model]  # the same method with the inks' roles exchanged
    gain: Vector | None = None  # brings this page's paper to that of the page that was painted
    margin = 0

    @property
    def size(self) -> tuple[int, int]:
        return self.page.size

    @property
    def channels(self) -> int:
        return self.page.channels

    def remove(self, rgb: Colours) -> Colours:
        return self.model.remove(rgb) if self.gain is None else self.model.remove(rgb * self.gain) / self.gain

    def at(self, points: Points) -> Colours:
        return self.remove(self.page.at(points)).astype(np.float32)

    def read(self, box: Box, shrink: int = 1) -> Image:
        return self._each(self.remove, box, shrink)

    def measure(self, rgb: Colours) -> Array:
        """The amounts of the desired ink, of the undesired, and of what neither accounts for."""
        rgb = rgb if self.gain is None else rgb * self.gain
        return np.column_stack([self.model.amount(rgb), self.other().amount(rgb), self.model.residual(rgb)])

    def amounts(self, box: Box, shrink: int = 1) -> Image:
        return self._each(self.measure, box, shrink)

    def _each(self, function: Callable[[Colours], Array], box: Box, shrink: int) -> Image:
        image = self.page.read(box, shrink)
        return function(image.reshape(-1, 3)).reshape(image.shape).astype(np.float32, copy=False)
