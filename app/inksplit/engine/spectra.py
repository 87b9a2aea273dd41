"""How light a pixel or an ink is in each band, against the paper round it."""

from dataclasses import dataclass

import numpy as np

from inksplit.basics import Colours, Points, Vector
from inksplit.engine.bands import Band
from inksplit.engine.sources import Source
from inksplit.imaging.marks import Mask

SAMPLED = 4000  # pixels of an ink
PEAKS = {"Red": 610, "Green": 540, "Blue": 460}  # nm, of a usual scanner; they only put its bands in order


@dataclass(frozen=True, eq=False)
class Spectrum:
    """In each band, the files' values as a share of the paper's."""

    name: str
    colour: str
    middle: Vector  # the median
    low: Vector  # a tenth of the pixels lie below
    high: Vector  # and a tenth above


def band_order(bands: tuple[Band, ...]) -> list[int]:
    """Places among the bands: reflectance by wavelength, then luminescence."""

    def key(place: int) -> tuple[bool, float]:
        band = bands[place]
        return band.luminescent, band.wavelength or PEAKS.get(band.name, np.inf if place else 0)

    return sorted(range(len(bands)), key=key)


def _shares(source: Source, points: Points) -> Colours:
    if source.stack:
        points = points[source.stack.at(points)[1]]
    return source.uncalibrated.read_at(points) / source.paper_at(points)


def _spectrum(name: str, colour: str, shares: Colours) -> Spectrum | None:
    return Spectrum(name, colour, *np.percentile(shares, (50, 10, 90), axis=0)) if len(shares) else None


def pixel_spectrum(source: Source, pixel: tuple[int, int]) -> Spectrum | None:
    """None where a capture does not reach."""
    return _spectrum("Cursor", "", _shares(source, np.array([pixel])))


def ink_spectrum(source: Source, mask: Mask, name: str, colour: str, paper: bool) -> Spectrum | None:
    """Of the strokes' cores under a brush: pixels over half as far from the paper as the furthest are."""
    shares = _shares(source, mask.points(SAMPLED))
    if len(shares) and not paper:
        distance = np.linalg.norm(shares - 1, axis=1)
        shares = shares[distance >= np.percentile(distance, 98) / 2]
    return _spectrum(name, colour, shares)
