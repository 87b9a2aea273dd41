"""Colour fringes: a scanner's red and blue pictures lie a fraction of a pixel from its green one."""

import cv2
import numpy as np

from inksplit.basics import Array

TILE = 96  # pixels
TILES = 32  # those with the strongest edges are measured
LARGEST = 3.0  # pixels of shift
REACH = 7  # pixels on each side that `shift_back` reads


def shift_back(channel: Array, shift: Array) -> Array:
    """Undo a shift of (x, y) pixels by Lanczos interpolation."""
    distance = np.arange(-REACH, REACH + 1) - np.reshape(shift, (2, 1))
    taps = np.sinc(distance) * np.sinc(distance / 4) * (np.abs(distance) < 4)
    taps /= taps.sum(1, keepdims=True)
    return cv2.sepFilter2D(channel, -1, taps[0], taps[1], borderType=cv2.BORDER_REPLICATE)


def _with_slopes(channel: Array) -> tuple[Array, Array]:
    inner = np.s_[REACH:-REACH, REACH:-REACH]
    down, right = np.gradient(channel)
    return channel[inner].ravel(), np.array([right[inner].ravel(), down[inner].ravel()])


def _tile_shift(channel: Array, green: Array) -> Array | None:
    """The shift that makes the two pictures' correlation symmetric, however strong the ink is in each."""
    fixed, fixed_slopes = _with_slopes(green)
    shift = np.zeros(2)
    for _ in range(8):
        moved, slopes = _with_slopes(shift_back(channel, shift))
        shared = slopes @ fixed_slopes.T
        shared += shared.T
        # Noise, or ruled lines that run one way only, cannot fix a shift.
        if np.linalg.eigvalsh(shared)[0] <= 0.1 * np.linalg.norm(slopes) * np.linalg.norm(fixed_slopes):
            return None
        step = np.linalg.solve(shared, slopes @ fixed - fixed_slopes @ moved)
        shift += np.clip(step, -1, 1)
        if np.abs(shift).max() > LARGEST:
            return None
        if np.abs(step).max() < 0.003:
            return shift
    return None


def measure_shifts(pixels: Array, channel: int) -> Array:
    """(N, 2): x, y of the channel against green, in each of the tiles that could be measured."""
    if min(pixels.shape[:2]) < 4 * REACH:
        return np.empty((0, 2))
    tops, lefts = (
        np.linspace(0, max(size - TILE, 0), min(-(-size // TILE), 32)).astype(int)
        for size in pixels.shape[:2]
    )
    tiles = [pixels[top : top + TILE, left : left + TILE] for top in tops for left in lefts]
    tiles.sort(key=lambda tile: -min(tile[::2, ::2, 1].std(), tile[::2, ::2, channel].std()))
    shifts = []
    for tile in tiles[:TILES]:
        values = tile.astype(np.float64)
        detail = cv2.GaussianBlur(values, (0, 0), 1.2) - cv2.GaussianBlur(values, (0, 0), 4)
        shifts.append(_tile_shift(detail[..., channel], detail[..., 1]))
    return np.reshape([shift for shift in shifts if shift is not None], (-1, 2))
