"""Telling print from handwriting by its shape."""

import cv2
import numpy as np

from inksplit.basics import Array, Plane, Values
from inksplit.methods.discovery.writing import Writing

# A logistic regression on `shapes`, fitted to 3,700 model-labelled words of real cheques, books and letters.
# The last two weights were set by hand, so that a slanted hand which repeats a word is not taken for type.
WEIGHTS, OFFSET = np.array([2.7, 1.53, -14.0, -3.0]), -3.68
GRID = 4  # cells across and down a letter, whose ink describes its shape
USUAL = 0.3  # distance to the nearest such shape, taken for marks that are too small to have one


def span(word: Values, place: Values) -> Values:
    """The side of an evenly filled box with the same spread as each word's pixels."""
    area = np.bincount(word)
    variance = np.bincount(word, place**2.0) / area - (np.bincount(word, place) / area) ** 2
    return np.sqrt(12 * np.maximum(variance, 0)) + 1


def lined_up(word: Values, line: Values, edge: Values) -> Values:
    """The length over which each word's edges share a row, or a column."""
    lines, number = np.unique(word << 20 | line, return_inverse=True)
    return np.bincount(lines >> 20, np.bincount(number, edge) ** 2) / (np.bincount(word, edge**2) + 1)


def singularity(inked: Plane, y: Values, x: Values, darkness: Values, width: float) -> Values:
    """For each ink pixel, the log of how far its letter's shape is from that of any other on the page."""
    from scipy.spatial import KDTree

    count, labels, boxes, _ = cv2.connectedComponentsWithStats(inked.view(np.uint8))
    letter: Array = labels[y, x].astype(np.int64)
    left, top, wide, high, _ = boxes[letter].T
    cell = (y - top + 0.5) * GRID // high * GRID + (x - left + 0.5) * GRID // wide
    ink = np.bincount(letter * GRID**2 + cell.astype(int), darkness, count * GRID**2).reshape(count, -1)
    outlines = np.c_[np.sqrt(ink / (ink.sum(1, keepdims=True) + 1)), np.log(boxes[:, 2:4] + 1)]
    # Dots and dashes are alike in any hand.
    letters = np.flatnonzero(boxes[1:, 2:4].min(1) > 3 * width) + 1
    nearest = np.full(count, USUAL)
    if len(letters) > 1:
        nearest[letters] = KDTree(outlines[letters]).query(outlines[letters], 2, eps=0.5)[0][:, 1]
    return np.log(nearest.clip(0.05, 0.6))[letter]


def shapes(writing: Writing, word_of_piece: Values) -> Array:
    """(words, 4): the logs of how well its edges line up and of its size; its slant; and its singularity.

    Type shares a baseline, stands upright, and repeats its letters.
    """
    width, inked = writing.gauge.working_width, writing.piece >= 0
    y, x = np.divmod(np.flatnonzero(inked), inked.shape[1])
    word = word_of_piece[writing.piece[y, x]]
    smooth = cv2.GaussianBlur(writing.darkness * inked, (0, 0), width / 4)
    across, down = (edge[y, x].astype(np.float64) for edge in cv2.spatialGradient(smooth))
    area, wide, high = np.bincount(word), span(word, x), span(word, y)
    turned = high > 2 * wide
    baseline = np.where(turned, lined_up(word, x, across) / high, lined_up(word, y, down) / wide)
    # The sine of four times an edge's angle is 0 for level and upright edges, and cancels in A, V and O.
    energy = across**2 + down**2
    leaning = np.bincount(word, 4 * across * down * (across**2 - down**2) / (energy + 1))
    slant = np.abs(leaning) / (np.bincount(word, energy) + 1)
    unique = np.bincount(word, singularity(inked, y, x, writing.darkness[y, x], width)) / area
    return np.c_[np.log(np.c_[baseline + 0.01, area / width**2]), slant, unique]


def print_odds(writing: Writing, word_of_piece: Values) -> Values:
    """Log odds that each word is printed."""
    return shapes(writing, word_of_piece) @ WEIGHTS + OFFSET
