"""A DNG's GainMap, which undoes the darkening and tint that a phone's lens gives the edges of a picture.

The layout and the arithmetic are those of the DNG specification 1.7, chapter 7.
"""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from inksplit.basics import Array
from inksplit.imaging.formats.page import DAMAGED, Unusable

if TYPE_CHECKING:
    import rawpy

OPCODE = 9
MOST_OPCODES = 100  # in a list; a phone has one for each of the four sites of its filter, and a few others
HEADER = struct.Struct(">10I4dI")


@dataclass(frozen=True, eq=False)
class GainMap:
    """A coarse grid of factors for some of the sensor's values."""

    rows: slice
    columns: slice
    planes: range
    gains: Array  # (down, across, planes)
    origin: tuple[float, float]  # of the first gain, down and across, as shares of the picture
    spacing: tuple[float, float]  # between gains, likewise
    demosaiced: bool  # whether the planes of a mosaic are its colours; otherwise it has one


def opcodes(data: bytes) -> Iterator[tuple[int, bytes]]:
    """The kind and parameters of each correction in an OpcodeList tag."""
    count, position = int.from_bytes(data[:4]), 4
    if count > MOST_OPCODES:
        raise Unusable(f"lists more than {MOST_OPCODES} corrections; export it as a TIFF.")
    for _ in range(count):
        kind, length = int.from_bytes(data[position:][:4]), int.from_bytes(data[position + 12 :][:4])
        start, position = position + 16, position + 16 + length
        if position > len(data):
            raise Unusable(DAMAGED)
        yield kind, data[start:position]


def parse(body: bytes, demosaiced: bool) -> GainMap:
    """The map in an opcode's parameters."""
    if len(body) < HEADER.size:
        raise Unusable(DAMAGED)
    top, left, bottom, right, plane, planes, row_step, column_step, *grid = HEADER.unpack_from(body)
    down, across, spacing_down, spacing_across, origin_down, origin_across, depth = grid
    if not 0 < 4 * down * across * depth == len(body) - HEADER.size or not row_step or not column_step:
        raise Unusable(DAMAGED)
    gains = np.frombuffer(body, ">f4", offset=HEADER.size).astype(np.float32).reshape(down, across, depth)
    if not (np.isfinite(grid).all() and np.isfinite(gains).all() and gains.min() >= 0):
        raise Unusable(DAMAGED)
    return GainMap(
        slice(top, bottom, row_step),
        slice(left, right, column_step),
        range(plane, min(plane + planes, 4)),
        gains,
        (origin_down, origin_across),
        (spacing_down, spacing_across),
        demosaiced,
    )


def apply(shading: GainMap, raw: "rawpy.RawPy", active_area: tuple[int, ...] | None) -> None:
    """Multiply the light that the sensor measured above its black level by the gains, in place."""
    values: Array = np.atleast_3d(raw.raw_image)
    is_mosaic = values.shape[2] == 1
    # LibRaw numbers the colours 0 to 3, where a mosaic's second green is 3.
    colours = (
        np.atleast_3d(raw.raw_colors)
        if is_mosaic
        else np.broadcast_to(np.arange(4, dtype="u1"), values.shape)
    )
    top, left, bottom, right = active_area or (0, 0, *values.shape[:2])
    height, width = values[top:bottom, left:right].shape[:2]
    values, colours = (a[top:bottom, left:right][shading.rows, shading.columns] for a in (values, colours))
    for colour, black in enumerate(raw.black_level_per_channel):
        plane = colour if not is_mosaic else (0, 1, 2, 1)[colour] if shading.demosaiced else 0
        sites = colours == colour
        if plane in shading.planes and sites.any():
            gains = np.broadcast_to(_interpolated(shading, plane, height, width)[..., None], values.shape)
            light = values[sites].astype(np.float32) - black
            values[sites] = np.rint(black + light * gains[sites]).clip(0, raw.white_level)


def _interpolated(shading: GainMap, plane: int, height: int, width: int) -> Array:
    """The gain at the centre of each pixel that the map covers: bilinear, and level beyond the grid."""
    gains = shading.gains[..., min(plane, shading.gains.shape[2] - 1)]
    sides = zip((height, width), (shading.rows, shading.columns), shading.origin, shading.spacing)
    for length, covered, origin, spacing in sides:  # down, then across; the transposes cancel
        centres = (np.arange(length)[covered] + 0.5) / length
        place = np.interp(centres, origin + spacing * np.arange(len(gains)), np.arange(len(gains)))
        before, share = place.astype(int), (place % 1).astype(np.float32)[:, None]
        after = np.minimum(before + 1, len(gains) - 1)
        gains = (gains[before] * (1 - share) + gains[after] * share).T
    return gains
