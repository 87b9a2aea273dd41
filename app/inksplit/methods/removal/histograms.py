"""The numbers behind the paper's two histograms."""

from dataclasses import dataclass

import numpy as np

from inksplit.basics import Array
from inksplit.methods.removal.features import Boundary, angles
from inksplit.methods.samples import Samples

FEATURE_BINS = 100
CUBE_BINS = 32  # along each of R, G and B


@dataclass(frozen=True)
class FeatureHistogram:
    boundary: Boundary
    low: Array  # x and y of the corner, in radians
    high: Array
    shade: Array  # (100, 100) indexed [y, x]: 0.5 empty, towards 1 desired, towards 0 undesired


@dataclass(frozen=True)
class ColourHistogram:
    colours: Array  # (N, 3): the mean colour of each bin that is not empty
    counts: Array


def feature_histogram(samples: Samples, boundary: Boundary) -> FeatureHistogram:
    inks = [angles(ink - samples.paper, boundary.centre) for ink in (samples.desired, samples.undesired)]
    spans = [np.quantile(drawn, [0.01, 0.99], axis=0) for drawn in (boundary.desired, boundary.undesired)]
    shown = np.vstack([*spans, boundary.points])
    room = np.maximum(0.12 * np.ptp(shown, axis=0), 0.01)
    low, high = shown.min(0) - room, shown.max(0) + room
    shade = np.full((FEATURE_BINS, FEATURE_BINS), 0.5)
    for sign, ink in zip((1, -1), inks):
        cells = np.floor((ink - low) / (high - low) * FEATURE_BINS).astype(np.intp)
        x, y = cells[((cells >= 0) & (cells < FEATURE_BINS)).all(1)].T
        counts = np.bincount(y * FEATURE_BINS + x, minlength=FEATURE_BINS**2).reshape(shade.shape)
        shade += sign * 0.5 * np.sqrt(counts / max(counts.max(), 1))
    return FeatureHistogram(boundary, low, high, shade)


def colour_histogram(colours: Array) -> ColourHistogram:
    cells = np.clip((colours * CUBE_BINS).astype(np.intp), 0, CUBE_BINS - 1)
    index = (cells[:, 0] * CUBE_BINS + cells[:, 1]) * CUBE_BINS + cells[:, 2]
    counts = np.bincount(index)
    sums = np.column_stack([np.bincount(index, channel) for channel in colours.T])
    filled = counts > 0
    return ColourHistogram(sums[filled] / counts[filled, None], counts[filled])
