"""A picture of the page, drawn from cached tiles. What a frame has no time for waits for the next."""

import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count

import cv2
import numpy as np
from PySide6.QtGui import QImage

from inksplit.basics import Array, Box, Progress
from inksplit.gui.kind_view import Draw
from inksplit.gui.state.viewport import Viewport
from inksplit.gui.tasks.worker import Latest
from inksplit.imaging.marks import TILE
from inksplit.imaging.pyramid import Pyramid
from inksplit.imaging.strips import CORES

Key = tuple[int, int, int]  # level, column, row
BATCH = 0.04  # seconds after which the tiles made so far are shown
UNDRAWN = (90, 87, 85, 255)  # as the canvas is around the page
COARSEST = 8  # a tile of marks shrinks to one pixel here


def level_for(scale: float, levels: int) -> int:
    return int(np.clip(np.floor(np.log2(1 / scale) + 0.25), 0, min(levels - 1, COARSEST)))


def _tile(render: Draw, key: Key, box: Box) -> Array:
    return cv2.cvtColor(render(box, 2 ** key[0]), cv2.COLOR_RGB2BGRA)


def _tiles(render: Draw, boxes: dict[Key, Box], progress: Progress) -> dict[Key, Array]:
    """As many as every core can make in one batch's time, and at least one on each."""
    deadline = time.perf_counter() + BATCH

    def make(index: int, key: Key) -> Array | None:
        progress(0)
        return _tile(render, key, boxes[key]) if index < CORES or time.perf_counter() < deadline else None

    with ThreadPoolExecutor(CORES) as pool:
        return {key: tile for key, tile in zip(boxes, pool.map(make, count(), boxes)) if tile is not None}


