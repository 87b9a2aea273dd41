"""Whether one entry holds two inks, and where it divides."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from inksplit.basics import Values
from inksplit.methods.comparison.description import describe, moments
from inksplit.methods.comparison.one_pen import ratios
from inksplit.methods.comparison.pieces import Pieces

CUTS = 12  # places along an entry, and as many down it, at which a passage may start or end
FEWEST_PIECES = 8  # on each side of a division


@dataclass(frozen=True)
class Division:
    ratio: float  # the gap between the two parts, over the one-pen limit
    smaller: Values  # whether each piece is in the smaller part


def widest_division(pieces: Pieces) -> Division | None:
    """Of all the runs along or down an entry, the one least like the rest. None if the entry is too short."""
    if len(pieces) < 2 * FEWEST_PIECES:
        return None
    offsets = pieces.centre - pieces.centre.mean(0)
    along_and_down = offsets @ np.linalg.eigh(offsets.T @ offsets)[1]
    places = along_and_down.argsort(0).argsort(0).T * CUTS // len(pieces)
    runs = np.array(
        [(place >= start) & (place < end) for place in places for start, end in combinations(range(CUTS), 2)]
    )
    sizes = runs.sum(1)
    runs = runs[np.minimum(sizes, len(pieces) - sizes) >= FEWEST_PIECES]
    if not len(runs):
        return None
    rows = moments(pieces)
    gaps = ratios(describe(runs @ rows), describe(~runs @ rows)).max(-1)
    run = runs[gaps.argmax()]
    return Division(float(gaps.max()), run if run.mean() < 0.5 else ~run)
