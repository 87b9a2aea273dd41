"""The picture of one entry, as it was scanned."""

import cv2
import numpy as np

from inksplit.basics import Pixels, Progress
from inksplit.engine.kinds.entries import Passage
from inksplit.engine.screen import viewer
from inksplit.engine.sources import Sources
from inksplit.imaging.marks import rasterise
from inksplit.imaging.strips import grown

LONGEST = 1600  # pixels; a larger passage is halved until it fits
MARGIN = 4  # stroke widths


def passage_picture(passage: Passage, sources: Sources, progress: Progress) -> Pixels:
    """8-bit sRGB, with the edge of the paint drawn in the ink's colour."""
    source = sources.plain(passage.page, progress)
    box = grown(passage.measured.box, round(MARGIN * passage.measured.entry.gauge.width), source.size)
    sides = np.subtract(box[2:], box[:2])
    shrink = 2 ** max(min(int(np.ceil(np.log2(sides.max() / LONGEST))), int(np.log2(sides.min()))), 0)
    box = box[0] // shrink, box[1] // shrink, box[2] // shrink, box[3] // shrink
    picture = np.array(viewer(source.scan.icc)(source.original.cut(box, shrink)))
    painted = rasterise(passage.ink.on(passage.page.id), source.size).within(box, shrink).view(np.uint8)
    # Widened, so that the line keeps clear of the strokes.
    reach = 2 * max(round(2 * passage.measured.entry.gauge.width / shrink), 1) + 1
    edges = cv2.findContours(
        cv2.dilate(painted, np.ones((reach, reach), np.uint8)), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )[0]
    return cv2.drawContours(picture, edges, -1, tuple(bytes.fromhex(passage.ink.colour[1:])))
