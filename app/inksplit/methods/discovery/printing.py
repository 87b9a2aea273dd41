"""Telling print from handwriting by its shape."""

import cv2
import numpy as np

from inksplit.basics import Array, Values
from inksplit.methods.discovery.writing import Writing

# A logistic regression on `shapes`, fitted to 3,000 model-labelled words on the cheques in docs/compare.md.
WEIGHTS, OFFSET = np.array([2.4, 1.3, 1.02, -17.9]), 2.46


def span(word: Values, place: Values) -> Values:
    """The side of an evenly filled box with the same spread as each word's pixels."""
    area = np.bincount(word)
    variance = np.bincount(word, place**2.0) / area - (np.bincount(word, place) / area) ** 2
    return np.sqrt(12 * np.maximum(variance, 0)) + 1


def lined_up(word: Values, line: Values, edge: Values) -> Values:
    """The length over which each word's edges share a row, or a column."""
    lines, number = np.unique(word << 20 | line, return_inverse=True)
    return np.bincount(lines >> 20, np.bincount(number, edge) ** 2) / (np.bincount(word, edge**2) + 1)


def shapes(writing: Writing, word_of_piece: Values) -> Array:
    """(words, 4): the logs of how well its edges line up, of its density and of its size; and its slant.

    Type shares a baseline, is set close, and stands upright.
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
    return np.c_[np.log(np.c_[baseline + 0.01, area / wide / high, area / width**2]), slant]


def print_odds(writing: Writing, word_of_piece: Values) -> Values:
    """Log odds that each word is printed."""
    return shapes(writing, word_of_piece) @ WEIGHTS + OFFSET
