"""Suggested marks for a part of a page."""

import cv2
import numpy as np

from inksplit.basics import Array, Box, Refusal
from inksplit.engine.sources import Source
from inksplit.imaging.strips import cut
from inksplit.methods.removal.suggest import suggest_marks

MOST = 4_000_000  # pixels looked at; a larger area is halved first


def suggested_labels(source: Source, box: Box) -> Array:
    """A label picture the size of the page, marked only inside `box`."""
    if len(source.bands) == 1:
        raise Refusal(
            "A grey page has no hues to find inks by; add a capture of it, such as an infrared one."
        )
    shrink, width, height = 1, box[2] - box[0], box[3] - box[1]
    while width * height > MOST * shrink**2 and min(width, height) > 2 * shrink:
        shrink *= 2
    left, top, right, bottom = (edge // shrink for edge in box)
    found = suggest_marks(source.three.read((left, top, right, bottom), shrink))
    labels = np.zeros(source.size[::-1], np.uint8)
    found = cv2.resize(found, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_NEAREST)
    cut(labels, (left * shrink, top * shrink, right * shrink, bottom * shrink))[:] = found
    return labels
