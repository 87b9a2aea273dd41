"""Which part of the page a pane shows, and which way up. Lengths on the screen are in device pixels."""

from dataclasses import dataclass, field, replace

import numpy as np

from inksplit.basics import Array, Box, Size
from inksplit.case.bench import Orientation, Point

CLOSEST = 64.0
ZOOMS = (*(1 / n for n in (64, 32, 16, 12, 8, 6, 4, 3, 2, 1.5)), 1, 2, 3, 4, 6, 8, 12, 16, 32, CLOSEST)
IN_SIGHT = 40  # of the page always stays in the pane
RIM = 6  # is left around a page that is fitted


def corners(box: tuple[float, float, float, float]) -> list[Point]:
    left, top, right, bottom = box
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def _bounds(points: list[Point]) -> Array:
    return np.r_[np.min(points, axis=0), np.max(points, axis=0)]


@dataclass(frozen=True)
class Viewport:
    scale: float = 1.0  # device pixels to a pixel of the page
    left: int = 0  # where the page's first corner lies in the pane; whole, so that 1:1 is crisp
    top: int = 0
    orientation: Orientation = field(default_factory=Orientation)

    def to_page(self, point: Point) -> Point:
        x, y = (point[0] - self.left, point[1] - self.top) @ self.orientation.axes / self.scale
        return float(x), float(y)

    def to_pane(self, point: Point) -> Point:
        x, y = self.orientation.axes @ point * self.scale
        return float(x) + self.left, float(y) + self.top

    def on_pane(self, box: Box) -> Array:
        """The left, top, right and bottom of the upright box that holds a part of the page."""
        return _bounds(list(map(self.to_pane, corners(box))))

    def on_page(self, area: Box) -> Array:
        """The same for a part of the pane."""
        return _bounds(list(map(self.to_page, corners(area))))

    def pixel_at(self, point: Point) -> tuple[int, int]:
        """The pixel drawn at the device pixel that holds this point."""
        x, y = self.to_page((np.floor(point[0] + 1e-6) + 0.5, np.floor(point[1] + 1e-6) + 0.5))
        return int(np.floor(x)), int(np.floor(y))

    def panned(self, by: Point) -> "Viewport":
        return replace(self, left=self.left + round(by[0]), top=self.top + round(by[1]))

    def about(self, fixed: Point, scale: float, orientation: Orientation) -> "Viewport":
        """Zoomed or turned, with one point of the pane showing the same point of the page."""
        x, y = Viewport(scale, 0, 0, orientation).to_pane(self.to_page(fixed))
        return Viewport(scale, round(fixed[0] - x), round(fixed[1] - y), orientation)

    def kept_in(self, pane: Size, page: Size) -> "Viewport":
        low, high = self.on_pane((0, 0, *page)).reshape(2, 2)
        sight = np.minimum(IN_SIGHT, high - low)
        x, y = np.clip(0, sight - high, pane - sight - low)
        return self.panned((x, y))

    def visible(self, pane: Size, page: Size) -> Box:
        low, high = self.on_page((0, 0, *pane)).reshape(2, 2)
        left, top = np.clip(np.floor(low), 0, np.array(page) - 1).astype(int).tolist()
        right, bottom = np.clip(np.ceil(high), (left + 1, top + 1), page).astype(int).tolist()
        return left, top, right, bottom


def fitted(pane: Size, page: Size, orientation: Orientation) -> Viewport:
    low, high = Viewport(orientation=orientation).on_pane((0, 0, *page)).reshape(2, 2)
    scale = float(min(*np.maximum(np.subtract(pane, 2 * RIM), 1) / (high - low), CLOSEST))
    left, top = np.rint((pane - scale * (low + high)) / 2).astype(int).tolist()
    return Viewport(scale, left, top, orientation)


def next_zoom(scale: float, direction: int) -> float:
    steps = [zoom for zoom in ZOOMS[::direction] if (zoom / scale) ** direction > 1.01]
    return steps[0] if steps else scale
