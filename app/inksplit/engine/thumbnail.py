"""Small pictures of whole pages, for tables."""

import cv2

from inksplit.basics import Pixels
from inksplit.engine.renderers import Renderer
from inksplit.engine.screen import viewer
from inksplit.imaging.pyramid import Pyramid

SIDE = 192  # pixels, along the longer one


def thumbnail(picture: Renderer | Pyramid, icc: bytes | None) -> Pixels:
    """8-bit sRGB, of a result or a page whose pixels are in the space of `icc`."""
    page, cut = (picture, picture.cut) if isinstance(picture, Pyramid) else (picture.page, picture.render)
    shrink = 2 ** (len(page.levels) - 1)
    width, height = page.size_at(shrink)
    small = cut((0, 0, width, height), shrink)
    size = [max(round(side * SIDE / max(width, height)), 1) for side in (width, height)]
    return cv2.resize(
        viewer(icc)(small[..., 0] if small.shape[2:] == (1,) else small), size, interpolation=cv2.INTER_AREA
    )
