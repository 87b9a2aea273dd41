"""From loosely painted pixels to an entry's ink, reading only a bounded part of the page."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from inksplit.basics import Array, Box, Image, Plane, Points
from inksplit.methods.comparison.description import entry_moments
from inksplit.methods.comparison.division import Division, widest_division
from inksplit.methods.comparison.pieces import SCRAP, Pieces, cut, joined
from inksplit.methods.comparison.strokes import MARGIN, Gauge, Ink, Page, find_ink, gauge_strokes, luma_of

PROBE, PROBES = 256, 6  # side in pixels, and number, of the windows that gauge an entry
TILE, TILES = 96, 8  # side in stroke widths, and number, of the windows that measure it
HALF_STEP = 0.5 / 255  # a value this near 0 or 1 is at the end of the file's range


@dataclass(frozen=True)
class Entry:
    gauge: Gauge
    pieces: Pieces  # placed in pixels of the page
    moments: Array  # summed, without strays
    division: Division | None
    clipped: float  # share of its ink with a channel at the end of the file's range
    burnt: float  # share of its surroundings with a channel at white
    grey: bool  # whether the scan holds no colour there


def windows(
    page: Page, points: Points, side: int, margin: int, most: int, shrink: int
) -> Iterator[tuple[Box, Plane]]:
    """Boxes round the painted tiles of a grid, with what is painted in each: all, or an even spread."""
    x, y = points.T.astype(np.int64)
    # The grid starts at the entry, so that cropping the page changes nothing.
    tile = (y - y.min()) // side * (np.ptp(x) // side + 1) + (x - x.min()) // side
    counts = np.bincount(tile)
    chosen = np.flatnonzero(counts)
    if len(chosen) > most:
        chosen = np.unique(np.searchsorted(np.cumsum(counts), (np.arange(most) + 0.5) * len(tile) / most))
    for number in chosen:
        inside = points[tile == number]
        low = np.maximum(inside.min(0) - margin, 0) // shrink * shrink
        high = np.minimum(inside.max(0) + shrink + margin, page.size) // shrink * shrink
        painted = np.zeros((high - low)[::-1] // shrink, bool)
        painted[*((np.minimum(inside, high - 1) - low) // shrink).T[::-1]] = True
        yield (*low.tolist(), *high.tolist()), painted


def gauge_entry(page: Page, points: Points) -> Gauge:
    probes = windows(page, points, PROBE, PROBE // 8, PROBES, 1)
    return gauge_strokes([(luma_of(page.part(box, 1), page.scan_bands), painted) for box, painted in probes])


def placed_pieces(ink: Ink, box: Box, page: Page, gauge: Gauge) -> Pieces:
    pieces = cut(ink, page.scan_bands, gauge.working_width)[0]
    pieces = replace(pieces, centre=(pieces.centre + 0.5) * gauge.shrink + box[:2])
    return pieces.only(pieces.length > SCRAP)


def range_ends(recorded: Image, ink: Ink) -> Array:
    """Counts of the ink's pixels: all, those clipped, and those in burnt-out surroundings."""
    values = recorded[ink.y, ink.x]
    clipped = ((values < HALF_STEP) | (values > 1 - HALF_STEP)).any(1).sum()
    return np.array([len(values), clipped, len(values) * (recorded[::4, ::4] > 1 - HALF_STEP).any(2).mean()])


def read_entry(page: Page, points: Points) -> Entry:
    """The writing at `points`, of which there is at least one. Ruled lines are left out."""
    gauge = gauge_entry(page, points)
    side, margin = round(TILE * gauge.width), round(MARGIN * gauge.width)
    writing, with_rules, counts = [], [], np.zeros(3)
    for box, painted in windows(page, points, side, margin, TILES, gauge.shrink):
        image = page.part(box, gauge.shrink)
        ink = find_ink(image, page.scan_bands, gauge.working_width, gauge.faintest)
        ink = ink.only(painted[ink.y, ink.x])
        writing.append(placed_pieces(ink.only(~ink.ruled), box, page, gauge))
        with_rules.append(placed_pieces(ink, box, page, gauge))
        recorded = page.part(box, gauge.shrink, recorded=True) if page.recorded else image
        counts += range_ends(recorded[..., : page.scan_bands], ink)
    # An entry may itself be a straight line.
    pieces = joined(writing if sum(map(len, writing)) > sum(map(len, with_rules)) / 4 else with_rules)
    clipped, burnt = (counts[1:] / max(counts[0], 1)).tolist()
    grey = bool(np.abs(pieces.tint[:, :2]).max(initial=0) < 1e-4)
    return Entry(gauge, pieces, entry_moments(pieces), widest_division(pieces), clipped, burnt, grey)
