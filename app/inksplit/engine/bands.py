"""A page's captures as further bands of its scan. They are aligned box by box, and never held aligned."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

import numpy as np

from inksplit.basics import Box, Colours, Image, Plane, Points, Values
from inksplit.case.capture import Capture
from inksplit.colour.table import full_scale, to_floats
from inksplit.imaging.pyramid import Pyramid
from inksplit.imaging.scan import Scan
from inksplit.methods.alignment.transform import Alignment
from inksplit.methods.alignment.warp import reach, warp, warp_at
from inksplit.methods.paper import map_paper

MOST_ANALYSED = 24  # captures; an ink's spectrum is smooth, so more are averaged with their neighbours
DIM = 0.25  # of full scale: a picture that stays under it, as 12 bits in a 16-bit file do, is brightened
WEIGHT = 100  # of paper that a capture shows nearby, against the mean of all its paper
COLOURS = ("Red", "Green", "Blue")


@dataclass(frozen=True)
class Band:
    name: str
    wavelength: float | None = None  # nm
    luminescent: bool = False  # ink may be lighter than the paper


def scan_bands(channels: int) -> tuple[Band, ...]:
    return tuple(map(Band, COLOURS if channels == 3 else ["Scan"]))


@dataclass(frozen=True, eq=False)
class Picture:
    """A capture as its file holds it."""

    scan: Scan
    pyramid: Pyramid

    @cached_property
    def brightest(self) -> float:
        """On 0 to 1, of all but a thousandth of its pixels."""
        pixels, full = self.pyramid.pixels, full_scale(self.pyramid.pixels)
        step = 1 + int((pixels.size / 1e5) ** 0.5)
        return max(float(np.percentile(pixels[::step, ::step], 99.9)), 1) / full

    @property
    def brightening(self) -> int:
        """A power of two, which brightens a dim picture exactly."""
        return 2 ** int(-np.log2(self.brightest)) if self.brightest < DIM else 1

    @property
    def gain(self) -> float:
        """From the file's integers to floats on 0 to 1."""
        return self.brightening / full_scale(self.pyramid.pixels)


def picture_of(scan: Scan) -> Picture:
    return Picture(scan, Pyramid(scan.pixels))


@dataclass(frozen=True, eq=False)
class Layer:
    """A capture in its place on the page."""

    picture: Picture
    alignment: Alignment
    name: str
    bands: tuple[Band, ...]

    def read(self, box: Box, shrink: int = 1) -> tuple[Image, Plane]:
        """Its bands in a box of the page so reduced, and where it reaches."""
        pixels, reached = warp(self.picture.pyramid.levels, self.alignment, box, shrink)
        return pixels * np.float32(self.picture.gain), reached

    def at(self, points: Points) -> tuple[Colours, Values]:
        values, reached = warp_at(self.picture.pyramid.pixels, self.alignment, points)
        return values * np.float32(self.picture.gain), reached


def layer_of(capture: Capture, picture: Picture) -> Layer:
    assert capture.alignment
    glowing = capture.kind == "luminescence"
    if picture.pyramid.pixels.shape[2] == 1:
        return Layer(
            picture, capture.alignment, capture.name, (Band(capture.name, capture.wavelength, glowing),)
        )
    bands = (Band(f"{capture.name} {colour.lower()}", capture.wavelength, glowing) for colour in COLOURS)
    return Layer(picture, capture.alignment, capture.name, tuple(bands))


def binned(layers: Sequence[Layer]) -> list[Layer]:
    """About MOST_ANALYSED layers at most: neighbours of one kind that share a frame are averaged."""
    together = -(-len(layers) // MOST_ANALYSED)

    def frame(layer: Layer) -> object:
        pixels, alignment = layer.picture.pyramid.pixels, layer.alignment
        return pixels.shape, pixels.dtype, alignment.homography, alignment.bend, layer.bands[0].luminescent

    runs = [list(run) for _, run in groupby(layers, frame)]
    return [_mean(run[first : first + together]) for run in runs for first in range(0, len(run), together)]


def _mean(layers: list[Layer]) -> Layer:
    first, last = layers[0], layers[-1]
    if first is last:
        return first
    total = np.zeros(first.picture.pyramid.pixels.shape, np.float32)
    for layer in layers:
        total += to_floats(layer.picture.pyramid.pixels)
    pixels = np.rint(total * (65535 / len(layers))).astype(np.uint16)
    bands = (
        Band(
            f"{a.name} to {b.name}",
            (a.wavelength + b.wavelength) / 2 if a.wavelength and b.wavelength else None,
            a.luminescent,
        )
        for a, b in zip(first.bands, last.bands)
    )
    return replace(
        first,
        picture=Picture(first.picture.scan, Pyramid(pixels)),
        name=f"{first.name} to {last.name}",
        bands=tuple(bands),
    )


@dataclass(frozen=True, eq=False)
class Stack:
    """The layers that an analysis uses."""

    layers: tuple[Layer, ...]

    @property
    def bands(self) -> tuple[Band, ...]:
        return tuple(band for layer in self.layers for band in layer.bands)

    def read(self, box: Box, shrink: int = 1) -> tuple[Image, Plane]:
        """Their bands in a box of the page so reduced, and where all of them reach."""
        values, reached = zip(*(layer.read(box, shrink) for layer in self.layers))
        return np.concatenate(values, axis=2), np.logical_and.reduce(reached)

    def band(self, place: int, box: Box, shrink: int) -> tuple[Plane, Plane]:
        """Just one of the bands, and where it reaches."""
        layer, channel = [(each, n) for each in self.layers for n in range(len(each.bands))][place]
        values, reached = layer.read(box, shrink)
        return values[..., channel], reached

    def reached(self, box: Box, shrink: int = 1) -> Plane:
        frames = {(layer.picture.pyramid.size, layer.alignment) for layer in self.layers}
        return np.logical_and.reduce([reach(size, alignment, box, shrink) for size, alignment in frames])

    def at(self, points: Points) -> tuple[Colours, Values]:
        values, reached = zip(*(layer.at(points) for layer in self.layers))
        return np.hstack(values), np.logical_and.reduce(reached)


def paper_of_bands(own: Image, further: Image, reached: Plane, cell: int) -> Image:
    """The paper in the scan's `own` bands and in the `further` ones, from a page reduced `cell` times.

    Captures read 0 where they do not reach. Their reach is therefore mapped as one more band, and dividing
    by it carries their paper on beyond their edge, to its mean far away.
    """
    channels, weight = own.shape[2], WEIGHT * reached[..., None].astype(np.float32)
    mapped = map_paper(np.dstack([own, further * weight, weight]), cell, channels=channels).colours
    sums, support = mapped[..., channels:-1], mapped[..., -1:]
    mean = sums.mean((0, 1)) / support.mean()
    return np.dstack([mapped[..., :channels], (sums + mean) / (support + 1)])
