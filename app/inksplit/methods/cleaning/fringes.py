"""Colour fringes: a scanner's red and blue pictures lie a fraction of a pixel from its green one.

The shift is found by steps along the pictures' slopes, after Lucas and Kanade (1981). The limits are our own.
"""

import cv2
import numpy as np

from inksplit.basics import Array, Pixels, Plane, Points

TILE = 96  # pixels
TILES = 32  # those with the strongest edges are measured
LARGEST = 3.0  # pixels of shift
REACH = 7  # pixels on each side that `shift_back` reads
_LOBES = 4  # of the Lanczos kernel: REACH is these and LARGEST
_MOST_ACROSS = 32  # tiles considered along each side of the page
_FINE, _COARSE = 1.2, 4  # pixels: the blurs whose difference keeps edges, and drops noise and shading
_MOST_STEPS, _SETTLED = 8, 0.003  # a step of under this many pixels is the last
_LEAST_SHARED = 0.1  # of the pictures' slopes, in the direction where they share least


def shift_back(channel: Plane, shift: Array) -> Plane:
    """Undo a shift of (x, y) pixels by Lanczos interpolation."""
    distance = np.arange(-REACH, REACH + 1) - np.reshape(shift, (2, 1))
    taps = np.sinc(distance) * np.sinc(distance / _LOBES) * (np.abs(distance) < _LOBES)
    taps /= taps.sum(1, keepdims=True)
    return cv2.sepFilter2D(channel, -1, taps[0], taps[1], borderType=cv2.BORDER_REPLICATE)


def _with_slopes(channel: Plane) -> tuple[Array, Array]:
    """The values (N,) away from the border, and their slopes (2, N) along x and y."""
    inner = np.s_[REACH:-REACH, REACH:-REACH]
    down, right = np.gradient(channel)
    return channel[inner].ravel(), np.array([right[inner].ravel(), down[inner].ravel()])


def _tile_shift(channel: Plane, green: Plane) -> Array | None:
    """The shift that makes the two pictures' correlation symmetric, however strong the ink is in each."""
    fixed, fixed_slopes = _with_slopes(green)
    shift = np.zeros(2)
    for _ in range(_MOST_STEPS):
        moved, slopes = _with_slopes(shift_back(channel, shift))
        shared = slopes @ fixed_slopes.T
        shared += shared.T
        # Noise, or ruled lines that run one way only, cannot fix a shift.
        weakest = np.linalg.eigvalsh(shared)[0]
        if weakest <= _LEAST_SHARED * np.linalg.norm(slopes) * np.linalg.norm(fixed_slopes):
            return None
        step = np.linalg.solve(shared, slopes @ fixed - fixed_slopes @ moved)
        shift += np.clip(step, -1, 1)
        if np.abs(shift).max() > LARGEST:
            return None
        if np.abs(step).max() < _SETTLED:
            return shift
    return None


def _sharpest_tiles(pixels: Pixels, channel: int) -> list[Pixels]:
    """Those with the most contrast in both the channel and green."""
    tops, lefts = (
        np.linspace(0, max(size - TILE, 0), min(-(-size // TILE), _MOST_ACROSS)).astype(int)
        for size in pixels.shape[:2]
    )
    tiles = [pixels[top : top + TILE, left : left + TILE] for top in tops for left in lefts]
    tiles.sort(key=lambda tile: -min(tile[::2, ::2, 1].std(), tile[::2, ::2, channel].std()))
    return tiles[:TILES]


def measure_shifts(pixels: Pixels, channel: int) -> Points:
    """The shift of the channel against green, in pixels, in each of the tiles that could be measured."""
    if min(pixels.shape[:2]) < 4 * REACH:
        return np.empty((0, 2))
    shifts = []
    for tile in _sharpest_tiles(pixels, channel):
        values = tile.astype(np.float64)
        detail = cv2.GaussianBlur(values, (0, 0), _FINE) - cv2.GaussianBlur(values, (0, 0), _COARSE)
        shifts.append(_tile_shift(detail[..., channel], detail[..., 1]))
    return np.reshape([shift for shift in shifts if shift is not None], (-1, 2))
