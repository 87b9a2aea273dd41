"""A picture of the page, drawn from cached tiles. What a frame has no time for waits for the next."""

import time
from collections.abc import Iterable

import cv2
import numpy as np
from PySide6.QtGui import QImage

from inksplit.basics import Array, Box
from inksplit.gui.kind_view import Draw
from inksplit.gui.state.viewport import Viewport
from inksplit.imaging.marks import TILE
from inksplit.imaging.pyramid import Pyramid

Key = tuple[int, int, int]  # level, column, row
COARSEST = 8  # a tile of marks shrinks to one pixel here


def level_for(scale: float, levels: int) -> int:
    return int(np.clip(np.floor(np.log2(1 / scale) + 0.25), 0, min(levels - 1, COARSEST)))


class Tiles:
    def __init__(self) -> None:
        self._render: Draw | None = None
        self._sizes: list[tuple[int, ...]] = []
        self._tiles: dict[Key, Array] = {}  # BGRA, the least recently drawn first
        self._fresh: set[Key] = set()
        self._room = 64

    def __bool__(self) -> bool:
        return self._render is not None

    def clear(self) -> None:
        self._render, self._tiles, self._fresh = None, {}, set()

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

    def _make(self, key: Key) -> None:
        assert self._render
        self._tiles[key] = cv2.cvtColor(self._render(self._box(key), 2 ** key[0]), cv2.COLOR_RGB2BGRA)
        self._fresh.add(key)

    def _stand_in(self, key: Key) -> Array:
        """A tile that is not ready, enlarged from a coarser level."""
        level, column, row = key
        top = min(len(self._sizes) - 1, COARSEST)
        for up in range(top - level + 1):
            width, height = self._sizes[level + up]
            parent = level + up, min(column >> up, (width - 1) // TILE), min(row >> up, (height - 1) // TILE)
            if parent in self._tiles:
                break
        else:
            self._make(parent)
        left, upper, right, bottom = self._box(key)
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
        for key in (key for key in keys if key not in self._fresh):
            self._make(key)
            if time.perf_counter() > deadline:
                break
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
