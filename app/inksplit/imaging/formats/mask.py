"""Label pictures: PNGs whose greys or palette indices say what the examiner marked."""

import io

import cv2
import imagecodecs
import numpy as np

from inksplit.basics import CONTROL, Array
from inksplit.imaging.formats import png
from inksplit.imaging.formats.page import DAMAGED, Unusable

REMEDY = "save it as a grey or palette PNG with 0 unmarked, 1 background, 2 desired and 3 undesired."


def decode(data: bytes, size: tuple[int, int]) -> Array:
    if not data.startswith(png.SIGNATURE):
        raise Unusable(f"is {'not in PNG format' if data else 'empty'}; {REMEDY}")
    width, height, bits, colour, interlaced = png.header(data)
    if (width, height) != tuple(size):
        raise Unusable(
            f"is {width} × {height} pixels but the scan is {size[0]} × {size[1]}; paint it at the size of "
            "the upright scan."
        )
    if colour not in (png.GREY, png.INDEXED):
        raise Unusable(f"is a colour picture or has an alpha channel; {REMEDY}")
    parts = list(png.chunks(io.BytesIO(data)))
    packed = b"".join(body for kind, body in parts if kind == b"IDAT")
    differing = np.ones(height, bool)
    if not interlaced:
        packed, differing = _without_repeats(packed, height, -(-width * bits // 8))
    # Relabelled as grey, a palette picture decodes to its indices.
    rows = png.unfiltered(png.Header(width, int(differing.sum()), bits, png.GREY, interlaced), packed)
    if bits < 8:
        rows //= 255 // (2**bits - 1)
    if colour == png.INDEXED:
        # Optimisers turn a grey mask into a palette of its greys, in any order.
        palette = np.frombuffer(dict(parts)[b"PLTE"], np.uint8).reshape(-1, 3)[: int(rows.max()) + 1]
        if 0 < palette.max() <= CONTROL and (palette == palette[:, :1]).all():
            rows = cv2.LUT(rows, np.resize(palette[:, 0], 256))
    highest = rows.max(1)
    if highest.max() > CONTROL:
        raise Unusable(f"holds the value {highest.max()}, which is not a label; {REMEDY}")
    labels, source = np.zeros((height, width), np.uint8), differing.cumsum() - 1
    for row in np.flatnonzero(highest[source]):  # blank rows are left untouched, and take no memory
        labels[row] = rows[source[row]]
    return labels


def _without_repeats(packed: bytes, height: int, row_bytes: int) -> tuple[bytes, Array]:
    """The PNG data less rows that only repeat the one above, and which rows are left.

    A mask is mostly such rows, and libpng takes thirty times as long over them as inflating does.
    """
    lines = np.empty((height, 1 + row_bytes), np.uint8)
    if len(imagecodecs.deflate_decode(packed, out=lines.reshape(-1).data)) != lines.size:
        raise Unusable(DAMAGED)
    filters, silent = lines[:, 0], lines[:, 1:].max(1) == 0
    differing = ~(silent & np.isin(filters, (2, 4)))  # the Up and Paeth filters copy the row above
    differing[0] = True
    blank = (silent & (filters < 2))[differing]
    differing[np.flatnonzero(differing)[1:][blank[1:] & blank[:-1]]] = False
    return bytes(imagecodecs.deflate_encode(lines[differing], level=0)), differing
