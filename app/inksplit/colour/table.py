"""Colour tables: the one way a function of colour is applied to pixels, on screen and in exports."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from inksplit.basics import Array, Colours, Image, Pixels

# Closer together near black, where optical density bends fastest. The last lies beyond white, so that
# every colour has a node on each side of it.
NODES = np.r_[0, 0.5, 1, 2, 3, 4.5, 6, 8, 10.5, 13, 16, np.linspace(20, 256, 54)] / 255
SIDE = len(NODES)
ROW = 256  # pixels are looked up in whole rows, so none falls to a loop's tail and rounds differently
BLOCK = 128 * ROW  # small enough to stay in the processor's cache


@cache
def lattice() -> Colours:
    """The (65^3, 3) colours at which a function is evaluated."""
    nodes = NODES.astype(np.float32)
    colours = np.empty((SIDE, SIDE, SIDE, 3), np.float32)
    colours[..., 0], colours[..., 1], colours[..., 2] = nodes, nodes[:, None], nodes[:, None, None]
    colours.flags.writeable = False
    return colours.reshape(-1, 3)


@cache
def _places(full: int) -> Array:
    """Where each value of a file lies among the nodes."""
    return np.interp(np.arange(full + 1) / full, NODES, np.arange(SIDE)).astype(np.float32)


def full_scale(pixels: Pixels) -> int:
    """The value of white: 255 or 65,535."""
    return int(np.iinfo(pixels.dtype).max)


def to_floats(pixels: Pixels) -> Image:
    """A file's values on 0-1."""
    floats = pixels.astype(np.float32)  # twice as quick as one mixed multiplication
    floats *= np.float32(1 / full_scale(pixels))
    return floats


def to_integers(colours: Image, dtype: np.dtype) -> Pixels:
    """Colours on 0-1 as uint8 or uint16, rounded and clipped. Nothing earlier clips them."""
    depth = cv2.CV_8U if dtype == np.uint8 else cv2.CV_16U
    flat = colours.reshape(len(colours), -1)
    return cv2.addWeighted(flat, float(np.iinfo(dtype).max), flat, 0, 0, dtype=depth).reshape(colours.shape)


@dataclass(frozen=True, eq=False)
class ColourTable:
    """Up to three unclipped values at each node, interpolated trilinearly between."""

    planes: Array  # one green-by-red plane under another, for each blue
    rises: Array  # from each plane to the next

    @staticmethod
    def of(values: Array) -> "ColourTable":
        """From the (65^3, k) values of a function at `lattice()`."""
        planes = np.zeros((SIDE**3, 4), np.float32)  # OpenCV interpolates four channels fastest
        for channel in range(values.shape[1]):
            planes[:, channel] = values[:, channel]
        stacked = planes.reshape(SIDE * SIDE, SIDE, 4)
        return ColourTable(stacked, stacked[SIDE:] - stacked[:-SIDE])

    def _block(self, pixels: Pixels) -> Array:
        """Bilinear in red and green within the plane below, plus blue's share of the rise to the next."""
        red, green, blue = (cv2.LUT(plane, _places(full_scale(pixels))) for plane in cv2.split(pixels))
        below = np.floor(blue)
        blue -= below
        green = cv2.scaleAdd(below, SIDE, green)
        low = cv2.remap(self.planes, red, green, cv2.INTER_LINEAR)
        rise = cv2.remap(self.rises, red, green, cv2.INTER_LINEAR)
        return cv2.accumulateProduct(rise, cv2.cvtColor(blue, cv2.COLOR_GRAY2RGBA), low)

    def apply(self, pixels: Array, finish: Callable[[Array], Array] = lambda values: values) -> Array:
        """Look up (..., 3) integer pixels. `finish` works on blocks of values while they are in cache."""
        flat = pixels.reshape(-1, 3)
        out = None
        for start in range(0, max(len(flat), 1), BLOCK):
            block = flat[start : start + BLOCK]
            count = len(block)
            if count % ROW or not count:
                block = np.concatenate([block, np.zeros((ROW - count % ROW, 3), block.dtype)])
            values = finish(self._block(block.reshape(-1, ROW, 3)))
            if out is None:
                out = np.empty((len(flat), values.shape[-1]), values.dtype)
            out[start : start + count] = values.reshape(len(block), -1)[:count]
        assert out is not None
        return out.reshape(*pixels.shape[:-1], out.shape[-1])

    def colours(self, pixels: Pixels) -> Image:
        """The three values for each pixel."""
        return self.apply(pixels, without_alpha)


def without_alpha(values: Array) -> Array:
    """(height, width, 4) without the fourth channel, which is there only for speed."""
    return cv2.cvtColor(values, cv2.COLOR_RGBA2RGB)


def remembering(recolour: Callable[[Array], Array]) -> Callable[[Array], Array]:
    """The same 8-bit answers as `recolour`, asking it only about colours that were not seen before."""
    known = np.zeros(1 << 24, "<u4")  # RGBA; an alpha of 0 means not yet seen

    def pack(pixels: Array) -> Array:
        return cv2.cvtColor(pixels, cv2.COLOR_RGB2RGBA).view("<u4").reshape(-1)

    def recall(pixels: Array) -> Array:
        keys = pack(pixels)
        keys &= 0xFFFFFF
        found = known.take(keys, mode="wrap")
        if not found.min():
            new = np.flatnonzero(found == 0)
            found[new] = known[keys[new]] = pack(recolour(pixels.reshape(-1, 3).take(new, axis=0)[None]))
        return without_alpha(found.view(np.uint8).reshape(*pixels.shape[:2], 4))

    return recall
