"""Writing cut into pieces a few stroke widths long, each with a darkness and a tint.

A piece's *tint* is what its ink absorbs for each unit of darkness: red less green, yellow less blue, and
then each capture. It is a ratio of sums across the whole stroke, so blur and a scanner's colour fringes,
which only move light about, hardly change it.
"""

from dataclasses import dataclass, fields

import numpy as np

from inksplit.basics import Array, Colours, Points, Values
from inksplit.methods.comparison.strokes import Ink, luma_of

OPPONENTS = np.array([[-1, 1, 0], [0.5, 0.5, -1]], np.float32)  # absorbed light to redness and blueness
COLOUR = slice(0, 2)  # of a tint

SIDE = 4.0  # of the squares that cut writing into pieces, in stroke widths
SCRAP = 0.6  # a piece with less line than this, in stroke widths, is too noisy to use


@dataclass(frozen=True)
class Pieces:
    """A row for each piece."""

    centre: Points
    length: Values  # of line, in stroke widths
    darkness: Values
    tint: Array  # (N, 2 + captures)
    paper: Array  # (N, 3 + captures): natural log of the paper beside it, as luma and then as a tint is

    def __len__(self) -> int:
        return len(self.length)

    def only(self, rows: Array) -> "Pieces":
        return Pieces(*(getattr(self, field.name)[rows] for field in fields(self)))


def joined(parts: list[Pieces]) -> Pieces:
    return Pieces(
        *(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(Pieces))
    )


def opponents(values: Colours, scan_bands: int) -> Array:
    """From a value for each band to one for each coordinate of a tint. A grey scan's colour is zero."""
    colour = values[..., :3] @ OPPONENTS.T if scan_bands == 3 else np.zeros((*values.shape[:-1], 2))
    return np.concatenate([colour, values[..., scan_bands:]], -1)


def sums(number: Values, values: Array, count: int) -> Array:
    """(count, columns): the total of the rows of `values` that bear each number."""
    return np.stack([np.bincount(number, column, count) for column in values.T], 1)


def cut(ink: Ink, scan_bands: int, width: float, stroke: Values | int = 0) -> tuple[Pieces, Values]:
    """The pieces, placed in the picture's own pixels, and each pixel's piece.

    Pixels with different numbers in `stroke` never share a piece.
    """
    column, row = ((place // (SIDE * width)).astype(np.int64) for place in (ink.x, ink.y))
    names, number = np.unique(np.int64(stroke) << 32 | row << 16 | column, return_inverse=True)
    count = len(names)
    area = np.bincount(number, minlength=count)[:, None]
    amount, squares = sums(number, np.c_[ink.darkness, ink.darkness**2], count).T
    paper = np.log(sums(number, ink.paper, count) / area)
    pieces = Pieces(
        centre=sums(number, np.c_[ink.x, ink.y], count) / area,
        length=area[:, 0] / width**2,
        darkness=squares / amount,  # weighted as the tint is
        tint=opponents(sums(number, ink.absorbed, count), scan_bands) / amount[:, None],
        paper=np.c_[luma_of(paper, scan_bands), opponents(paper, scan_bands)],
    )
    return pieces, number