class Tiles:
    """Only the window's thread touches it. With a `lane`, tiles are made there, and `arrived` is told."""

    def __init__(self, lane: Latest | None = None, arrived: Callable[[], None] = lambda: None) -> None:
        self.lane, self._arrived = lane, arrived
        self._render: Draw | None = None
        self._sizes: list[tuple[int, ...]] = []
        self._tiles: dict[Key, Array] = {}  # BGRA, the least recently drawn first
        self._fresh: set[Key] = set()
        self._room = 64

    def __bool__(self) -> bool:
        return self._render is not None

    def clear(self) -> None:
        self._render, self._tiles, self._fresh = None, {}, set()
        if self.lane:
            self.lane.drop()

    def show(self, page: Pyramid, render: Draw, changed: Iterable[tuple[int, int]] | None) -> None:
        """`changed` are the full-size tiles that differ from before, or None for all of them."""
        self._render, self._sizes = render, [level.shape[1::-1] for level in page.levels]
        if changed is None:
            self._fresh = set()
        for column, row in changed or ():
            self._fresh.difference_update((n, column >> n, row >> n) for n in range(len(self._sizes)))

    def _box(self, key: Key) -> Box:
        level, column, row = key
        width, height = self._sizes[level]
        return column * TILE, row * TILE, min((column + 1) * TILE, width), min((row + 1) * TILE, height)

    def _make(self, keys: list[Key], deadline: float) -> None:
        """Some of these: here and now until the deadline, or else on the lane."""
        render = self._render
        assert render

        def keep(tiles: dict[Key, Array]) -> None:
            self._tiles |= tiles
            if render is self._render:
                self._fresh.update(tiles)

        def receive(tiles: dict[Key, Array]) -> None:
            keep(tiles)
            self._arrived()

        if not self.lane:
            for key in keys:
                keep({key: _tile(render, key, self._box(key))})
                if time.perf_counter() > deadline:
                    break
        elif keys and not self.lane.busy:
            self.lane.submit(partial(_tiles, render, {key: self._box(key) for key in keys}), receive)

    def _stand_in(self, key: Key) -> Array:
        """A tile that is not ready, enlarged from a coarser level."""
        level, column, row = key
        top, (left, upper, right, bottom) = min(len(self._sizes) - 1, COARSEST), self._box(key)
        for up in range(top - level + 1):
            width, height = self._sizes[level + up]
            parent = level + up, min(column >> up, (width - 1) // TILE), min(row >> up, (height - 1) // TILE)
            if parent in self._tiles:
                break
        else:
            if self.lane:
                return np.full((bottom - upper, right - left, 4), UNDRAWN, np.uint8)
            self._make([parent], 0)
        shrink = 0.5**up
        move = np.array(
            [[shrink, 0, left * shrink - parent[1] * TILE], [0, shrink, upper * shrink - parent[2] * TILE]]
        )
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(
            self._tiles[parent], move, (right - left, bottom - upper), None, flags, cv2.BORDER_REPLICATE
        )

    def _mosaic(self, level: int, box: Box, deadline: float) -> tuple[Array, bool]:
        left, top, right, bottom = box
        keys = [
            (level, column, row)
            for row in range(top // TILE, (bottom - 1) // TILE + 1)
            for column in range(left // TILE, (right - 1) // TILE + 1)
        ]
        self._make([key for key in keys if key not in self._fresh], deadline)
        mosaic = np.empty((bottom - top, right - left, 4), np.uint8)
        for key in keys:
            if key in self._tiles:
                self._tiles[key] = tile = self._tiles.pop(key)
            else:
                tile = self._stand_in(key)
            x, y = key[1] * TILE - left, key[2] * TILE - top
            part = tile[max(-y, 0) : len(mosaic) - y, max(-x, 0) : mosaic.shape[1] - x]
            mosaic[max(y, 0) :, max(x, 0) :][: part.shape[0], : part.shape[1]] = part
        self._room = max(self._room, 2 * len(keys))
        for key in list(self._tiles)[: -self._room]:
            del self._tiles[key]
            self._fresh.discard(key)
        return mosaic, self._fresh.issuperset(keys)

    def draw(self, viewport: Viewport, area: Box, deadline: float) -> tuple[QImage, bool]:
        """An `area` of the pane that lies on or about the page, and whether it is final."""
        level, orientation = level_for(viewport.scale, len(self._sizes)), viewport.orientation
        low, high = viewport.on_page(area).reshape(2, 2) / 2**level
        last = np.array(self._sizes[level]) - 1
        left, top = np.clip(low - 1, 0, last).astype(int).tolist()
        right, bottom = (np.clip(high + 1, 0, last).astype(int) + 1).tolist()
        mosaic, final = self._mosaic(level, (left, top, right, bottom), deadline)
        size = area[2] - area[0], area[3] - area[1]
        image = QImage(*size, QImage.Format.Format_RGB32)
        pixels = np.frombuffer(image.bits(), np.uint8).reshape(size[1], size[0], 4)
        # From a pixel of the area to the mosaic, where the middle of its first pixel is at 0.5.
        steps = orientation.axes.T / (viewport.scale * 2**level)
        start = np.divide(viewport.to_page((area[0] + 0.5, area[1] + 0.5)), 2**level) - (left, top)
        crisp = viewport.scale >= 2 or (viewport.scale == 1 and orientation.is_square)  # pixels as squares
        if crisp and not (orientation.turn or orientation.flipped):  # exactly, which warping is not
            xs, ys = ((start[n] + steps[0, 0] * np.arange(size[n])).astype(int) for n in (0, 1))
            columns = mosaic.view(np.uint32)[..., 0].take(xs, 1, mode="clip")
            columns.take(ys, 0, pixels.view(np.uint32)[..., 0], "clip")
        else:
            flags = (cv2.INTER_NEAREST if crisp else cv2.INTER_LINEAR) | cv2.WARP_INVERSE_MAP
            cv2.warpAffine(
                mosaic, np.column_stack([steps, start - 0.5]), size, pixels, flags, cv2.BORDER_REPLICATE
            )
        return image, final
