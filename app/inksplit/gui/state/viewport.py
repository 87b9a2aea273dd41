"""Which part of the page a pane shows. Lengths on the screen are in device pixels."""

from dataclasses import dataclass, replace

import numpy as np

from inksplit.basics import Box, Size

Point = tuple[float, float]
CLOSEST = 64.0
ZOOMS = (
    1 / 64,
    1 / 32,
    1 / 16,
    1 / 12,
    1 / 8,
    1 / 6,
    1 / 4,
    1 / 3,
    1 / 2,
    2 / 3,
    1,
    2,
    3,
    4,
    6,
    8,
    12,
    16,
    32,
    CLOSEST,
)


@dataclass(frozen=True)
class Viewport:
    scale: float = 1.0  # device pixels to a pixel of the page
    left: int = 0  # the page's corner within the pane; whole, so that 1:1 is crisp
    top: int = 0

    def to_page(self, point: Point) -> Point:
        return (point[0] - self.left) / self.scale, (point[1] - self.top) / self.scale

    def to_pane(self, point: Point) -> Point:
        return point[0] * self.scale + self.left, point[1] * self.scale + self.top

    def pixel_at(self, point: Point) -> tuple[int, int]:
        """The pixel drawn at the device pixel that holds this point."""
        x, y = self.to_page((np.floor(point[0] + 1e-6) + 0.5, np.floor(point[1] + 1e-6) + 0.5))
        return int(np.floor(x)), int(np.floor(y))

    def panned(self, by: Point) -> "Viewport":
        return replace(self, left=self.left + round(by[0]), top=self.top + round(by[1]))

    def zoomed(self, scale: float, about: Point) -> "Viewport":
        x, y = self.to_page(about)
        return Viewport(scale, round(about[0] - x * scale), round(about[1] - y * scale))

    def kept_in(self, pane: Size, page: Size) -> "Viewport":
        """Some of the page always stays in sight."""
        left, top = (
            int(
                np.clip(at, min(40, side * self.scale) - side * self.scale, room - min(40, side * self.scale))
            )
            for at, room, side in zip((self.left, self.top), pane, page)
        )
        return Viewport(self.scale, left, top)

    def visible(self, pane: Size, page: Size) -> Box:
        left, top = np.clip(np.floor(self.to_page((0, 0))), 0, np.array(page) - 1).astype(int).tolist()
        right, bottom = np.clip(np.ceil(self.to_page(pane)), (left + 1, top + 1), page).astype(int).tolist()
        return left, top, right, bottom


def fitted(pane: Size, page: Size) -> Viewport:
    scale = min(max(pane[0] - 12, 1) / page[0], max(pane[1] - 12, 1) / page[1], CLOSEST)
    return Viewport(scale, round((pane[0] - scale * page[0]) / 2), round((pane[1] - scale * page[1]) / 2))


def next_zoom(scale: float, direction: int) -> float:
    steps = [zoom for zoom in ZOOMS[::direction] if (zoom / scale) ** direction > 1.01]
    return steps[0] if steps else scale
