"""Label pictures: PNGs whose greys or palette indices say what the examiner marked."""

import io

import cv2
import numpy as np

from inksplit.basics import Plane
from inksplit.imaging.formats import png
from inksplit.imaging.formats.page import Unusable, check_size

REMEDY = "save it as a grey or palette PNG with 0 unmarked, 1 background, 2 desired and 3 undesired."
NEAR_BLACK = 63  # nobody shows labels in a palette of greys as dark as this, so those greys are the labels


def decode(data: bytes, size: tuple[int, int] | None, highest: int) -> Plane:
    """The uint8 labels of a PNG, which must have this (width, height), if given, and none above `highest`."""
    if not data.startswith(png.SIGNATURE):
        raise Unusable(f"is {'not in PNG format' if data else 'empty'}; {REMEDY}")
    head = png.header(data)
    if size and (head.width, head.height) != tuple(size):
        raise Unusable(
            f"is {head.width} × {head.height} pixels but the scan is {size[0]} × {size[1]}; paint it at the "
            "size of the upright scan."
        )
    check_size(head.width, head.height)
    if head.colour not in (png.GREY, png.INDEXED):
        raise Unusable(f"is a colour picture or has an alpha channel; {REMEDY}")
    parts = list(png.chunks(io.BytesIO(data)))
    packed = b"".join(body for kind, body in parts if kind == b"IDAT")
    # Relabelled as grey, a palette picture decodes to its indices.
    labels = png.decode_samples(head._replace(colour=png.GREY), packed)
    if head.bits < 8:
        labels //= 255 // (2**head.bits - 1)
    if head.colour == png.INDEXED:
        # Optimisers turn a grey mask into a palette of its greys, in any order.
        palette = np.frombuffer(dict(parts)[b"PLTE"], np.uint8).reshape(-1, 3)[: int(labels.max()) + 1]
        if 0 < palette.max() <= NEAR_BLACK and (palette == palette[:, :1]).all():
            labels = cv2.LUT(labels, np.resize(palette[:, 0], 256))
    if labels.max() > highest:
        raise Unusable(f"holds the value {labels.max()}, which is not a label; {REMEDY}")
    return labels.astype(np.uint8, copy=False)
