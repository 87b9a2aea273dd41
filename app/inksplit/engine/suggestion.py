"""Suggested marks for a part of a page."""

import cv2
import numpy as np

from inksplit.basics import Array, Box
from inksplit.engine.sources import Source
from inksplit.imaging.pyramid import halve
from inksplit.imaging.strips import cut
from inksplit.methods.removal.suggest import suggest_marks

MOST = 4_000_000  # pixels looked at; a larger area is halved first


def suggested_labels(source: Source, box: Box) -> Array:
    """A label picture the size of the page, marked only inside `box`."""
    pixels, shrink = cut(source.pixels, box), 1
    while pixels.size > 3 * MOST and min(pixels.shape[:2]) > 1:
        pixels, shrink = halve(pixels), 2 * shrink
    found = suggest_marks(source.srgb_scaled.of(pixels))
    found = cv2.resize(found, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_NEAREST)
    labels = np.zeros(source.pixels.shape[:2], np.uint8)
    cut(labels, box)[: found.shape[0], : found.shape[1]] = found
    return labels
